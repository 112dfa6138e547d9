-- Values as text: numbers as Luau prints them, and never an address.

local numbers = require("native.numbers")
local raise = require("native.errors").raise
local types = require("library.types")

local floor, format, rawTostring, type = math.floor, string.format, tostring, type

-- Below this, LuaJIT prints a whole number in full, and compiles doing so.
local PLAIN_INTEGERS = 1e14

local text = {}

---@param number number
---@return string
local function numberText(number)
    if number == floor(number) and number < PLAIN_INTEGERS and number > -PLAIN_INTEGERS then
        return (rawTostring(number))
    end
    return (numbers.text(number))
end
text.number = numberText

local serials, lastSerial = setmetatable({}, { __mode = "k" }), 0

---Stands in for an address: values are numbered in the order in which they are asked about.
---@param value any
---@return integer
local function serialOf(value)
    if not serials[value] then
        lastSerial = lastSerial + 1
        serials[value] = lastSerial
    end
    return serials[value]
end

---@param value any
---@return string
function text.tostring(value)
    local kind = type(value)
    if kind == "string" then
        return value
    elseif kind == "number" then
        return numberText(value)
    elseif kind == "nil" or kind == "boolean" or types.isValue(value) then
        return (rawTostring(value))
    end
    local method = types.metamethod(value, "__tostring")
    if not method then
        return (format("%s: 0x%016x", types.typeof(value), serialOf(value)))
    end
    local result = method(value)
    if type(result) == "number" then
        return numberText(result)
    elseif type(result) ~= "string" then
        raise("'__tostring' must return a string")
    end
    return result
end

---As everywhere in Luau, a number will do.
---@param value any
---@param position integer
---@param functionName string
---@return string
function text.check(value, position, functionName)
    if type(value) == "number" then
        return numberText(value)
    end
    types.check(value, position, functionName, "string")
    return value
end

return text
