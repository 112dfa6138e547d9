-- What vector, Vector4, Quaternion and Color have in common.

local raise = require("native.errors").raise
local text = require("library.text")
local types = require("library.types")

local istype, type, typeof = ffi.istype, type, types.typeof

local valueType = {}

local single = ffi.new("float[1]")

---Rounds to the precision of a component.
---@param number number
---@return number
local function toFloat(number)
    single[0] = number
    return single[0]
end
valueType.toFloat = toFloat

---@param operation string
---@param a any
---@param b any
local function refuseArithmetic(operation, a, b)
    local operands = typeof(a) == typeof(b) and typeof(a) or typeof(a) .. " and " .. typeof(b)
    raise("attempt to perform arithmetic (" .. operation .. ") on " .. operands)
end

local EVENTS = { "add", "sub", "mul", "div", "mod", "pow", "unm" }

---What an operator does with operands that it does not know: the right one may know the left.
---@param operation string
---@param a any
---@param b any
---@return any
function valueType.otherOperands(operation, a, b)
    local method = types.metamethod(b, "__" .. operation)
    if not method then
        refuseArithmetic(operation, a, b)
    end
    return (method(a, b))
end
-- Compiled, a stack overflow in a recursion through here can get past the nearest pcall.
jit.off(valueType.otherOperands)

---The operand of * or / as a factor, if it is a number.
---@param value any
---@return number?
function valueType.scalar(value)
    local number = type(value) == "number" and value or type(value) == "string" and tonumber(value)
    return number and toFloat(number) or nil
end

---@param ctype ffi.ctype*
---@param name string
---@return fun(value: any, position: integer, functionName: string): any
function valueType.checker(ctype, name)
    return function(value, position, functionName)
        if not istype(ctype, value) then
            types.wrongType(value, position, functionName, name)
        end
        return value
    end
end

local function refuseComparison(a, b)
    raise("attempt to compare " .. typeof(a) .. " and " .. typeof(b))
end

local function concatenate(a, b)
    local method = types.metamethod(b, "__concat")
    if not method then
        raise("attempt to concatenate " .. typeof(a) .. " with " .. typeof(b) .. "; use tostring")
    end
    return (method(a, b))
end

local function describeKey(key)
    return type(key) == "string" and "'" .. key .. "'" or typeof(key)
end

---@class ValueTypeDescription
---@field name string
---@field components string[]
---@field operators table<string, function> its metamethods; the missing ones raise a clear error
---@field methods table<string, function>

---@param ctype ffi.ctype*
---@param description ValueTypeDescription
function valueType.define(ctype, description)
    local name, components, methods = description.name, description.components, description.methods
    local metatable, spellings = description.operators, {}
    for _, component in ipairs(components) do
        spellings[string.upper(component)] = component
        -- Code that was compiled for another key sends the components themselves here too.
        spellings[component] = component
    end
    for _, event in ipairs(EVENTS) do
        metatable["__" .. event] = metatable["__" .. event]
            or function(a, b)
                return valueType.otherOperands(event, a, b)
            end
    end
    metatable.__lt, metatable.__le = refuseComparison, refuseComparison
    metatable.__concat = concatenate

    function metatable.__index(value, key)
        if spellings[key] then
            return value[spellings[key]]
        end
        return methods[key] or raise("attempt to index " .. name .. " with " .. describeKey(key))
    end
    function metatable.__newindex()
        raise("a " .. name .. " cannot be changed; make a new one")
    end
    function metatable.__call()
        raise("attempt to call a " .. name .. " value")
    end
    function metatable.__len()
        raise("attempt to get length of a " .. name .. " value")
    end
    function metatable.__tostring(value)
        local pieces = {}
        for index, component in ipairs(components) do
            pieces[index] = text.number(value[component])
        end
        return table.concat(pieces, ", ")
    end
    ffi.metatype(ctype, metatable)
end

---Lets `a:lerp(b, t)` also be written `Color.lerp(a, b, t)`.
---@param library table
---@param methods table<string, function>
---@return table library
function valueType.withMethods(library, methods)
    for name, method in pairs(methods) do
        library[name] = method
    end
    return library
end

return valueType
