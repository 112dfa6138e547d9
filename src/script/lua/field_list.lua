-- The fields of a definition, from either form of `Component.define`.

local bindings = require("bindings")
local cTypes = require("c_types")
local field = require("field")
local frozen = require("library.frozen")
local gameObject = require("game_object")
local operators = require("operators")
local options = require("options")
local raise = require("sandbox").raise
local typeof = require("library.types").typeof

local expect, format = options.expect, string.format

-- For each type that is no bare default, the declaration to write.
local ADVICE = {
    string = 'Field.string("..."), or Field.enum for one of a few names',
    table = "Field.table({ ... })",
    vector = "Field.vec3(...), or Field.vec2",
    Vector4 = "Field.vec4(...)",
    Quaternion = "Field.quat(...)",
    Color = "Field.color(...)",
    GameObject = "GameObject, or Field.object()",
    Component = "Field.component(), or Field.component(Class)",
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
    for key, part in
        pairs(spec --[[@as table]])
    do
        named[key] = part
    end
    named.name = name
    return named
end

local fieldList = {}

---The short form. Fields written in the call keep that order, and any others follow by name.
---@param given table
---@param place string
---@return FieldSpec[] fields, boolean isOrdered
function fieldList.fromMap(given, place)
    local contents, written = frozen.contents(given), operators.writtenFields(given) or {}
    local fields, seen, count = {}, {}, 0
    for _, names in ipairs({ written, options.sortedKeys(contents) }) do
        for _, name in ipairs(names) do
            if not seen[name] then
                count, seen[name] = count + 1, true
                fields[count] = readField(name, rawget(contents, name), place)
            end
        end
    end
    return fields, count == #written
end

---@param entry any
---@param place string
---@param position integer
---@return FieldSpec
local function readEntry(entry, place, position)
    local what = format("%s: entry %d of `fields`", place, position)
    if type(entry) ~= "table" then
        options.check(
            entry,
            { 'a name, or a pair such as { "hp", "int32_t" }', expect.text[2] },
            what
        )
        return { name = entry, kind = "any" }
    end
    local pair = frozen.contents(entry)
    local name, declared = rawget(pair, 1), rawget(pair, 2)
    options.check(name, expect.text, what .. ": the name")
    for _, key in ipairs(options.sortedKeys(pair)) do
        if key ~= 1 and key ~= 2 then
            raise(
                what
                    .. " has a name and a type, and nothing else; options go in a Field.*, "
                    .. "defaults in `defaults`"
            )
        end
    end
    if type(declared) ~= "string" then
        return readField(name, declared, place)
    end
    local spec = cTypes.parse(declared, format('%s: field "%s"', place, name))
    spec.name = name
    return spec
end

---The long form: a list, or a map as in the short form.
---@param given table
---@param place string
---@return FieldSpec[] fields, boolean isOrdered
function fieldList.fromList(given, place)
    local list, fields = frozen.contents(given), {}
    if table.maxn(list) == 0 then
        return fieldList.fromMap(given, place)
    end
    options.checkList(list, place .. ": `fields`")
    for position = 1, table.maxn(list) do
        fields[position] = readEntry(rawget(list, position), place, position)
    end
    return fields, true
end

---A nil slot declares no default.
---@param fields FieldSpec[]
---@param isOrdered boolean
---@param given table
---@param place string
function fieldList.applyDefaults(fields, isOrdered, given, place)
    local defaults = frozen.contents(given)
    if #fields == 0 then
        raise(place .. ": it has `defaults`, but no fields for them to fill")
    elseif not isOrdered then
        raise(place .. ": `defaults` lines up with the fields, whose order was never written")
    end
    options.checkList(defaults, place .. ": `defaults`")
    if table.maxn(defaults) > #fields then
        raise(
            format(
                "%s: it has %d `defaults`, and only %d fields",
                place,
                table.maxn(defaults),
                #fields
            )
        )
    end
    for position, spec in ipairs(fields) do
        local default, count = rawget(defaults, position), spec.count
        if default ~= nil then
            local what = format('%s: field "%s"', place, spec.name)
            field.setDefault(spec, default, what)
            if spec.count ~= count then
                raise(what .. " is no array, and its default is a list")
            end
        end
    end
end

return fieldList
