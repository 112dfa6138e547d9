-- Luau's global functions, and what is left of its debug library.

local budget = require("budget")
local errors = require("native.errors")
local frozen = require("library.frozen")
local host = require("native.host")
local iteration = require("library.iteration")
local protected = require("library.protected")
local rawLength = require("library.raw_length")
local text = require("library.text")
local types = require("library.types")

local find, getmetatable, setmetatable, type = string.find, getmetatable, setmetatable, type
local rawequal, rawget, rawset, tonumber = rawequal, rawget, rawset, tonumber
local asKey, check = require("value_keys").key, types.check

-- A line in the log takes about as long as this many steps.
local STEPS_PER_PRINT = 100

local globals = {
    _VERSION = "Luau",
    assert = assert,
    error = errors.error,
    ipairs = iteration.ipairs,
    newproxy = require("library.proxy"),
    next = iteration.next,
    pairs = iteration.pairs,
    pcall = protected.pcall,
    select = select,
    tostring = text.tostring,
    type = types.type,
    typeof = types.typeof,
    unpack = require("library.table").library.unpack,
    xpcall = protected.xpcall,
}

function globals.print(...)
    local pieces = { ... }
    for index = 1, select("#", ...) do
        pieces[index] = text.tostring(pieces[index])
    end
    local line = table.concat(pieces, "\t")
    budget.charge(STEPS_PER_PRINT)
    budget.chargeBytes(#line)
    host.print((string.gsub(line, "%z", "\\0")))
end

function globals.tonumber(value, base)
    if base ~= nil and base ~= 10 then
        return (tonumber(text.check(value, 1, "tonumber"), base))
    elseif type(value) ~= "string" then
        return type(value) == "number" and value or nil
    end
    -- LuaJIT reads "0b11" as binary, and Luau does not.
    if (find(value, "0b", 1, true) or find(value, "0B", 1, true)) and not find(value, "[xX]") then
        return nil
    end
    return (tonumber(value))
end

function globals.getmetatable(value)
    if getmetatable(value) == nil then
        return nil
    end
    local metatable = frozen.metatable(value)
    if type(value) ~= "table" and metatable == debug.getmetatable(value) then
        return types.LOCKED -- all but a proxy's are the engine's own
    end
    local substitute = metatable and rawget(metatable, "__metatable")
    if substitute ~= nil then
        return substitute
    end
    return metatable
end

function globals.setmetatable(t, metatable)
    check(t, 1, "setmetatable", "table")
    if metatable ~= nil and type(metatable) ~= "table" then
        types.wrongType(metatable, 2, "setmetatable", "nil or table")
    end
    frozen.checkWritable(t)
    return (setmetatable(t, metatable))
end

function globals.rawequal(a, b)
    return rawequal(a, b) or (types.isValue(a) and a == b)
end

function globals.rawget(t, key)
    check(t, 1, "rawget", "table")
    return (rawget(frozen.contents(t), asKey(key)))
end

function globals.rawset(t, key, value)
    check(t, 1, "rawset", "table")
    frozen.checkWritable(t)
    key = asKey(key)
    if key == nil or key ~= key then
        errors.raise("table index is " .. (key == nil and "nil" or "NaN"))
    end
    return (rawset(t, key, value))
end

function globals.rawlen(value)
    if type(value) == "string" then
        return #value
    elseif type(value) ~= "table" then
        types.wrongType(value, 1, "rawlen", "table or string")
    end
    return rawLength(frozen.contents(value))
end

function globals.gcinfo()
    return math.floor(collectgarbage("count"))
end

-- A collection is charged at a flat rate, because the size of the heap differs between processes.
local STEPS_PER_COLLECTION = 10000

function globals.collectgarbage(option)
    if option == "count" then
        return collectgarbage("count")
    elseif option ~= nil and option ~= "collect" then
        types.badArgument(1, "collectgarbage", 'only "collect" and "count" are allowed')
    end
    budget.charge(STEPS_PER_COLLECTION)
    collectgarbage()
end

local function traceback(thread, message, level)
    if type(thread) ~= "thread" then
        thread, message, level = nil, thread, message
    end
    if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then
        return message
    end
    local frames = errors.frames(thread, types.checkInteger(level, 2, "traceback", 1))
    return (message and text.tostring(message) .. frames or string.sub(frames, 2)) .. "\n"
end

return { globals = globals, debug = { traceback = traceback } }
