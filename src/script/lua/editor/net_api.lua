-- `Net`, for editors. See definitions.lua for the form.

---@type Declaration[]
return {
    {
        global = "Net",
        doc = "The side that the script runs on. Without a network it is the server.",
        members = {
            { "isServer", "boolean", "False only on a client." },
            { "localPlayer", "number?", "Who plays here; nil on a server where nobody does." },
            { "sender", "number?", "In a handler of an event for the server, who sent it." },
            { "owner", "(object: GameObject) -> number?", "The player who owns the object." },
            { "players", "() -> { number }", "A new list of the players who have joined." },
        },
    },
}
