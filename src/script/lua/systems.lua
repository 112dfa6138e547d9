-- `System.define`: a function that runs in each tick or frame. See src/script/script_systems.h.

local journal = require("journal")
local native = require("native.systems")
local options = require("options")
local sandbox = require("sandbox")

local expect, format, raise = options.expect, string.format, sandbox.raise

---@class ScriptSystem
---@field native userdata
---@field run function?
---@field phase integer?
---@field order integer?
---@field owner string? the script that defines it
---@field place string? nil in one that is to be removed

local PHASES = { FixedUpdate = 0, Update = 1, LateUpdate = 2 }

local OPTIONS = {
    name = expect.text,
    order = options.wholeNumber(-2 ^ 31, 2 ^ 31 - 1),
    phase = expect.text,
    run = expect.callable,
}

local systems = {}

---@type table<string, ScriptSystem|false>
local byName = {}
systems.byName = byName

---@param given any
---@return table
local function read(given)
    local spec = options.read(given, OPTIONS, "System.define")
    options.check(spec.name, expect.text, "System.define: `name`")
    options.check(spec.run, expect.callable, "System.define: `run`")
    if spec.phase and not PHASES[spec.phase] then
        local phases = '"FixedUpdate", "Update" or "LateUpdate"'
        raise(format('System.define: `phase` must be %s, got "%s"', phases, spec.phase))
    end
    return spec
end

---@param change Transaction
---@param given any
---@param script string
---@param place string
function systems.define(change, given, script, place)
    local spec = read(given)
    local before = byName[spec.name]
    if before and (change.systems[before] or change.sources[before.owner] == nil) then
        local problem = 'cannot define the system "%s": it is already defined at %s'
        raise(format(problem, spec.name, before.place))
    end
    local system = {
        native = before and before.native or native.create(spec.name),
        run = spec.run,
        phase = PHASES[spec.phase or "FixedUpdate"],
        order = spec.order or 0,
        owner = script,
        place = place,
    }
    journal.set(byName, spec.name, system)
    change.systems[#change.systems + 1], change.systems[system] = system, true
end

---Removes the systems that their scripts no longer define.
---@param change Transaction
function systems.removeUndefined(change)
    for _, name in ipairs(options.sortedKeys(byName)) do
        local system = byName[name]
        if not system then
            byName[name] = nil -- an earlier load removed it, so no undo needs its entry
        elseif change.sources[system.owner] ~= nil and not change.systems[system] then
            change.systems[#change.systems + 1] = { native = system.native }
            journal.set(byName, name, false)
        end
    end
end

return systems
