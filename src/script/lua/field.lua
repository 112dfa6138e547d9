-- `Field`: declaring a field's kind, default and options. Core checks the values.

local bindings = require("bindings")
local frozen = require("library.frozen")
local options = require("options")
local sandbox = require("sandbox")
local tables = require("native.tables")

local expect, format, raise = options.expect, string.format, sandbox.raise

---@class FieldSpec
---@field name string?
---@field kind string
---@field default any
---@field defaults any[]? one for each element of an array
---@field count integer?
---@field valueType string? the kind of sequence
---@field refersTo string? the type that a reference is limited to
---@field members { name: string, was: string? }[]?
---@field [string] any the options

local MOST_ELEMENTS = 2 ^ 20

local OPTIONS = {
    min = expect.number,
    max = expect.number,
    description = expect.text,
    replicated = expect.boolean,
    ownerOnly = expect.boolean,
    precision = expect.number,
    readonly = expect.boolean,
    was = expect.names,
    convert = expect.boolean,
    tuning = expect.boolean,
    count = options.wholeNumber(1, MOST_ELEMENTS),
}

local PLAIN_KINDS = {
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64",
    "vec2", "vec3", "vec4", "quat", "color", "string", "uuid",
}

-- A script holds a token, and so cannot change a declaration once it is checked.
---@type table<userdata, FieldSpec>
local specs = setmetatable({}, { __mode = "k" })

local prototype = newproxy(true)
sandbox.declareType(getmetatable(prototype), "Field")

---@param spec FieldSpec
---@param list table
---@param place string
local function setElementDefaults(spec, list, place)
    if #list == 0 then
        raise(place .. ": the default comes first, and the options second")
    elseif spec.count and spec.count ~= #list then
        raise(format("%s: `count` is %d, but there are %d defaults", place, spec.count, #list))
    end
    spec.count, spec.defaults = #list, table.move(list, 1, #list, 1, {})
end

---A table is copied as it is now. It is an array's elements, unless the kind holds tables.
---@param spec FieldSpec
---@param default any
---@param place string
local function setDefault(spec, default, place)
    spec.default, spec.defaults = nil, nil
    if type(default) == "table" and spec.kind ~= "any" and spec.kind ~= "value" then
        setElementDefaults(spec, frozen.contents(default), place)
    else
        -- What cannot be copied is refused when the definition is checked.
        spec.default = type(default) == "table" and tables.copy(default, "default") or default
    end
end

---@param kind string
---@param default any
---@param given any
---@param place string?
---@return userdata token, FieldSpec spec
local function declare(kind, default, given, place)
    place = place or ("Field." .. kind)
    local spec = options.read(given, OPTIONS, place) --[[@as FieldSpec]]
    spec.kind = kind
    setDefault(spec, default, place)
    local token = newproxy(prototype)
    specs[token] = spec
    return token, spec
end

local library = {}

for _, kind in ipairs(PLAIN_KINDS) do
    library[kind] = function(default, given)
        return (declare(kind, default, given))
    end
end

-- A reference has no default. It may be limited to a class, and its options may come first.
for _, kind in ipairs({ "object", "component" }) do
    library[kind] = function(...)
        local first, second = ...
        local class = bindings.byClass[first]
        local refersTo = class and class.name or type(first) == "string" and first or nil
        if first == nil and select("#", ...) == 1 then
            raise("Field." .. kind .. ": the class is nil; give its name if it is defined later")
        end
        local token, spec = declare(kind, nil, not refersTo and first or second)
        spec.refersTo = refersTo
        return token
    end
end

---Declares a field whose one default may be a table, which is copied as it is now.
---@param kind string
---@param default any
---@param given any
---@param place string
---@return userdata token, FieldSpec spec
local function declareWithCopy(kind, default, given, place)
    local token, spec = declare(kind, nil, given, place)
    local copy, problem = tables.copy(default, "default")
    if problem then
        raise(format("%s: %s", place, problem))
    end
    spec.default = copy
    return token, spec
end

function library.table(...)
    local default, given = ...
    return (declareWithCopy("any", select("#", ...) == 0 and {} or default, given, "Field.table"))
end

---@param valueType string
---@param default any
---@param given any
---@param place string
---@return userdata
local function declareSequence(valueType, default, given, place)
    local token, spec = declareWithCopy("value", default, given, place)
    spec.valueType = valueType
    return token
end

function library.colorSequence(default, given)
    return (declareSequence("ColorSequence", default, given, "Field.colorSequence"))
end

function library.numberSequence(default, given)
    return (declareSequence("NumberSequence", default, given, "Field.numberSequence"))
end

function library.value(valueType, default, given)
    options.check(valueType, expect.text, "Field.value: the name of the value type")
    return (declareSequence(valueType, default, given, "Field.value"))
end

---@param member any a name, or `{ "name", was = "old" }`
---@param place string
---@return { name: string, was: string? }
local function readMember(member, place)
    if type(member) ~= "table" then
        options.check(member, expect.text, place)
        return { name = member }
    end
    local read = options.read(member, { expect.text, was = expect.names }, place)
    options.check(read[1], expect.text, place)
    return { name = read[1], was = read.was }
end

function library.enum(members, default, given)
    options.check(members, expect.table, "Field.enum: the members")
    local token, spec = declare("enum", default, given)
    spec.members = {}
    for position, member in ipairs(frozen.contents(members)) do
        spec.members[position] = readMember(member, "Field.enum: member " .. position)
    end
    return token
end

return { library = sandbox.readOnly(library, "Field"), specs = specs, setDefault = setDefault }
