-- What translated scripts call at run time; src/luau/emitter.h says where.
--
-- Nothing here makes a tail call to a script's function. The traceback would name that function
-- after the operator that the script had called.

local budget = require("budget")
local raise = require("native.errors").raise
local text = require("library.text")
local types = require("library.types")
local valueType = require("library.value_type")

local floor, istype, rawequal, tonumber, type = math.floor, ffi.istype, rawequal, tonumber, type
local numberText, toText, typeof = text.number, text.tostring, types.typeof
local pow = require("library.math").pow

---@type any
local Vector = types.Vector

local operators = {
    hideOrigin = require("jit_faults").hideOrigin,
    iterate = require("library.iteration").iterate,
    key = require("value_keys").key,
    length = require("library.table").length,
    overrun = budget.overrun,
    select = select,
    steps = budget.steps,
}

---Takes the place of the call in `return f()`, so that the returning function stays on the stack.
function operators.results(...)
    return ...
end

-- Stand-ins that carry nil and false through the `and` and `or` of an if-expression.
local NIL, FALSE = function() end, function() end

---@param value any
---@return any
function operators.wrap(value)
    return value or rawequal(value, nil) and NIL or FALSE
end

---@param value any
---@return any
function operators.unwrap(value)
    if rawequal(value, NIL) then
        return nil
    elseif rawequal(value, FALSE) then
        return false
    end
    return value
end

---@param object nil|false
---@param key any
function operators.refuseIndex(object, key)
    local keyText = type(key) == "string" and "'" .. key .. "'" or typeof(key)
    raise("attempt to index " .. typeof(object) .. " with " .. keyText)
end

---@param a any
---@param b any
---@param name string
---@return function?
local function metamethodOfEither(a, b, name)
    return types.metamethod(a, name) or types.metamethod(b, name)
end

---@param value any
---@return number|false|nil
local function asNumber(value)
    return type(value) == "number" and value or type(value) == "string" and tonumber(value)
end

---Arithmetic on anything but two numbers.
---@param event string
---@param onNumbers fun(a: number, b: number): number
local function arithmetic(event, onNumbers, a, b)
    local x, y = asNumber(a), asNumber(b)
    if x and y then
        return onNumbers(x, y)
    end
    local method = metamethodOfEither(a, b, "__" .. event)
    if method then
        return (method(a, b))
    end
    local operands = typeof(a) == typeof(b) and typeof(a) or typeof(a) .. " and " .. typeof(b)
    raise("attempt to perform arithmetic (" .. event .. ") on " .. operands)
end

---`a ^ b`
function operators.power(a, b)
    if type(a) == "number" and type(b) == "number" then
        return pow(a, b)
    end
    return arithmetic("pow", pow, a, b)
end

local function floorQuotient(a, b)
    return (floor(a / b))
end

local function dividesVector(a, b)
    return istype(Vector, a) and (istype(Vector, b) or valueType.scalar(b))
end

---`a // b`
function operators.floorDivide(a, b)
    if type(a) == "number" and type(b) == "number" then
        return (floor(a / b))
    elseif dividesVector(a, b) or dividesVector(b, a) then
        local quotient = a / b
        return (Vector(floor(quotient.x), floor(quotient.y), floor(quotient.z)))
    end
    return arithmetic("idiv", floorQuotient, a, b)
end

---@param value any
---@return string|false
local function asText(value)
    return type(value) == "string" and value or type(value) == "number" and numberText(value)
end

---An endless loop that lengthens a string would otherwise take days to use up its steps.
---@param joined string
---@return string
local function charged(joined)
    budget.chargeBytes(#joined)
    return joined
end

---A value in an interpolated string.
function operators.tostring(value)
    return charged(toText(value))
end

---`a .. b`. LuaJIT's own would print a number with 14 digits.
local function concat2(a, b)
    local first, second = asText(a), asText(b)
    if first and second then
        return charged(first .. second)
    end
    local method = metamethodOfEither(a, b, "__concat")
    if method then
        return (method(a, b))
    end
    local hint = (types.isValue(a) or types.isValue(b)) and "; use tostring" or ""
    raise("attempt to concatenate " .. typeof(a) .. " with " .. typeof(b) .. hint)
end
operators.concat2 = concat2

function operators.concat3(a, b, c)
    local first, second, third = asText(a), asText(b), asText(c)
    if first and second and third then
        return charged(first .. second .. third)
    end
    return concat2(a, concat2(b, c))
end

function operators.concat4(a, b, c, d)
    local first, second, third, fourth = asText(a), asText(b), asText(c), asText(d)
    if first and second and third and fourth then
        return charged(first .. second .. third .. fourth)
    end
    return concat2(a, concat2(b, concat2(c, d)))
end

---A very long chain of `..`.
---@param count integer
---@param operands any[]
function operators.concatList(count, operands)
    local texts = {}
    for index = 1, count do
        texts[index] = asText(operands[index])
        if not texts[index] then
            local result = operands[count]
            for left = count - 1, 1, -1 do
                result = concat2(operands[left], result)
            end
            return result
        end
    end
    return charged(table.concat(texts))
end

---An interpolated string: four values, with the text around them.
---@return string
function operators.interpolate4(head, a, afterA, b, afterB, c, afterC, d, tail)
    a, b, c, d = toText(a), toText(b), toText(c), toText(d)
    return charged(head .. a .. afterA .. b .. afterB .. c .. afterC .. d .. tail)
end

---@param count integer
---@param parts any[]
---@return string
function operators.interpolateList(count, parts)
    for index = 1, count do
        parts[index] = toText(parts[index])
    end
    return charged(table.concat(parts))
end

---@type table<table, string[]>
local writtenKeys = setmetatable({}, { __mode = "k" })

---@param keys string[] as written, so perhaps with one twice
---@param fields table
---@return table fields
function operators.noteFields(keys, fields)
    local seen, distinct = {}, {}
    for _, key in ipairs(keys) do
        if not seen[key] then
            seen[key], distinct[#distinct + 1] = true, key
        end
    end
    writtenKeys[fields] = distinct
    return fields
end

---The literal keys of a table that was written as the second argument of `Component.define`, in
---their order and with those whose value was nil. Nil for any other table.
---@param fields table
---@return string[]?
function operators.writtenFields(fields)
    return writtenKeys[fields]
end

---@type table<table, integer>
local writtenLengths = setmetatable({}, { __mode = "k" })

---@param tally string a character for each item
---@param list table
---@return table list
function operators.noteLength(tally, list)
    writtenLengths[list] = #tally
    return list
end

---How many items were written in a list after `requires =`, nils included. Zero for any other.
---@param list table
---@return integer
function operators.writtenLength(list)
    return writtenLengths[list] or 0
end

return operators
