-- The scripts' observers. Each binding lists the functions for its class, by script and then as
-- they were written, and src/script/observer_calls.c runs them.

local bindings = require("bindings")
local journal = require("journal")
local options = require("options")
local raise = require("sandbox").raise
local typeof = require("library.types").typeof

local callable = options.expect.callable

---@class ScriptObserver
---@field binding Binding
---@field calls table<string, function>

-- In the order of `observed` in src/core/observers.h.
local OBSERVED = { "added", "removed", "changed" }

local observers = {}

---@type { byScript: table<string, ScriptObserver[]> }
local inForce = { byScript = {} }

---@param class any
---@param given any
---@return ScriptObserver
function observers.read(class, given)
    local binding = bindings.byClass[class]
    if not binding then
        raise("Event.observe expects a component class, got " .. typeof(class))
    end
    ---@cast binding Binding
    local place = "cannot observe " .. binding.name
    if type(given) ~= "table" then
        raise(place .. ": give a table such as { changed = function(instance) ... end }")
    end
    local allowed = { added = callable, removed = callable, changed = callable }
    local calls = options.read(given, allowed, place)
    if not next(calls) then
        raise(place .. ": give at least one of `added`, `removed` and `changed`")
    end
    return { binding = binding, calls = calls }
end

---@param byScript table<string, ScriptObserver[]>
---@param script string
---@param observer ScriptObserver
local function append(byScript, script, observer)
    byScript[script] = byScript[script] or {}
    table.insert(byScript[script], observer)
end

---@param change Transaction
---@param observer ScriptObserver
---@param script string
function observers.add(change, observer, script)
    append(change.observers, script, observer)
end

---@param change Transaction
---@return table<string, ScriptObserver[]>
local function merge(change)
    local byScript = {}
    for script, list in pairs(inForce.byScript) do
        for _, observer in ipairs(change.sources[script] == nil and list or {}) do
            append(byScript, script, observer)
        end
    end
    for script, list in pairs(change.observers) do
        for _, observer in ipairs(list) do
            append(byScript, script, observer)
        end
    end
    return byScript
end

---Gives empty lists to each binding that is observed before or after the change.
---@param change Transaction
---@param byScript table<string, ScriptObserver[]>
local function resetLists(change, byScript)
    local isReset = {}
    for _, set in ipairs({ inForce.byScript, byScript }) do
        for _, list in pairs(set) do
            for _, observer in ipairs(list) do
                if not isReset[observer.binding] then
                    isReset[observer.binding] = true
                    journal.set(observer.binding, "observers", { {}, {}, {} })
                    journal.set(observer.binding, "observedBits", 0)
                    table.insert(change.observed, observer.binding)
                end
            end
        end
    end
end

---@param observer ScriptObserver
local function enlist(observer)
    local binding = observer.binding
    for position, name in ipairs(OBSERVED) do
        if observer.calls[name] then
            table.insert(binding.observers[position], observer.calls[name])
            binding.observedBits = bit.bor(binding.observedBits, 2 ^ (position - 1))
        end
    end
end

---Once the change's scripts have run: their observers replace those that they had.
---@param change Transaction
function observers.finish(change)
    local byScript = merge(change)
    resetLists(change, byScript)
    for _, script in ipairs(options.sortedKeys(byScript)) do
        for _, observer in ipairs(byScript[script]) do
            enlist(observer)
        end
    end
    journal.set(inForce, "byScript", byScript)
end

return observers
