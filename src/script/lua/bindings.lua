-- A binding is the VM's record of one component type: its class, and its instances' metatable.
--
-- Both last as long as the engine. A class is an empty table that reads from the binding's methods,
-- so a reload swaps those and whatever other scripts hold stays valid.

local accessors = require("accessors")
local behaviours = require("native.behaviours")
local clear = require("table.clear")
local construction = require("construction")
local fields = require("native.fields")
local frozen = require("library.frozen")
local journal = require("journal")
local proxies = require("proxies")
local sandbox = require("sandbox")
local schemas = require("native.schemas")
local storage = require("storage")
local types = require("library.types")

local format, raise = string.format, sandbox.raise

---@class Binding: ProxySet
---@field tag integer|false false until its first registration
---@field name string
---@field class table
---@field classMetatable table
---@field methods table<any, any>
---@field fields table<string, userdata> the C metamethods' own
---@field fieldNames table<string, true>
---@field fieldOrder string[]
---@field isOrdered boolean whether that order was written, and can be constructed by
---@field isRelationship boolean
---@field init function|false
---@field call function|false a `__call` of its own
---@field hasConstructor boolean
---@field pendingSchema userdata|false from its define until its registration
---@field read function the C `__index`
---@field write function
---@field fastWrite function the generated `__newindex`, or else `write`
---@field pool any|false
---@field revision integer|false of the schema that the accessors are for
---@field isScripted boolean
---@field owner string|false the script that defines it; false if it comes from C or is dormant
---@field migrations table<integer, function> the latest `migrate` of each version, for snapshots
---@field observers function[][] see observers.lua; there from the first observer on
---@field observedBits integer
---@field loops table<integer, function> see dispatch.lua

-- What every class has. A field hides these, so whatever looks before the fields uses `rawget`.
local INHERITED = { __index = require("native.timers") }

local bindings = { byTag = proxies.byTag }

---@type table<string, Binding|false>
bindings.byName = {}

---@type table<table, Binding|false>
bindings.byClass = setmetatable({}, { __mode = "k" })

---@param methods table
---@return integer
function bindings.callbackBits(methods)
    local bits = 0
    for name, value in pairs(behaviours.bits) do
        bits = bits + (methods[name] and value or 0)
    end
    return bits
end

---Tells core which callbacks a registered class has now.
---@param binding Binding
function bindings.announceCallbacks(binding)
    if binding.tag then
        behaviours.setCallbacks(binding.tag, bindings.callbackBits(binding.methods))
    end
end

---@param binding Binding
---@param key any
---@param value any
local function setMethod(binding, key, value)
    local isCallback = behaviours.bits[key]
    if not binding.isScripted then
        raise(format("cannot change the class of %s, which comes from C", binding.name))
    elseif
        binding.fieldNames[key]
        or key == "gameObject"
        or key == "target" and binding.isRelationship
    then
        raise(
            format(
                'cannot set "%s" on the class of %s: it is a field of each instance',
                key,
                binding.name
            )
        )
    elseif isCallback and value ~= nil and type(value) ~= "function" then
        raise(format("%s of %s must be a function, got %s", key, binding.name, types.typeof(value)))
    end
    journal.set(binding.methods, key, value)
    if isCallback then
        bindings.announceCallbacks(binding)
    end
end

---@param binding Binding
---@return table
local function newClassMetatable(binding)
    return {
        __index = binding.methods,
        __newindex = function(_, key, value)
            setMethod(binding, key, value)
        end,
        __call = function(_, ...)
            return (construction.positional(binding, ...))
        end,
        __tostring = function()
            return binding.name
        end,
        __metatable = types.LOCKED,
        [frozen.RAW_REFUSAL] = "a class takes no raw writes; assign, as in Class.key = value",
    }
end

---@param name string
---@param isScripted boolean
---@return Binding
function bindings.create(name, isScripted)
    local binding = proxies.newSet("Component") --[[@as Binding]]
    binding.tag, binding.pool, binding.revision = false, false, false
    binding.owner, binding.migrations = false, {}
    binding.name, binding.isScripted = name, isScripted
    binding.methods, binding.fields, binding.fieldNames, binding.loops = {}, {}, {}, {}
    binding.fieldOrder, binding.isOrdered, binding.isRelationship = {}, true, false
    binding.init, binding.call, binding.hasConstructor = false, false, false
    binding.pendingSchema, binding.methods.new = false, construction.newFor(binding)
    setmetatable(binding.methods, INHERITED)
    binding.classMetatable = newClassMetatable(binding)
    binding.class = setmetatable({}, binding.classMetatable)
    binding.read, binding.write = fields.metamethods(binding)
    binding.fastWrite = binding.write
    binding.metatable.__index, binding.metatable.__newindex = binding.read, binding.write
    binding.metatable.__tostring = function(instance)
        return fields.isAlive(instance)
                and format('%s on "%s"', binding.name, instance.gameObject.name)
            or binding.name .. " (destroyed)"
    end
    return binding
end

---Gives a class a fresh set of methods, with only its constructors in it.
---@param binding Binding
---@param constructors { init: function?, __call: function?, new: function? }
function bindings.resetMethods(binding, constructors)
    local methods =
        { init = constructors.init, new = construction.newFor(binding, constructors.new) }
    journal.set(binding, "methods", setmetatable(methods, INHERITED))
    journal.set(binding.classMetatable, "__index", methods)
    journal.set(binding, "init", constructors.init or false)
    journal.set(binding, "call", constructors.__call or false)
    journal.set(binding, "hasConstructor", (binding.init or binding.call) ~= false)
end

---@param binding Binding
---@param list { name: string }[]
---@param isRelationship boolean
function bindings.setFields(binding, list, isRelationship)
    local names, order = {}, {}
    for position, field in ipairs(list) do
        names[field.name], order[position] = true, field.name
    end
    journal.set(binding, "fieldNames", names)
    journal.set(binding, "fieldOrder", order)
    journal.set(binding, "isRelationship", isRelationship)
end

local areWritesGuarded = false

---@param binding Binding
local function installWrite(binding)
    binding.metatable.__newindex = areWritesGuarded and binding.write or binding.fastWrite
end

---@param binding Binding
local function specialise(binding)
    local layout = schemas.describe(binding.tag)
    bindings.setFields(binding, layout.fields, layout.isRelationship)
    if binding.name ~= layout.name then
        bindings.byName[layout.name], bindings.byName[binding.name] = binding, false
    end
    binding.name = layout.name
    binding.pool = ffi.cast(storage.Pool, layout.pool)
    if storage.isCompiled then
        binding.metatable.__index, binding.fastWrite = accessors.generate(layout, binding)
        installWrite(binding)
    end
end

---Brings a binding in line with its schema. The C metamethods are always right, so it starts with
---them, which takes no memory. If there is none for faster ones, it keeps them.
---@param binding Binding
local function update(binding)
    binding.revision, binding.pendingSchema = schemas.revision(binding.tag), false
    binding.metatable.__index, binding.fastWrite = binding.read, binding.write
    installWrite(binding)
    clear(binding.fields)
    pcall(specialise, binding)
end

---The binding's pool, which it lacks only if memory ran out when its class was registered.
---@param binding Binding
---@return any
function bindings.poolOf(binding)
    if not binding.pool then
        specialise(binding)
    end
    return binding.pool
end

---Sends every write through C, which refuses it during a load or a migration, or ends that. The
---generated accessors are spared the check. It allocates nothing.
---@param isGuarded boolean
function bindings.guardWrites(isGuarded)
    areWritesGuarded = isGuarded
    for _, binding in pairs(bindings.byClass) do
        if binding then
            installWrite(binding)
        end
    end
end

---Runs after each registration, before any script code.
function bindings.refresh()
    local hasReplacement = false
    for _, binding in pairs(bindings.byClass) do
        if binding and binding.tag and binding.revision ~= schemas.revision(binding.tag) then
            hasReplacement = hasReplacement or binding.revision ~= false
            update(binding)
        end
    end
    -- Code compiled for the old accessors would stay, and reach the new by a detour.
    if hasReplacement then
        jit.flush()
    end
end

---The binding of a type that comes from C or from a file, made when a script first meets it.
---@param tag integer
---@return Binding
function bindings.bind(tag)
    local layout = schemas.describe(tag)
    local binding = bindings.create(layout.name, layout.isScripted)
    binding.tag, binding.pool = tag, ffi.cast(storage.Pool, layout.pool)
    update(binding)
    bindings.byClass[binding.class], bindings.byName[layout.name] = binding, binding
    bindings.byTag[tag] = binding
    return binding
end

---@param name string
---@param mayBeDormant boolean? also find a type that only a file has named
---@return Binding? binding
---@return boolean? isInternal there is such a type, but it is hidden from scripts
function bindings.find(name, mayBeDormant)
    local tag, isInternal = schemas.findType(name, mayBeDormant)
    if isInternal then
        return nil, true
    end
    local binding = bindings.byName[name]
    if binding then
        return binding
    end
    local registered = tag and (bindings.byTag[tag] or bindings.bind(tag)) --[[@as Binding?]]
    -- During a load that renames a type, core still knows it by the old name.
    return registered and registered.name == name and registered or nil
end

return bindings
