-- From a handle to its proxy, in code that compiles. src/script/proxy.h explains pins.

local native = require("native.proxies")
local sandbox = require("sandbox")
local storage = require("storage")

local cast, pin, rshift = ffi.cast, native.pin, bit.rshift
local Handle, objects = storage.Handle, storage.objects
local GENERATION_BITS, TAG_OBJECT = storage.constants.GENERATION_BITS, storage.constants.TAG_OBJECT

---What every tag's binding has.
---@class ProxySet
---@field metatable table
---@field cache table<number, userdata> weak, by handle
---@field pinned (userdata|false)[] by slot, from zero
---@field misses integer

local proxies = {}

---@type table<integer, Binding|ProxySet|false>
local byTag = {}
proxies.byTag = byTag

---@param proxy userdata
---@return integer, integer
local function placeAmongKeys(proxy)
    local handle = cast(Handle, proxy)
    return handle[0], handle[1]
end

---@param typeName string
---@return ProxySet
function proxies.newSet(typeName)
    local metatable = { [native.MARK] = true }
    sandbox.declareType(metatable, typeName, placeAmongKeys)
    return {
        metatable = metatable,
        cache = setmetatable({}, { __mode = "v" }),
        pinned = {},
        misses = 0,
    }
end

proxies.objects = proxies.newSet("GameObject")
byTag[TAG_OBJECT] = proxies.objects

---The handle has to be alive.
---@param pinned (userdata|false)[]
---@param slot integer
---@param stamp integer
---@return userdata
local function proxyAt(pinned, slot, stamp)
    local proxy = pinned[slot]
    if proxy and cast(Handle, proxy)[1] == stamp then
        return proxy
    end
    return (pin(slot, stamp))
end
proxies.at = proxyAt

local pinnedObjects = proxies.objects.pinned

---@param index integer of a live object
---@return userdata
function proxies.objectAt(index)
    return (proxyAt(pinnedObjects, index, objects.records[index].stamp))
end

---What a stored reference to an object reads as.
---@param index integer
---@param stamp integer
---@return userdata?
function proxies.objectFor(index, stamp)
    if stamp ~= 0 and index < objects.count and objects.records[index].stamp == stamp then
        return (proxyAt(pinnedObjects, index, stamp))
    end
    return nil
end

---What a stored reference to a component reads as, or false if C has to say.
---@param slot integer
---@param stamp integer
---@return userdata|false|nil
function proxies.componentFor(slot, stamp)
    if stamp == 0 then
        return nil
    end
    local binding = byTag[rshift(stamp, GENERATION_BITS)]
    local pool = binding and binding.pool
    if not binding or not pool then
        return false
    elseif slot < pool.slotCount and pool.slots[slot].stamp == stamp then
        return (proxyAt(binding.pinned, slot, stamp))
    end
    return nil
end

return proxies
