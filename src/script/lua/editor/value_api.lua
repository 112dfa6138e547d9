-- Instar's immutable values, for editors. See definitions.lua for the form.

local declarations = {}

---Each part can also be read by its capital. Each method is also a function of the library.
---@param name string
---@param doc string
---@param parts { parts: string[][], library: Member[], methods: Member[], operators: Member[] }
local function declareValue(name, doc, parts)
    local members, library = parts.operators, parts.library
    for _, part in ipairs(parts.parts) do
        table.insert(members, { part[1], "number", part[2] })
        table.insert(members, { string.upper(part[1]), "number", part[2] })
    end
    for _, method in ipairs(parts.methods) do
        table.insert(members, method)
        local signature = string.gsub(method[2] --[[@as string]], "%(self", "(value: " .. name)
        table.insert(library, { method[1], signature, method[3] })
    end
    local isLuau = name == "vector"
    table.insert(declarations, { type = name, doc = doc, members = members, inLuau = isLuau })
    table.insert(declarations, { global = name, doc = doc, members = library, inLuau = isLuau })
end

---@param name string
---@return Member[]
local function arithmetic(name)
    local same, scaled = "(self, other: T) -> T", "(self, other: T | number) -> T"
    same, scaled = (same:gsub("T", name)), (scaled:gsub("T", name))
    return {
        { "__add", same },
        { "__sub", same },
        { "__mul", scaled },
        { "__div", scaled },
        { "__unm", "(self) -> " .. name },
    }
end

local X, Y = { "x", "The first part." }, { "y", "The second part." }
local Z, W = { "z", "The third part." }, { "w", "The fourth part." }
local UNARY, BINARY = "(v: vector) -> vector", "(a: vector, b: vector)"

declareValue("vector", "Three numbers of single precision.", {
    parts = { X, Y, Z },
    operators = arithmetic("vector"),
    methods = {},
    library = {
        { "create", "(x: number, y: number, z: number?) -> vector", "Without z, that is zero." },
        { "zero", "vector", "All zeros." },
        { "one", "vector", "All ones." },
        { "magnitude", "(v: vector) -> number", "Its length." },
        { "normalize", UNARY, "The same direction, with a length of one." },
        { "dot", BINARY .. " -> number", "The dot product." },
        { "cross", BINARY .. " -> vector", "The cross product." },
        {
            "angle",
            "(a: vector, b: vector, axis: vector?) -> number",
            "In radians; the axis gives a sign.",
        },
        { "floor", UNARY, "Each part rounded down." },
        { "ceil", UNARY, "Each part rounded up." },
        { "abs", UNARY, "Each part without its sign." },
        { "sign", UNARY, "Each part as -1, 0 or 1." },
        {
            "clamp",
            "(v: vector, min: vector, max: vector) -> vector",
            "Each part kept within bounds.",
        },
        { "lerp", "(a: vector, b: vector, t: number) -> vector", "From a at 0 to b at 1." },
        { "min", "(v: vector, ...vector) -> vector", "The lowest of each part." },
        { "max", "(v: vector, ...vector) -> vector", "The highest of each part." },
    },
})

declareValue("Vector4", "Four numbers of single precision.", {
    parts = { X, Y, Z, W },
    operators = arithmetic("Vector4"),
    methods = {
        { "dot", "(self, other: Vector4) -> number", "The dot product." },
        { "magnitude", "(self) -> number", "Its length." },
        { "normalize", "(self) -> Vector4", "The same direction, with a length of one." },
        {
            "lerp",
            "(self, other: Vector4, t: number) -> Vector4",
            "From this at 0 to the other at 1.",
        },
    },
    library = {
        { "new", "(x: number, y: number, z: number, w: number) -> Vector4", "From its parts." },
        { "zero", "Vector4", "All zeros." },
        { "one", "Vector4", "All ones." },
    },
})

declareValue("Quaternion", "A rotation. Multiply by it to turn a vector or another rotation.", {
    parts = { X, Y, Z, W },
    operators = {
        { "__mul", { "(self, q: Quaternion) -> Quaternion", "(self, v: vector) -> vector" } },
    },
    methods = {
        { "inverse", "(self) -> Quaternion", "The rotation that undoes it." },
        { "normalize", "(self) -> Quaternion", "The same rotation, with a length of one." },
        {
            "slerp",
            "(self, other: Quaternion, t: number) -> Quaternion",
            "Turns evenly, the shorter way.",
        },
    },
    library = {
        { "new", "(x: number, y: number, z: number, w: number) -> Quaternion", "From its parts." },
        { "identity", "Quaternion", "No rotation." },
        {
            "fromAxisAngle",
            "(axis: vector, angle: number) -> Quaternion",
            "The angle is in radians.",
        },
        {
            "fromEuler",
            "(x: number, y: number, z: number) -> Quaternion",
            "Radians about z, then x, then y.",
        },
    },
})

declareValue("Color", "Red, green, blue and alpha, where 1 is full.", {
    parts = { { "r", "Red." }, { "g", "Green." }, { "b", "Blue." }, { "a", "Opacity." } },
    operators = {},
    methods = {
        { "lerp", "(self, other: Color, t: number) -> Color", "From this at 0 to the other at 1." },
    },
    library = {
        {
            "new",
            "(r: number, g: number, b: number, a: number?) -> Color",
            "Without alpha it is opaque.",
        },
        { "fromHex", "(hex: string) -> Color", 'From "#RGB", "#RGBA", "#RRGGBB" or "#RRGGBBAA".' },
    },
})

table.insert(declarations, {
    record = "Keypoint",
    doc = "One point of a sequence.",
    members = {
        { "time", "number", "From 0 to 1." },
        { "value", "any", "A number, or a list of parts." },
        { "envelope", "number?", "How far a user of the curve may stray from the value." },
    },
})

table.insert(declarations, {
    record = "SequencePayload",
    doc = "The durable form of a sequence.",
    members = {
        { "kind", "string", "The name of its value type." },
        { "keypoints", "{ Keypoint }", "In order of time." },
    },
})

table.insert(declarations, {
    global = "ValueType",
    doc = "Converts sequences between their live and their durable form.",
    members = {
        { "kindOf", "(value: any) -> string?", "The name of a sequence's value type." },
        { "isLive", "(value: any) -> boolean", "Whether it is a sequence in the live form." },
        { "isPayload", "(value: any) -> boolean", "Whether it is a sequence in the durable form." },
        {
            "keypoints",
            "(value: any, kind: string?) -> { Keypoint }?",
            "The keypoints of either form.",
        },
        { "serialize", "(value: any) -> SequencePayload?", "The durable form of a live sequence." },
        { "revive", "(value: any) -> any", "The live form of a durable sequence, or nil." },
        {
            "withRevived",
            "(map: any) -> (any, number)",
            "The map with each payload live, and how many.",
        },
        {
            "bind",
            "(value: any, kind: string?) -> any",
            "Gives a sequence in a table field its methods.",
        },
    },
})

return declarations
