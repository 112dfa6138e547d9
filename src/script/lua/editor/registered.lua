-- Declarations of what one engine has registered: components, sequences and host functions.
--
-- Names and descriptions are users' text. They reach the generators only as an identifier, as a
-- literal that needs no escape, or as one line of a comment.

local api = require("api")
local bindings = require("bindings")
local hostFunctions = require("host_functions")
local options = require("options")
local schemas = require("native.schemas")
local sequences = require("native.sequences")

local format, insert = string.format, table.insert

---What editors call each registered thing, by its own name.
---@class TypeNames
---@field sequences table<string, string>
---@field components table<string, string>

local KINDS = {
    bool = "boolean", string = "string", uuid = "string?", object = "GameObject?",
    vec2 = "vector", vec3 = "vector", vec4 = "Vector4", quat = "Quaternion", color = "Color",
    i8 = "number", i16 = "number", i32 = "number", i64 = "number", f32 = "number",
    u8 = "number", u16 = "number", u32 = "number", u64 = "number", f64 = "number",
}

local EVALUATES_TO = { ColorSequence = "Color", NumberSequence = "number" }

local WORLD_PROPERTIES = {
    { "worldPosition", "vector", "Its position in the world." },
    { "worldRotation", "Quaternion", "Its rotation in the world." },
    { "worldScale", "vector", "Its scale in the world. Read-only." },
}

local INHERITED = {
    {
        "after",
        "(self, seconds: number, method: string) -> number",
        "Calls the method once, later. Gives the timer's handle.",
    },
    {
        "every",
        "(self, seconds: number, method: string) -> number",
        "Calls the method again and again. Gives the timer's handle.",
    },
    {
        "cancel",
        "(self, timer: (number | string)?) -> boolean",
        "Stops a timer, by its handle or its method's name.",
    },
}

---@param text string
---@return string
local function oneLine(text)
    return (text:gsub("%c+", " "):gsub(" $", ""))
end

---@param text string
---@return string? literal nil if it would need an escape, which annotations lack
local function quote(text)
    return not string.find(text, '[%c"\\`]') and '"' .. text .. '"' or nil
end

---@param text any
---@return boolean
local function isIdentifier(text)
    return type(text) == "string" and string.find(text, "^[%a_][%w_]*$") ~= nil
end

---"game.mover" is GameMover, unless that is taken.
---@param name string
---@param taken table<string, integer> how often each has been asked for
---@return string
local function claimTypeName(name, taken)
    local joined = string.gsub(name, "[^%w]*(%w?)(%w*)", function(first, rest)
        return string.upper(first) .. rest
    end)
    -- The signatures use single capitals as type parameters.
    joined = string.find(joined, "^%a%w") and joined or "Component" .. joined
    taken[joined] = (taken[joined] or 0) + 1
    return taken[joined] == 1 and joined or joined .. "_" .. taken[joined]
end

---@param members string[]
---@return string
local function enumType(members)
    local literals = {}
    for position, member in ipairs(members) do
        literals[position] = quote(member)
        if not literals[position] then
            return "string"
        end
    end
    return table.concat(literals, " | ")
end

---@param field FieldLayout
---@param typeNames TypeNames
---@return string
local function elementType(field, typeNames)
    local target = field.kind == "component" and typeNames.components[field.refersTo]
    return target and target .. "?" or field.kind == "enum" and enumType(field.members)
        or KINDS[field.kind] or typeNames.sequences[field.valueType] or "any"
end

---@param field FieldLayout
---@param typeNames TypeNames
---@return Member
local function declareField(field, typeNames)
    local element = elementType(field, typeNames)
    local facts = { field.kind .. (field.count > 0 and "[" .. field.count .. "]" or "") }
    facts[#facts + 1] = field.min and format("at least %.7g", field.min)
    facts[#facts + 1] = field.max and format("at most %.7g", field.max)
    facts[#facts + 1] = field.readonly and "read-only" or nil
    local doc = oneLine(format("(%s) %s", table.concat(facts, ", "), field.description))
    return { field.name, field.count > 0 and "{ " .. element .. " }" or element, doc }
end

---@param tag integer
---@param typeNames TypeNames
---@return Declaration
local function declareComponent(tag, typeNames)
    local layout, members = schemas.describe(tag), {}
    for position, field in ipairs(layout.fields) do
        members[position] = declareField(field, typeNames)
    end
    insert(members, { "gameObject", "GameObject", "The object that it is on." })
    if layout.isRelationship then
        insert(members, { "target", "GameObject?", "The object that it links to." })
    end
    for _, property in ipairs(layout.name == "Transform" and WORLD_PROPERTIES or {}) do
        insert(members, property)
    end
    local binding = bindings.byTag[tag] or bindings.bind(tag)
    for _, key in ipairs(options.sortedKeys(binding.methods)) do
        if isIdentifier(key) and key ~= "new" and not binding.fieldNames[key] then
            insert(members, { key, "any", "From its class." })
        end
    end
    for _, method in ipairs(INHERITED) do
        if not binding.fieldNames[method[1]] and rawget(binding.methods, method[1]) == nil then
            insert(members, method)
        end
    end
    return {
        component = typeNames.components[layout.name],
        name = layout.name,
        literal = quote(layout.name),
        doc = oneLine(format('The component "%s". %s', layout.name, layout.description)),
        members = members,
    }
end

---@param kind string
---@param name string
---@return Declaration type, Declaration library
local function declareSequence(kind, name)
    local doc, value = "A curve over the times 0 to 1.", EVALUATES_TO[kind] or "any"
    local members = {
        { "kind", "string", "The name of its value type." },
        { "__h", "number", "Opaque; it marks the live form." },
        { "keypoints", "{ Keypoint }", "In order of time." },
        { "evaluate", "(self, time: number) -> " .. value, "Its value at that time." },
        { "serialize", "(self) -> SequencePayload", "Its durable form." },
    }
    local new = { "new", "(first: any, last: any) -> " .. name, "From values or keypoints." }
    return { type = name, doc = doc, members = members },
        { global = kind, doc = doc, members = { new } }
end

---@param values HostValue[]
---@param typeNames TypeNames
---@param isNamed boolean
---@return string
local function listValues(values, typeNames, isNamed)
    local parts = {}
    for position, value in ipairs(values) do
        local kind = elementType(value, typeNames)
        -- A bracket in an enum's member would end the list.
        kind = string.find(kind, "[()]") and "string" or kind
        if value.isOptional and not string.find(kind, "%?$") then
            kind = (value.kind == "enum" and "(" .. kind .. ")" or kind) .. "?"
        end
        local isReserved = value.name == "self" or not load("local " .. value.name)
        parts[position] = isNamed and value.name .. (isReserved and "_: " or ": ") .. kind or kind
    end
    return "(" .. table.concat(parts, ", ") .. ")"
end

---@param declarations Declaration[]
---@param globals Member[]
---@param typeNames TypeNames
local function declareHostFunctions(declarations, globals, typeNames)
    local libraries = {}
    for _, name in ipairs(options.sortedKeys(hostFunctions.known)) do
        local described, library = hostFunctions.known[name], string.match(name, "^(.*)%.")
        if described and library and not libraries[library] then
            libraries[library] = { global = library, doc = "From the host.", members = {} }
            insert(declarations, libraries[library])
        end
        if described then
            local signature = listValues(described.arguments, typeNames, true)
                .. " -> " .. listValues(described.results, typeNames, false)
            local doc = oneLine("(host) " .. described.description)
            local members = library and libraries[library].members or globals
            insert(members, { string.match(name, "[^.]*$"), signature, doc })
        end
    end
end

local registered = {}

---@param declarations Declaration[] those that every engine has, which this adds to
---@param tags integer[] of the components that scripts can see
function registered.addTo(declarations, tags)
    local taken, globals = { Class = 1, ClassOrValue = 1 }, {}
    local typeNames = { sequences = {}, components = {} }
    for _, declaration in ipairs(declarations) do
        taken[declaration.type or declaration.record or declaration.global] = 1
        globals[declaration.global or ""] = true
    end
    for _, kind in ipairs(sequences.kinds()) do
        typeNames.sequences[kind] = claimTypeName(kind, taken)
        local sequence, library = declareSequence(kind, typeNames.sequences[kind])
        insert(declarations, sequence)
        declarations[#declarations + 1] = not globals[kind] and library or nil
    end
    for _, tag in ipairs(tags) do
        local name = schemas.describe(tag).name
        typeNames.components[name] = claimTypeName(name, taken)
    end
    local classes = {}
    for _, tag in ipairs(tags) do
        local component = declareComponent(tag, typeNames)
        classes[component.name] = component
        insert(declarations, component)
    end
    local builtIn = {}
    for position, name in ipairs(api.builtInClasses) do
        builtIn[position] = { name, "Class<" .. classes[name].component .. ">", classes[name].doc }
    end
    declareHostFunctions(declarations, builtIn, typeNames)
    insert(declarations, { global = "_G", doc = "Registered globals.", members = builtIn })
end

return registered
