-- The order of a table's keys. It depends on nothing but the keys, so every process agrees on it:
-- whole numbers from 1 up, other numbers, strings, false and true, the engine's objects and
-- components, vectors and the like. Last comes whatever only its address tells apart.

local sort = require("library.sort")
local types = require("library.types")

local floor, format, type = math.floor, string.format, type

local INDEX, NUMBER, STRING, BOOLEAN, HANDLE, VALUE, OTHER = 1, 2, 3, 4, 5, 6, 7

local keyOrder = {}

---@param key any
---@return boolean
local function isIndex(key)
    return type(key) == "number" and key >= 1 and key == floor(key) and key < 2 ^ 53
end
keyOrder.isIndex = isIndex

local function rankOf(key)
    local kind = type(key)
    if kind == "string" then
        return STRING
    elseif kind == "number" then
        return isIndex(key) and INDEX or NUMBER
    elseif kind == "boolean" then
        return BOOLEAN
    elseif kind == "userdata" and debug.getmetatable(key) and debug.getmetatable(key).__order then
        return HANDLE
    end
    return types.isValue(key) and VALUE or OTHER
end

local function addressBefore(a, b)
    return format("%p", a) < format("%p", b)
end

local function handleBefore(a, b)
    local aMetatable, bMetatable = debug.getmetatable(a), debug.getmetatable(b)
    local aMajor, aMinor = aMetatable.__order(a)
    local bMajor, bMinor = bMetatable.__order(b)
    if aMetatable.__type ~= bMetatable.__type then
        return aMetatable.__type < bMetatable.__type
    elseif aMajor ~= bMajor then
        return aMajor < bMajor
    elseif aMinor ~= bMinor then
        return aMinor < bMinor
    end
    return addressBefore(a, b)
end

local function valueBefore(a, b)
    local aText, bText = types.typeof(a) .. tostring(a), types.typeof(b) .. tostring(b)
    if aText ~= bText then
        return aText < bText
    end
    return addressBefore(a, b)
end

---@param a any
---@param b any
---@return boolean
local function before(a, b)
    local rank, otherRank = rankOf(a), rankOf(b)
    if rank ~= otherRank then
        return rank < otherRank
    elseif rank <= STRING then
        return a < b
    elseif rank == BOOLEAN then
        return b and not a
    elseif rank == HANDLE then
        return handleBefore(a, b)
    elseif rank == VALUE then
        return valueBefore(a, b)
    end
    return addressBefore(a, b)
end
keyOrder.before = before

---Sorts a list of keys.
---@param keys any[]
---@return boolean collectable whether the collector may remove any of them from a weak table
function keyOrder.sort(keys)
    local lowest, highest = OTHER, INDEX
    for index = 1, #keys do
        local rank = rankOf(keys[index])
        lowest, highest = math.min(lowest, rank), math.max(highest, rank)
    end
    if lowest == highest and highest <= STRING then
        table.sort(keys)
    else
        sort(keys, #keys, before)
    end
    return highest > BOOLEAN
end

return keyOrder
