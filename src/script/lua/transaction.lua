-- One change to the set of classes: what some scripts define, put in force together or not at all.
--
-- The VM's half is done as the scripts run, under the journal. Core's half comes last and is all or
-- nothing in itself, so nothing can fail after it.

local behaviours = require("native.behaviours")
local bindings = require("bindings")
local container = require("container")
local events = require("events")
local journal = require("journal")
local native = require("native.loading")
local options = require("options")
local sandbox = require("sandbox")
local suggest = require("native.schemas").suggest
local systems = require("systems")

local format, raise = string.format, sandbox.raise

---@class Transaction
---@field sources table<string, string|false> the scripts that run again, or (false) go
---@field definitions Definition[]
---@field definedBy table<Binding, string>
---@field renamed table<string, string> from the old name to the new
---@field dormant integer[] tags
---@field systems table<integer|ScriptSystem, ScriptSystem|true> that come or go, as list and set
---@field events EventDefinition[] those that come or go
---@field eventOwners table<string, string>
---@field observers table<string, ScriptObserver[]> the new ones, by script
---@field observed Binding[] those whose observers may have changed
---@field headline string
---@field isNews boolean

local CALLBACK_NAMES = options.sortedKeys(behaviours.bits)

local transaction = {}

---@param sources table<string, string|false>
---@return Transaction
function transaction.new(sources)
    return {
        sources = sources,
        definitions = {},
        definedBy = {},
        renamed = {},
        dormant = {},
        systems = {},
        events = {},
        eventOwners = {},
        observers = {},
        observed = {},
        headline = "",
        isNews = false,
    }
end

---@return string
local function nearestScriptLine()
    for level = 2, math.huge do
        local frame = debug.getinfo(level, "Sl")
        if not frame or string.sub(frame.source, 1, 1) == "@" then
            return frame and format("%s:%d", string.sub(frame.source, 2), frame.currentline) or "?"
        end
    end
    return "?"
end

transaction.nearestScriptLine = nearestScriptLine

---The binding that a script may take over under this name, if there is one.
---@param change Transaction
---@param name string
---@param script string
---@param refusal string
---@return Binding?
local function claim(change, name, script, refusal)
    local binding, isInternal = bindings.find(name, true)
    if isInternal or binding and not binding.isScripted then
        raise(format('%s: "%s" is a component that comes from C', refusal, name))
    end
    local owner = binding
        and (change.definedBy[binding] or change.sources[binding.owner] == nil and binding.owner)
    if owner == script then
        raise(format('%s: %s already defines "%s"', refusal, script, name))
    elseif owner then
        raise(format('%s in %s: "%s" is already defined by %s', refusal, script, name, owner))
    end
    return binding
end

---@param was string
---@return string[] names in the order in which core tries them
local function earlierNames(was)
    local names = { was }
    for name in string.gmatch(was, " *([^,]+)") do
        names[#names + 1] = name
    end
    return names
end

---@param change Transaction
---@param definition Definition
---@param script string
---@return Binding
local function bindingFor(change, definition, script)
    local refusal = format('cannot define "%s"', definition.name)
    local binding = claim(change, definition.name, script, refusal)
    local newName = change.renamed[definition.name]
    if newName then -- core would match it by name, and give it the renamed one's instances
        local advice = "load the rename first, and then use the name again"
        raise(format('%s: this load renames it to "%s"; %s', refusal, newName, advice))
    end
    for _, was in ipairs(definition.was and earlierNames(definition.was) or {}) do
        if not binding then
            binding = claim(change, was, script, refusal .. " with that `was`")
            change.renamed[was] = binding and binding.tag and definition.name or nil
        end
    end
    if binding then
        journal.set(bindings.byName, binding.name, false)
        journal.set(binding, "name", definition.name)
    else
        binding = bindings.create(definition.name, true)
        journal.set(bindings.byClass, binding.class, binding)
    end
    journal.set(bindings.byName, definition.name, binding)
    return binding
end

---@param change Transaction
---@param definition Definition
---@param script string
---@return table class
function transaction.define(change, definition, script)
    local binding = bindingFor(change, definition, script)
    local inherited = definition.container and container.adopt(definition.container, binding)
    journal.set(binding, "owner", script)
    journal.set(binding, "isOrdered", definition.isOrdered)
    journal.set(binding, "pendingSchema", definition.schema)
    if definition.migrate then
        journal.set(binding.migrations, definition.version or 0, definition.migrate)
    end
    bindings.setFields(binding, definition.fields, definition.relationship and true or false)
    bindings.resetMethods(binding, definition)
    if inherited then
        container.fill(inherited, binding, definition)
    end
    definition.binding, definition.place = binding, nearestScriptLine()
    change.definedBy[binding] = script
    change.definitions[#change.definitions + 1] = definition
    return binding.class
end

---@param change Transaction
---@param given any
---@param script string
function transaction.defineSystem(change, given, script)
    systems.define(change, given, script, nearestScriptLine())
end

---A callback with a misspelt name would silently never run.
---@param definition Definition
local function warnOfMisspeltCallbacks(definition)
    local methods = definition.binding.methods
    for _, key in ipairs(options.sortedKeys(methods)) do
        local meant = type(key) == "string"
            and string.find(key, "^%u")
            and suggest(key, CALLBACK_NAMES)
        if meant and not methods[meant] and type(methods[key]) == "function" then
            local warning = '%s: %s has a function "%s", which is no callback; did you mean "%s"?'
            native.warn(format(warning, definition.place, definition.name, key, meant))
        end
    end
end

---@param change Transaction
local function putUndefinedToSleep(change)
    for _, name in ipairs(options.sortedKeys(bindings.byName)) do
        local binding = bindings.byName[name]
        if binding and change.sources[binding.owner] ~= nil and not change.definedBy[binding] then
            change.dormant[#change.dormant + 1] = binding.tag --[[@as integer]]
            journal.set(binding, "owner", false)
            journal.set(binding, "revision", -1) -- its accessors hold the old methods
            bindings.resetMethods(binding, {})
        end
    end
end

local function announceAllCallbacks()
    for _, binding in pairs(bindings.byName) do
        if binding then
            bindings.announceCallbacks(binding)
        end
    end
end

---@param change Transaction
---@param fill fun(change: Transaction)
local function prepare(change, fill)
    journal.open()
    journal.onUndo(announceAllCallbacks) -- runs last, when the methods are back
    fill(change)
    if next(change.sources) then
        putUndefinedToSleep(change)
        systems.removeUndefined(change)
    end
    events.finish(change)
    for _, definition in ipairs(change.definitions) do
        definition.callbacks = bindings.callbackBits(definition.binding.methods)
        warnOfMisspeltCallbacks(definition)
    end
end

---Runs `fill`, which defines things, and commits the change.
---@param change Transaction
---@param fill fun(change: Transaction)
---@return string? problem
function transaction.run(change, fill)
    local succeeded, problem = pcall(prepare, change, fill)
    local recorded, blamed = journal.close(), nil
    if succeeded then
        succeeded, problem, blamed = pcall(native.commit, change)
    end
    if succeeded and not problem then
        return nil
    end
    journal.undo(recorded)
    local definition = change.definitions[blamed]
    if definition then
        problem = format('%s: cannot define "%s": %s', definition.place, definition.name, problem)
    end
    return problem
end

return transaction
