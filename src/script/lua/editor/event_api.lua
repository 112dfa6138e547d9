-- Events and observers, for editors. See definitions.lua for the form.

local OBSERVER = "((instance: any) -> ())?"

---@type Declaration[]
return {
    {
        type = "Event",
        doc = "A kind of message, which classes handle with a method.",
        members = {
            { "name", "string", "What scripts and C know it by." },
            {
                "send",
                "(self, target: GameObject, values: any?) -> ()",
                "Calls its handlers on one object, active or not.",
            },
            {
                "broadcast",
                "(self, values: any?) -> ()",
                "Calls its handlers on every active object.",
            },
            {
                "sendTo",
                "(self, player: number, values: any?) -> ()",
                "Broadcasts an event for clients on one player's client alone.",
            },
        },
    },
    {
        record = "EventOptions",
        doc = "The options of an event.",
        members = {
            { "method", "string?", 'What handles it; by default "OnHit" for "game.hit".' },
            { "to", "string?", 'Sends it over the network: to the "server" or to "clients".' },
            { "description", "string?", "Shown by editors and tools." },
        },
    },
    {
        record = "Observer",
        doc = "What to do as a class's instances come, go and change.",
        members = {
            { "added", OBSERVER, "Runs after Awake and OnEnable." },
            { "removed", OBSERVER, "Runs before OnDisable and OnDestroy." },
            { "changed", OBSERVER, "Runs at the end of a tick or frame in which a field changed." },
        },
    },
    {
        global = "Event",
        doc = "Defines events, and observes components.",
        members = {
            {
                "define",
                "(name: string, fields: any?, options: EventOptions?) -> Event",
                "Call it at the top level. The fields are written as a component's.",
            },
            { "find", "(name: string) -> Event?", "An event that C or a script has defined." },
            { "observe", "(class: any, observer: Observer) -> ()", "Call it at the top level." },
        },
    },
}
