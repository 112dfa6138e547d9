-- `Prefab`, for editors. See definitions.lua for the form.

---@type Declaration[]
return {
    {
        global = "Prefab",
        doc = 'The files in prefabs/, by name: "enemies/drone" is enemies/drone.prefab.json there.',
        members = {
            {
                "spawn",
                "(name: string, ...any) -> GameObject",
                "Makes an instance. Constructed values change its root's components, or add some.",
            },
            {
                "spawnChild",
                "(parent: GameObject, name: string, ...any) -> GameObject",
                "The same, as the last child of an object.",
            },
            {
                "nameOf",
                "(object: GameObject) -> string?",
                "The prefab of the instance that the object is a part of.",
            },
            { "rootOf", "(object: GameObject) -> GameObject?", "The root of that instance." },
        },
    },
}
