-- Finds the lines of scripts that LuaJIT cannot compile. It also gives up on much that is no line's
-- fault, such as a loop that ends while it is being recorded, and that is left out.

local loader = require("loader")
local util = require("jit.util")

local FEWEST_FAILURES, DEEPEST_CALLER = 2, 20

-- By LuaJIT's numbers for them, which are the same in all versions of 2.1.
local TOO_LONG = "the path through here is too long; split the function or the loop"
local CAUSES = {
    [2] = TOO_LONG,
    [3] = "calls are nested too deeply here",
    [4] = TOO_LONG,
    [7] = "it makes a closure, or passes `...` on, in code that runs often",
    [15] = "it calls a built-in function in a way that is only interpreted",
    [20] = "it indexes a table whose whole-number keys have gaps",
    [26] = "a variable keeps changing its type here",
}

---@class Failure
---@field script string
---@field line integer
---@field text string
---@field count integer

---@type table<string, Failure>
local failures = {}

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
---@param f function
---@param pc integer
---@param code any
local function onTrace(event, _, f, pc, code)
    local cause = event == "abort" and CAUSES[code]
    if not cause then
        return
    end
    local script, line = blame(f, pc)
    if script then
        local text = string.format("%s:%d: %s\n", script, line, cause)
        failures[text] = failures[text] or { script = script, line = line, text = text, count = 0 }
        failures[text].count = failures[text].count + 1
    end
end

---@param a Failure
---@param b Failure
---@return boolean
local function comesFirst(a, b)
    if a.script == b.script and a.line ~= b.line then
        return a.line < b.line
    end
    return a.text < b.text
end

local uncompiled = {}

function uncompiled.watch()
    failures = {}
    jit.attach(onTrace, "trace") ---@diagnostic disable-line: undefined-field
end

---@return string lines in order of script and line
function uncompiled.list()
    local found, lines = {}, {}
    for _, failure in pairs(failures) do
        found[#found + 1] = failure.count >= FEWEST_FAILURES and failure or nil
    end
    table.sort(found, comesFirst)
    for position, failure in ipairs(found) do
        lines[position] = failure.text
    end
    return table.concat(lines)
end

return uncompiled
