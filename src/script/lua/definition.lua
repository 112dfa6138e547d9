-- From the arguments of `Component.define` to a definition, which src/script/definitions.c reads.

local bindings = require("bindings")
local field = require("field")
local frozen = require("library.frozen")
local gameObject = require("game_object")
local operators = require("operators")
local options = require("options")
local raise = require("sandbox").raise
local schemas = require("native.schemas")
local typeof = require("library.types").typeof

local expect, format = options.expect, string.format

---@class Definition
---@field name string
---@field fields FieldSpec[]
---@field requirements string[]
---@field binding Binding
---@field place string the script's file and line
---@field callbacks integer
---@field [string] any the options

local OPTIONS = {
    requires = expect.table,
    order = options.wholeNumber(-2 ^ 31, 2 ^ 31 - 1),
    description = expect.text,
    required = expect.boolean,
    was = expect.text,
    version = options.wholeNumber(0, 2 ^ 31 - 1),
    migrate = expect.callable,
}

-- For each type that is no bare default, the declaration to write.
local ADVICE = {
    string = 'Field.string("..."), or Field.enum for one of a few names',
    table = "Field.table({ ... })",
    vector = "Field.vec3(...), or Field.vec2",
    Vector4 = "Field.vec4(...)",
    Quaternion = "Field.quat(...)",
    Color = "Field.color(...)",
    GameObject = "GameObject, or Field.object()",
    Component = "Field.component()",
    ["function"] = "a call such as Field.f64(0) for data, or a method on the class for code",
    ["nil"] = "GameObject for a reference, or a Field.* such as Field.f64(0); if it is a "
        .. "variable, check its spelling",
}

---@param value any
---@return FieldSpec?
local function specOf(value)
    if type(value) == "number" then
        return { kind = "f64", default = value }
    elseif type(value) == "boolean" then
        return { kind = "bool", default = value }
    elseif rawequal(value, gameObject.library) then
        return { kind = "object" }
    end
    return field.specs[value]
end

---@param name any
---@param value any
---@param place string
---@return FieldSpec
local function readField(name, value, place)
    options.check(name, expect.text, place .. ": a field's name")
    local spec = specOf(value)
    if not spec then
        local isClass = bindings.byClass[value]
        local advice = ADVICE[isClass and "Component" or typeof(value)] or "a Field.*"
        local what = value == nil and "nil" or "a bare " .. (isClass and "class" or typeof(value))
        raise(format('%s: field "%s" has %s as its default; use %s', place, name, what, advice))
    end
    local named = {}
    for key, part in pairs(spec --[[@as table]]) do
        named[key] = part
    end
    named.name = name
    return named
end

---Fields that are written in the call keep that order, and any others follow by name.
---@param given table
---@param place string
---@return FieldSpec[]
local function readFields(given, place)
    local contents, fields, seen = frozen.contents(given), {}, {}
    for _, names in ipairs({ operators.writtenFields(given) or {}, options.sortedKeys(contents) }) do
        for _, name in ipairs(names) do
            if not seen[name] then
                seen[name], fields[#fields + 1] = true, readField(name, rawget(contents, name), place)
            end
        end
    end
    return fields
end

---@param given table?
---@param place string
---@return string[]
local function readRequirements(given, place)
    local list, names = given and frozen.contents(given) or {}, {}
    if given and bindings.byClass[given] then
        raise(format("%s: `requires` takes a list, as in { %s }", place, bindings.byClass[given].name))
    end
    for position = 1, table.maxn(list) do
        local entry = rawget(list, position)
        local binding = bindings.byClass[entry]
        if not binding then
            raise(format("%s: entry %d of `requires` must be a class, got %s", place, position, typeof(entry)))
        end
        names[position] = binding and binding.name
    end
    return names
end

local definition = {}

---@param name any
---@param fields any
---@param given any
---@return Definition
function definition.read(name, fields, given)
    options.check(name, expect.text, "Component.define: the name")
    local place = format('cannot define "%s"', name)
    options.check(fields or {}, expect.table, place .. ": its fields")
    local read = options.read(given, OPTIONS, place) --[[@as Definition]]
    read.name = name
    read.fields = readFields(fields or {}, place)
    read.requirements = readRequirements(read.requires, place)
    schemas.check(read)
    return read
end

return definition
