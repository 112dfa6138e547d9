-- Finds the lines of scripts at which LuaJIT keeps giving up. It gives up once or twice on much
-- that it then compiles, so a failure counts only while its starting point has no trace.

local loader = require("loader")
local util = require("jit.util")

local FEWEST_FAILURES, DEEPEST_CALLER = 3, 20

---@class Failure
---@field script string
---@field line integer
---@field cause string
---@field count integer

---@param f function
---@param pc integer
---@return integer?
local function opcodeAt(f, pc)
    local instruction = util.funcinfo(f).bytecodes and util.funcbc(f, pc)
    return instruction and bit.band(instruction, 0xFF)
end

-- Opcodes differ between versions, so they are read off a sample.
local function sample(captured)
    return function()
        return captured
    end
end
local MAKES_CLOSURE, CLOSES_UPVALUES = opcodeAt(sample, 1), opcodeAt(sample, 2)

---By the place where the attempt began.
---@type table<string, Failure>
local failures = {}
local attempt = ""

---@param f function
---@param pc integer
---@return string
local function causeAt(f, pc)
    local opcode = opcodeAt(f, pc)
    if opcode == MAKES_CLOSURE or opcode == CLOSES_UPVALUES then
        return "it makes a closure; define the function once, outside"
    elseif not opcode then
        return "it calls a function that cannot be compiled there"
    end
    return "the compiler gave up here"
end

---@param source string?
---@return string?
local function scriptOf(source)
    local name = string.sub(source or "", 2)
    return loader.isLoaded(name) and name or nil
end

---The innermost line of a script, since the failure may be in the library that it called.
---@param f function
---@param pc integer
---@return string? script, integer line
local function blame(f, pc)
    local place = util.funcinfo(f, pc)
    if scriptOf(place.source) then
        return scriptOf(place.source), place.currentline
    end
    for level = 3, DEEPEST_CALLER do
        local caller = debug.getinfo(level, "Sl")
        if caller and scriptOf(caller.source) then
            return scriptOf(caller.source), caller.currentline
        end
    end
    return nil, 0
end

---@param event string
---@param trace integer
---@param f function
---@param pc integer
local function onTrace(event, trace, f, pc)
    if event == "start" then
        attempt = string.format("%p:%d", f, pc)
    elseif event == "stop" and util.traceinfo(trace).linktype ~= "interpreter" then
        failures[attempt] = nil
    elseif event == "abort" then
        local script, line = blame(f, pc)
        local count = failures[attempt] and failures[attempt].count or 0
        if script then
            failures[attempt] =
                { script = script, line = line, cause = causeAt(f, pc), count = count + 1 }
        end
    end
end

local uncompiled = {}

function uncompiled.watch()
    failures = {}
    jit.attach(onTrace, "trace")
end

---@return string lines in order of script and line
function uncompiled.list()
    local found, isFound = {}, {}
    for _, failure in pairs(failures) do
        local text = string.format("%s:%d: %s\n", failure.script, failure.line, failure.cause)
        if failure.count >= FEWEST_FAILURES and not isFound[text] then
            found[#found + 1] = string.format("%s\0%010d\0%s", failure.script, failure.line, text)
            isFound[text] = true
        end
    end
    table.sort(found)
    return (string.gsub(table.concat(found), "[^%z]*%z%d+%z([^\n]*\n)", "%1"))
end

return uncompiled
