-- The names that Instar adds to a script's globals.

local bindings = require("bindings")
local fields = require("native.fields")
local hostFunctions = require("host_functions")
local options = require("options")
local sandbox = require("sandbox")
local valueTypes = require("value_types")

local shared = {
    Field = require("field").library,
    GameObject = require("game_object").library,
    Input = sandbox.readOnly(require("native.input"), "Input"),
    Net = require("net").library,
    Prefab = sandbox.readOnly(require("native.prefabs"), "Prefab"),
    Scene = sandbox.readOnly(require("native.scenes"), "Scene"),
    Time = require("time").library,
    ValueType = valueTypes.library,
    World = require("world"),
}

local BUILT_IN_CLASSES = { "Transform", "Shape", "ParticleEmitter", "Networked" }

local Host = sandbox.readOnly(require("native.test_host"), "Host")

---@param name any
---@return table?
local function find(name)
    options.check(name, options.expect.text, "Component.find: the name")
    local binding = bindings.find(name)
    return binding and binding.class
end

local api = { builtInClasses = BUILT_IN_CLASSES }

---What `require` gives without looking for a script.
---@type table<string, table>
api.modules = { ["modules.value_type"] = valueTypes.library }

---@param define function
---@param require function
---@param isTest boolean
---@return table
function api.newGlobals(define, require, isTest)
    local globals = sandbox.newGlobals(shared)
    local component = { define = define, find = find, isAlive = fields.isAlive, id = fields.id }
    globals.Component = sandbox.readOnly(component, "Component")
    globals.require = require
    globals.Host = isTest and Host or nil
    for _, name in ipairs(BUILT_IN_CLASSES) do
        globals[name] = find(name)
    end
    valueTypes.addLibraries(globals)
    hostFunctions.addTo(globals)
    return globals
end

function api.refreshFunctions()
    hostFunctions.refresh(api.newGlobals(error, error, true))
end

return api
