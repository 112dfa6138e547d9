-- What a value's type is called, and the checks on library functions' arguments.

local frozen = require("library.frozen")
local raise = require("native.errors").raise

local rawMetatable, rawget, tonumber, type = debug.getmetatable, rawget, tonumber, type
local ceil, floor, istype = math.ceil, math.floor, ffi.istype

-- The layouts of the values. values.lua gives them their behaviour.
local Vector = ffi.typeof("struct { const float x, y, z; }")
local Vector4 = ffi.typeof("struct { const float x, y, z, w; }")
local Quaternion = ffi.typeof("struct { const float x, y, z, w; }")
local Color = ffi.typeof("struct { const float r, g, b, a; }")

local LOCKED = "The metatable is locked"

local types = {
    Vector = Vector,
    Vector4 = Vector4,
    Quaternion = Quaternion,
    Color = Color,
    LOCKED = LOCKED,
}

---Names a kind of userdata. No script can reach a real metatable, so none can pose as it.
---@param metatable table
---@param typeName string
---@param orderOf (fun(value: userdata): number, number)? its place among a table's keys
function types.declare(metatable, typeName, orderOf)
    metatable.__type = typeName
    metatable.__order = orderOf
    metatable.__metatable = metatable.__metatable or LOCKED
end

---@param value any
---@return string
local function typeof(value)
    local kind = type(value)
    if kind == "cdata" then
        return istype(Vector, value) and "vector"
            or istype(Quaternion, value) and "Quaternion"
            or istype(Color, value) and "Color"
            or istype(Vector4, value) and "Vector4"
            or "userdata"
    elseif kind == "userdata" then
        local metatable = rawMetatable(value)
        return metatable and rawget(metatable, "__type") or kind
    end
    return kind
end
types.typeof = typeof

---@param value any
---@return string
function types.type(value)
    local kind = type(value)
    if kind == "cdata" then
        return istype(Vector, value) and "vector" or "userdata"
    elseif kind == "userdata" and typeof(value) == "buffer" then
        return "buffer"
    end
    return kind
end

---True for a vector, Vector4, Quaternion or Color.
---@param value any
---@return boolean
function types.isValue(value)
    return type(value) == "cdata" and typeof(value) ~= "userdata"
end

---@param value any
---@param name string
---@return any
function types.metamethod(value, name)
    local kind = type(value)
    local metatable = (kind == "table" or kind == "userdata") and frozen.metatable(value) or nil
    return metatable and rawget(metatable, name)
end

---@param position integer
---@param functionName string
---@param problem string
local function badArgument(position, functionName, problem)
    raise(string.format("bad argument #%d to '%s' (%s)", position, functionName, problem))
end
types.badArgument = badArgument

---@param value any
---@param position integer
---@param functionName string
---@param expected string
local function wrongType(value, position, functionName, expected)
    badArgument(position, functionName, expected .. " expected, got " .. typeof(value))
end
types.wrongType = wrongType

---@param value any
---@param position integer
---@param functionName string
---@param expected type
function types.check(value, position, functionName, expected)
    if type(value) ~= expected then
        wrongType(value, position, functionName, expected)
    end
end

---As everywhere in Luau, a string that reads as a number will do.
---@param value any
---@param position integer
---@param functionName string
---@return number
local function checkNumber(value, position, functionName)
    if type(value) == "number" then
        return value
    end
    local number = type(value) == "string" and tonumber(value)
    if not number then
        wrongType(value, position, functionName, "number")
    end
    return number --[[@as number]]
end
types.checkNumber = checkNumber

local LARGEST_INTEGER = 2 ^ 53

---Drops the fraction. The result is small enough to count with.
---@param value any
---@param position integer
---@param functionName string
---@param default integer? stands in for nil
---@return integer
function types.checkInteger(value, position, functionName, default)
    if default and value == nil then
        return default
    end
    local number = checkNumber(value, position, functionName)
    if number >= 0 and number < LARGEST_INTEGER then
        return floor(number)
    elseif number < 0 and number > -LARGEST_INTEGER then
        return ceil(number) + 0
    end
    badArgument(position, functionName, "number has no integer representation")
    return 0
end

return types
