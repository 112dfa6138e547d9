-- `Input`, for editors. See definitions.lua for the form.

local BUTTON = "(button: string, player: number?) -> boolean"

---@type Declaration[]
return {
    {
        global = "Input",
        doc = "What the players do in this tick. Without a player, it is player 1.",
        members = {
            { "held", BUTTON, "Whether the button is down." },
            { "pressed", BUTTON, "Whether it went down since the tick before." },
            { "released", BUTTON, "Whether it went up since the tick before." },
            {
                "axis",
                "(axis: string, player: number?) -> number",
                "Its value: from -1 to 1, unless it has another range.",
            },
            {
                "isPresent",
                "(player: number?) -> boolean",
                "Whether somebody is giving input as this player.",
            },
            { "players", "() -> { number }", "A new list of the players who are present." },
        },
    },
}
