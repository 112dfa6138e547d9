-- Objects, queries, systems, time and `Host`, for editors. See definitions.lua for the form.

---@type Declaration[]
return {
    {
        type = "GameObject",
        doc = "A thing in a scene, which holds components.",
        members = {
            { "name", "string", "It need not be unique." },
            { "id", "string", "The id that files and tools know it by. Read-only." },
            { "parent", "GameObject?", "Nil at the top of the scene." },
            { "active", "boolean", "Whether it and all its ancestors are active. Read-only." },
            {
                "add",
                "<T>(self, component: ClassOrValue<T>) -> T",
                "Adds a class or a constructed value, with what it requires, and runs Awake.",
            },
            {
                "get",
                "<T>(self, class: Class<T>, target: GameObject?) -> T",
                "Its component of this class, or nil. A relationship takes a target.",
            },
            {
                "remove",
                "(self, class: any, target: GameObject?) -> boolean",
                "Removes its component of this class, and says whether it had one.",
            },
            {
                "outgoing",
                "<T>(self, class: Class<T>) -> { T }",
                "A list of its edges of a relationship.",
            },
            {
                "incoming",
                "<T>(self, class: Class<T>) -> { T }",
                "A list of the edges that target it.",
            },
            {
                "destroy",
                "(self) -> ()",
                "Destroys it and its descendants. It may be gone already.",
            },
            { "isAlive", "(self) -> boolean", "False once it has been destroyed." },
            {
                "setParent",
                "(self, parent: GameObject?) -> ()",
                "Moves it; nil moves it to the top.",
            },
            { "children", "(self) -> { GameObject }", "A new list of its children." },
            {
                "setActive",
                "(self, active: boolean) -> ()",
                "Switches it on or off, with its descendants.",
            },
        },
    },
    {
        global = "GameObject",
        doc = "Makes and finds objects. As a field's default, it declares a reference.",
        members = {
            {
                "spawn",
                "(name: string?, ...any) -> GameObject",
                "Makes an object with these classes or constructed values.",
            },
            { "find", "(name: string) -> GameObject?", "An object of this name." },
        },
    },
    {
        global = "Scene",
        doc = "The loaded scenes, by name. Loading, unloading and switching wait for a tick's end.",
        members = {
            { "load", "(name: string) -> ()", "Asks to load a scene beside the others." },
            { "unload", "(name: string) -> ()", "Asks to destroy a scene with its objects." },
            { "switch", "(name: string) -> ()", "Asks to replace the active scene." },
            { "create", "(name: string) -> ()", "Makes an empty scene, unless one has the name." },
            { "isLoaded", "(name: string) -> boolean", "Whether it is loaded now." },
            { "list", "() -> { string }", "A new list of the loaded scenes." },
            { "active", "() -> string?", "The scene that spawns go to." },
            { "setActive", "(name: string) -> ()", "Makes spawns go to this scene." },
            { "of", "(object: GameObject) -> string", "The scene that the object is in." },
            {
                "move",
                "(object: GameObject, name: string) -> ()",
                "Moves an object to another scene, with its descendants.",
            },
        },
    },
    {
        global = "World",
        doc = "Looks at all the objects.",
        members = {
            {
                "query",
                "<A, B, C, D>(a: Class<A>, b: Class<B>?, c: Class<C>?, d: Class<D>?, ...any)"
                    .. " -> () -> (GameObject, A, B, C, D, ...any)",
                "For a loop over the active objects that match, each with its components.",
            },
            {
                "count",
                "(class: any) -> number",
                "How many there are, on active and inactive objects.",
            },
            { "singleton", "<T>(class: Class<T>) -> T", "The one instance of a class." },
            {
                "near",
                "(position: vector, radius: number, class: any) -> { GameObject }",
                "The objects within a radius; with a class, only those that have it.",
            },
            {
                "nearest",
                "(position: vector, radius: any, class: any, except: GameObject?)"
                    .. " -> (GameObject?, number)",
                "The nearest object, and its distance. The radius may be left out.",
            },
            {
                "overlapping",
                "(object: GameObject, class: any) -> { GameObject }",
                "The objects whose shapes overlap this one's.",
            },
            {
                "overlapCircle",
                "(position: vector, radius: number, class: any) -> { GameObject }",
                "The objects whose shapes overlap a circle.",
            },
            {
                "overlapBox",
                "(position: vector, size: vector, rotation: any, class: any) -> { GameObject }",
                "The objects whose shapes overlap a box. The rotation may be left out.",
            },
            {
                "overlaps",
                "(first: GameObject, second: GameObject) -> boolean",
                "Whether their shapes overlap.",
            },
            {
                "teleport",
                "(object: GameObject, position: vector?) -> ()",
                "Moves it at a stroke, so that it is not drawn on the way.",
            },
            {
                "optional",
                "<T>(class: Class<T>, target: GameObject?) -> Class<T?>",
                "A query term that gives nil where the object lacks the component.",
            },
            {
                "targeting",
                "<T>(class: Class<T>, target: GameObject) -> Class<T>",
                "A query term for a relationship's edge to this target.",
            },
            {
                "without",
                "(class: any, target: GameObject?) -> any",
                "A query term that skips the objects that have the component. It gives no value.",
            },
            {
                "includeInactive",
                "any",
                "A query term that lets inactive objects match. It gives no value.",
            },
        },
    },
    {
        record = "SystemDefinition",
        doc = "A function that runs once in each tick or frame.",
        members = {
            { "name", "string", "It is unique, and decides between systems of the same order." },
            {
                "run",
                "((dt: number) -> ())",
                "It gets the length of the tick or frame, in seconds.",
            },
            { "phase", '("FixedUpdate" | "Update" | "LateUpdate")?', "By default FixedUpdate." },
            { "order", "number?", "Classes and systems run by this, lowest first." },
        },
    },
    {
        global = "System",
        doc = "Defines systems.",
        members = {
            { "define", "(definition: SystemDefinition) -> ()", "Call it at the top level." },
        },
    },
    {
        global = "Time",
        doc = "The simulation's clock.",
        members = {
            { "tick", "number", "Ticks begun so far: 1 during the first." },
            { "frame", "number", "Frames begun so far." },
            { "time", "number", "Seconds of simulated time." },
            { "fixedDeltaTime", "number", "The length of a tick, in seconds." },
            { "deltaTime", "number", "The length of the latest frame, in seconds." },
            {
                "isResimulating",
                "boolean",
                "Whether this tick has run before. Let it decide what is shown, never the state.",
            },
        },
    },
    { type = "Snapshot", doc = "The whole world at one moment.", members = {} },
    {
        global = "Host",
        doc = "Drives the engine. Only a script that `instar exec` runs has it.",
        members = {
            {
                "load",
                "(name: string, source: string) -> (boolean, string?)",
                "Loads or reloads a script.",
            },
            { "step", "(frames: number?) -> ()", "Runs frames of one tick each." },
            {
                "input",
                "(values: { [string]: any }?, player: number?) -> ()",
                "Sets buttons and axes for the ticks to come. With nil, the player leaves.",
            },
            { "save", "() -> string", "The scene as text." },
            { "open", "(text: string) -> (boolean, string?)", "Replaces the scene." },
            { "snapshot", "() -> Snapshot", "Keeps the present moment." },
            {
                "restore",
                "(snapshot: Snapshot) -> ()",
                "Goes back to a moment, running no callback.",
            },
            { "checksum", "() -> string", "A hash of the state." },
            { "logs", "() -> string", "The text logged since the last call." },
            { "clock", "() -> number", "Seconds of real time, for measuring." },
        },
    },
}
