-- `ValueType`, and a library for each kind of sequence, such as `ColorSequence`.

local accepted = require("sequence_result")
local bound = require("native.tables").bound
local budget = require("budget")
local frozen = require("library.frozen")
local metatable = require("sequence_methods")
local native = require("native.sequences")
local options = require("options")
local sandbox = require("sandbox")
local text = require("library.text")
local typeof = require("library.types").typeof

local contents, next, raise, rawget, type = frozen.contents, next, sandbox.raise, rawget, type

local MAX_DEPTH = 100
local TOO_DEEP =
    string.format("ValueType.withRevived: the map holds itself, or is over %d deep", MAX_DEPTH)

local library = {}

---@param value any
---@return string?
local function kindOf(value)
    local kind = type(value) == "table" and rawget(contents(value), "kind")
    return type(kind) == "string" and native.isKind(kind) and kind or nil
end
library.kindOf = kindOf

---@param value any
---@return boolean
local function hasHandle(value)
    return type(value) == "table" and rawget(contents(value), "__h") ~= nil
end

---@param value any
---@return boolean
local function isLive(value)
    return hasHandle(value) and kindOf(value) ~= nil
end
library.isLive = isLive

---@param value any
---@return boolean
local function isPayload(value)
    return type(value) == "table"
        and rawget(contents(value), "keypoints") ~= nil
        and not hasHandle(value)
        and kindOf(value) ~= nil
end
library.isPayload = isPayload

---A table's own kind counts before the one that the caller gives.
---@param value any
---@param kind any
---@return table? keypoints
function library.keypoints(value, kind)
    if isLive(value) or isPayload(value) then
        kind = nil
    elseif kind == nil or not hasHandle(value) then
        return nil
    end
    return accepted("ValueType.keypoints", native.durable(value, kind)).keypoints
end

---@param value any
---@return table? payload
function library.serialize(value)
    return isLive(value) and accepted("ValueType.serialize", native.durable(value)) or nil
end

---@param value any
---@return table? live
function library.revive(value)
    return isPayload(value) and accepted("ValueType.revive", native.live(value)) or nil
end

---@param value any
---@param depth integer
---@return integer
local function countPayloads(value, depth)
    if type(value) ~= "table" then
        return 0
    elseif isPayload(value) then
        return 1
    elseif depth > MAX_DEPTH then
        raise(TOO_DEEP)
    end
    local count, entries = 0, 0
    for _, entry in next, contents(value) do
        count, entries = count + countPayloads(entry, depth + 1), entries + 1
    end
    budget.charge(entries)
    return count
end

---Copies only the tables on the way to a payload.
---@param value any
---@param path string
---@return any
local function revived(value, path)
    if type(value) ~= "table" then
        return value
    elseif isPayload(value) then
        return (accepted("ValueType.withRevived: " .. path, native.live(value)))
    end
    local entries, copy, hasChanged = contents(value), {}, false
    for _, key in ipairs(options.sortedKeys(entries)) do
        local entry = rawget(entries, key)
        copy[key] = revived(entry, path .. "." .. text.tostring(key))
        hasChanged = hasChanged or (type(entry) == "table" and not rawequal(copy[key], entry))
    end
    return hasChanged and copy or value
end

---@param map any
---@return any map
---@return integer count
function library.withRevived(map)
    local count = countPayloads(map, 1)
    return count > 0 and revived(map, "map") or map, count
end

---@param value any
---@param kind any
---@return table value
function library.bind(value, kind)
    if type(value) ~= "table" then
        raise("ValueType.bind: expected a sequence, got " .. typeof(value))
    end
    local live = accepted("ValueType.bind", native.live(value, kind))
    local present = frozen.metatable(value)
    if present ~= metatable then
        frozen.checkWritable(value)
        if present then
            raise("ValueType.bind: the table has a metatable of its own")
        end
        value.kind = live.kind
        setmetatable(value, metatable)
    end
    bound[value] = true
    return value
end

---@param kind string
---@return table
local function newLibrary(kind)
    local place = kind .. ".new"
    local function new(...)
        local count = select("#", ...)
        if count == 0 or count > 2 then
            raise(place .. " takes one value, two values (start and end), or a list of keypoints")
        end
        return (accepted(place, native.new(kind, ...)))
    end
    return sandbox.readOnly({ new = new }, kind)
end

---@type table<string, table>
local libraries = {}

local valueTypes = { library = sandbox.readOnly(library, "ValueType") }

---Adds a library for each kind that the engine has by now. A name that is taken stays as it is.
---@param globals table
function valueTypes.addLibraries(globals)
    for _, kind in ipairs(native.kinds()) do
        libraries[kind] = libraries[kind] or newLibrary(kind)
        if globals[kind] == nil then
            globals[kind] = libraries[kind]
        end
    end
end

return valueTypes
