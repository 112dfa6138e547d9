-- `Class(...)` and `Class.new({ ... })`, and the values that they make.
--
-- A value checks each write as an instance would, and src/script/constructed.c turns it into a row.

local frozen = require("library.frozen")
local native = require("native.constructed")
local objects = require("native.objects")
local options = require("options")
local sandbox = require("sandbox")
local tables = require("native.tables")
local text = require("library.text")
local typeof = require("library.types").typeof

local format, raise = string.format, sandbox.raise

---@class Constructed
---@field binding Binding
---@field values table<string, any>
---@field given table<string, true> the fields in `values`, where nil is a value too
---@field target userdata? of a relationship

local construction = {}

---@type table<userdata, Constructed>
local records = setmetatable({}, { __mode = "k" })
construction.records = records

local prototype = newproxy(true)
local metatable = getmetatable(prototype)

---@param binding Binding
---@param verb string
---@param key any
local function raiseUnknown(binding, verb, key)
    if key == "gameObject" then
        raise(
            format(
                "a constructed %s is on no object yet; use `gameObject` from Awake on",
                binding.name
            )
        )
    end
    local known = options.sortedKeys(binding.fieldNames)
    if binding.isRelationship then
        table.insert(known, "target")
    end
    local hint = options.didYouMean(key, known)
    if hint == "" and #known > 0 then
        hint = "; it has " .. table.concat(known, ", ")
    end
    raise(
        format('cannot %s unknown field "%s" of %s%s', verb, text.tostring(key), binding.name, hint)
    )
end

---@param record Constructed
---@param target any
local function setTarget(record, target)
    local kind = typeof(target)
    if type(target) ~= "userdata" or kind ~= "GameObject" then
        raise(
            format(
                "%s is a relationship, so it needs an object as its target, got %s",
                record.binding.name,
                kind
            )
        )
    elseif not objects.isAlive(target) then
        raise(format("the target of %s has been destroyed", record.binding.name))
    end
    record.target = target
end

---@param record Constructed
---@param key any
---@param value any
local function assign(record, key, value)
    local binding = record.binding
    if binding.fieldNames[key] then
        record.values[key], record.given[key] = native.store(binding, key, value), true
    elseif key == "target" and binding.isRelationship then
        setTarget(record, value)
    else
        raiseUnknown(binding, "write", key)
    end
end

function metatable.__newindex(value, key, part)
    assign(records[value], key, part)
end

function metatable.__index(value, key)
    local record = records[value]
    local binding = record.binding
    if record.given[key] then
        return (native.unlessGone(record.values[key]))
    elseif binding.fieldNames[key] then
        local default = native.default(binding, key)
        -- An array or a table may be changed in place, so from now on it is this value's own.
        if type(default) == "table" then
            record.values[key], record.given[key] = default, true
        end
        return default
    elseif key == "target" and binding.isRelationship then
        return (native.unlessGone(record.target))
    elseif binding.methods[key] == nil then
        raiseUnknown(binding, "read", key)
    end
    return binding.methods[key]
end

function metatable.__tostring(value)
    return records[value].binding.name .. " (constructed)"
end

sandbox.declareType(metatable, "ComponentValue")

---@param binding Binding
---@return userdata value, Constructed record
local function allocate(binding)
    local value, record = newproxy(prototype), { binding = binding, values = {}, given = {} }
    records[value] = record
    return value, record
end

---A value as it is now. A table that cannot be stored is refused where the copy is used.
---@param original Constructed
---@return userdata
function construction.copy(original)
    local value, record = allocate(original.binding)
    for key in pairs(original.given) do
        local part = original.values[key]
        record.values[key] = type(part) == "table" and tables.copy(part, key) or part
        record.given[key] = true
    end
    record.target = original.target
    return value
end

---A nil argument is an omitted one.
---@param record Constructed
---@param arguments table
---@param count integer
local function assignInOrder(record, arguments, count)
    local binding = record.binding
    local first, names = binding.isRelationship and 1 or 0, binding.fieldOrder
    while count > 0 and arguments[count] == nil do
        count = count - 1
    end
    if count - first > #names then
        local takes = first + #names
        local list = table.concat(names, ", ")
        list = first > 0 and (takes > 1 and "target, " .. list or "target") or list
        raise(
            format(
                "too many arguments: %s takes %d%s, and got %d",
                binding.name,
                takes,
                takes > 0 and " (" .. list .. ")" or "",
                count
            )
        )
    end
    for position = 1, count - first do
        if arguments[first + position] ~= nil then
            assign(record, names[position], arguments[first + position])
        end
    end
end

---@param binding Binding
---@return userdata
local function construct(binding, ...)
    local value, record = allocate(binding)
    if binding.isRelationship then
        setTarget(record, (select(1, ...)))
    end
    if binding.call then
        binding.call(value, ...)
        return value
    end
    assignInOrder(record, { ... }, select("#", ...))
    if binding.init then
        binding.init(value, ...)
    end
    return value
end

---`Class(...)`
---@param binding Binding
---@return userdata
function construction.positional(binding, ...)
    if
        not binding.isOrdered
        and not binding.call
        and select("#", ...) > (binding.isRelationship and 1 or 0)
    then
        local problem = "cannot construct %s by position: the order of its fields was never "
            .. "written; write them in the call to Component.define, or use .new({ ... })"
        raise(format(problem, binding.name))
    end
    return (construct(binding, ...))
end

---@param binding Binding
---@param given any
---@param what string
---@return table
local function checkFieldMap(binding, given, what)
    if rawequal(given, binding.class) then
        raise(format("call %s's `new` with a dot, and not a colon", binding.name))
    end
    options.check(given, options.expect.table, format("%s of %s", what, binding.name))
    local map = frozen.contents(given)
    local unknown
    for key in next, map do
        if not binding.fieldNames[key] and not (key == "target" and binding.isRelationship) then
            unknown = unknown or {}
            unknown[key] = true
        end
    end
    if unknown then
        raiseUnknown(binding, "write", options.sortedKeys(unknown)[1])
    end
    return map
end

---`Class.new({ ... })`
---@param binding Binding
---@param given any
---@return userdata
local function named(binding, given)
    local map = checkFieldMap(binding, given == nil and {} or given, "the argument to `new`")
    local arguments, count = { rawget(map, "target") }, binding.isRelationship and 1 or 0
    for _, name in ipairs(binding.fieldOrder) do
        count = count + 1
        arguments[count] = rawget(map, name)
    end
    return (construct(binding, unpack(arguments, 1, count)))
end

---What a class's own `new` returned, as a value. It has replaced the named form, so no `init` runs.
---@param binding Binding
---@param result any
---@return userdata
local function adopt(binding, result)
    if records[result] and records[result].binding == binding then
        return result
    end
    if type(result) ~= "table" then
        local problem = "what is returned by `new` must be a constructed %s or a table of its "
            .. "fields, got %s"
        raise(format(problem, binding.name, text.tostring(result)))
    end
    local map = checkFieldMap(binding, result, "what is returned by `new`")
    local value, record = allocate(binding)
    if binding.isRelationship then
        setTarget(record, rawget(map, "target"))
    end
    for _, name in ipairs(binding.fieldOrder) do
        if rawget(map, name) ~= nil then
            assign(record, name, rawget(map, name))
        end
    end
    return value
end

---A class's `new`.
---@param binding Binding
---@param custom function?
---@return function
function construction.newFor(binding, custom)
    if custom then
        return function(...)
            return (adopt(binding, (custom(...))))
        end
    end
    return function(given)
        return (named(binding, given))
    end
end

return construction
