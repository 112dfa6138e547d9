-- Running scripts, and `require`. A script that is loaded again takes those that require it along.

local api = require("api")
local budget = require("budget")
local compiler = require("compiler")
local definition = require("definition")
local events = require("events")
local journal = require("journal")
local modulePath = require("module_path")
local native = require("native.loading")
local options = require("options")
local sandbox = require("sandbox")
local transaction = require("transaction")

local concat, format, raise = table.concat, string.format, sandbox.raise

---@class Script
---@field source string
---@field exports any what it returned
---@field requires table<string, true>

---@class Load: Transaction
---@field done table<string, true>
---@field dependents table<string, true> those that run only because they require another
---@field running string[] the chain of requires that led here
---@field problem string? the first error, which a `pcall` around `require` or a define cannot hide

local DEEPEST_REQUIRE = 100

---@type table<string, Script|false>
local scripts = {}

---@type Load?
local current

local newGlobals

---@param problem string? which has its position already
local function raiseIf(problem)
    if problem then
        error(problem, 0)
    end
end

---@param load Load
---@param name string
local function checkNoCycle(load, name)
    for position, running in ipairs(load.running) do
        if running == name then
            local chain = concat(load.running, " -> ", position)
            raise(format("these scripts require each other in a cycle: %s -> %s", chain, name))
        end
    end
    if #load.running >= DEEPEST_REQUIRE then
        raise(
            format(
                "cannot require %s: requires are nested %d deep, which is the limit",
                name,
                DEEPEST_REQUIRE
            )
        )
    end
end

---@param load Load
---@param name string
local function runScript(load, name)
    checkNoCycle(load, name)
    local script = { source = load.sources[name], requires = {} }
    local main, problem = compiler.compile(name, script.source, newGlobals(name, script))
    local succeeded, result = false, problem
    if main then
        load.running[#load.running + 1] = name
        -- If it yielded to a coroutine that requires it, the load would commit half of it.
        succeeded, result = native.callUnyielding(xpcall, main, sandbox.traceback)
        load.running[#load.running] = nil
    end
    if not succeeded or load.problem then
        load.problem = load.problem or result
        error(load.problem, 0)
    end
    script.exports, load.done[name] = result, true
    journal.set(scripts, name, script)
end

---@param from string
---@param path string
---@return string name, string? source if it is not loaded yet
local function resolve(from, path)
    local candidates = modulePath.candidates(from, path)
    for _, name in ipairs(candidates) do
        if scripts[name] or current and current.sources[name] then
            return name
        end
        local source = native.find(name)
        if source then
            return name, source
        end
    end
    raise(format('cannot require "%s": there is no %s or .lua', path, candidates[1]))
    return ""
end

---@param from string
---@param requirer Script? nil for a test script
---@param path any
---@return any
local function requireFrom(from, requirer, path)
    options.check(path, options.expect.text, "require's path")
    if api.modules[path] then
        return api.modules[path]
    end
    local name, source = resolve(from, path)
    if current then
        current.sources[name] = source or current.sources[name]
        if requirer then
            requirer.requires[name] = true
        end
        if current.sources[name] and not current.done[name] then
            runScript(current, name)
        end
    elseif source and requirer then
        raise(
            format(
                "cannot require %s from a callback, since it is not loaded; require it at the top",
                name
            )
        )
    elseif source then
        native.loadRequired(name, source)
    end
    return (scripts[name] --[[@as Script]]).exports
end

---Makes a definition as a part of the load. A test script's is a change of its own, at once.
---@param name string
---@param script Script? nil for a test script
---@param functionName string
---@param make fun(change: Transaction, script: string): any
---@return any
local function defineIn(name, script, functionName, make)
    if current then
        -- One that fails may be half made, so the load fails too.
        local running = current.running[#current.running]
        local succeeded, made = xpcall(make, sandbox.traceback, current, running)
        if not succeeded then
            current.problem = current.problem or made
            error(made, 0)
        end
        return made
    elseif script then
        raise(functionName .. " belongs at a script's top level, and not in a callback")
    end
    local change, result = transaction.new({}), nil
    change.headline = "ran " .. name
    raiseIf(transaction.run(change, function()
        result = make(change, name)
    end))
    native.synchronise()
    return result
end

---@param name string
---@param script Script? nil for a test script
---@return table
function newGlobals(name, script)
    local function define(...)
        local read = definition.read(...)
        return defineIn(name, script, "Component.define", function(change, owner)
            read.isDependent = current and current.dependents[owner]
            return transaction.define(change, read, owner)
        end)
    end
    local function defineSystem(given)
        defineIn(name, script, "System.define", function(change, owner)
            transaction.defineSystem(change, given, owner)
        end)
    end
    local globals = api.newGlobals(define, function(path)
        return (requireFrom(name, script, path))
    end, script == nil)
    globals.System = sandbox.readOnly({ define = defineSystem }, "System")
    globals.Event = events.newLibrary(function(functionName, declare)
        defineIn(name, script, functionName, function(change, owner)
            declare(change, owner, transaction.nearestScriptLine())
        end)
    end)
    return globals
end

---@param sources table<string, string|false>
---@return table<string, true> added
local function addDependents(sources)
    local requiredBy, queue, added = {}, options.sortedKeys(sources), {}
    for name, script in pairs(scripts) do
        for required in pairs(script and script.requires or {}) do
            requiredBy[required] = requiredBy[required] or {}
            table.insert(requiredBy[required], name)
        end
    end
    for _, changed in ipairs(queue) do
        for _, name in ipairs(requiredBy[changed] or {}) do
            if not sources[name] then
                sources[name], queue[#queue + 1] = (scripts[name] --[[@as Script]]).source, name
                added[name] = true
            end
        end
    end
    return added
end

---@param load Load
local function runAll(load)
    for _, name in ipairs(options.sortedKeys(load.sources)) do
        if not load.done[name] then
            budget.steps.left = budget.limit
            runScript(load, name)
        end
    end
end

local loader = {}

---@param sources table<string, string|false>
---@return string? problem
function loader.load(sources)
    local load = transaction.new(sources) --[[@as Load]]
    local names = options.sortedKeys(sources)
    load.done, load.running = {}, {}
    for _, name in ipairs(names) do
        load.isNews = load.isNews or scripts[name] and true or false
    end
    load.headline = (load.isNews and "reloaded " or "loaded ") .. concat(names, ", ")
    load.dependents = addDependents(sources)
    local followers = #options.sortedKeys(load.dependents)
    if followers > 0 then
        local verb = followers == 1 and "requires" or "require"
        load.headline = format("%s and %d that %s it", load.headline, followers, verb)
    end
    return transaction.run(load, function()
        current = load
        local _, problem = pcall(runAll, load)
        current = nil
        raiseIf(problem)
    end)
end

---@param name string
---@return boolean
function loader.isLoaded(name)
    return scripts[name] and true or false
end

---@return table<string, string> sources by name
function loader.sources()
    local sources = {}
    for name, script in pairs(scripts) do
        sources[name] = script and script.source or nil
    end
    return sources
end

---@param name string
---@return boolean wasLoaded
function loader.unload(name)
    if not scripts[name] then
        return false
    end
    local change = transaction.new({ [name] = false })
    change.headline, change.isNews = "unloaded " .. name, true
    raiseIf(transaction.run(change, function()
        journal.set(scripts, name, false)
    end))
    return true
end

---@param name string
---@param source string
function loader.exec(name, source)
    local main, problem = compiler.compile(name, source, newGlobals(name, nil))
    if main then
        main()
    end
    raiseIf(problem)
end

return loader
