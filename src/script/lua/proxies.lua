-- From a handle to its proxy, in code that compiles. src/script/proxy.h explains pins.
--
-- In this and all other code that scripts call in loops, a call to C is a tail call. A function
-- whose own trace goes on after such a call can never be inlined again.

local native = require("native.proxies")
local newTable = require("table.new")
local sandbox = require("sandbox")
local storage = require("storage")

local band, cast, rshift = bit.band, ffi.cast, bit.rshift
local Handle, objects = storage.Handle, storage.objects
local GENERATION_BITS, TAG_OBJECT = storage.constants.GENERATION_BITS, storage.constants.TAG_OBJECT
local LAST_GENERATION, WritableHandle = 2 ^ GENERATION_BITS - 1, ffi.typeof("int32_t *")

---What every tag's binding has.
---@class ProxySet
---@field metatable table
---@field cache table<number, userdata> weak, by handle
---@field pinned (userdata|false)[] by slot, from zero
---@field spares table<integer, any> blank proxies, since compiled code cannot make one
---@field spareCount integer

local proxies = {}

-- LuaJIT can lose the integer keys of a table that fails to grow, so this and `spares` never do.
---@type table<integer, Binding|ProxySet|false>
local byTag = newTable(TAG_OBJECT, 0)
proxies.byTag = byTag

---Its slot and its age, which unlike its stamp are the same in every engine.
---@param proxy userdata
---@return integer, integer
local function placeAmongKeys(proxy)
    local handle = cast(Handle, proxy)
    return handle[0], band(handle[1] - storage.constants.salt, LAST_GENERATION)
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
        spares = newTable(native.SPARE_BATCH, 0),
        spareCount = 0,
    }
end

proxies.objects = proxies.newSet("GameObject")
byTag[TAG_OBJECT] = proxies.objects

local function pinInC(slot, stamp)
    return (native.pin(slot, stamp))
end

-- A trace that came here would end at the call to C, and no caller could inline it ever after.
-- This way it is abandoned, and recorded again on a more usual path.
jit.off(pinInC)

---@param slot integer
---@param stamp integer
---@return userdata
local function pin(slot, stamp)
    local set = byTag[rshift(stamp, GENERATION_BITS)] --[[@as ProxySet]]
    local key = band(stamp, LAST_GENERATION) * 2 ^ 32 + slot + 0.5 -- as in proxy.c
    local proxy, spareCount = set.cache[key], set.spareCount
    if set.pinned[slot] == nil or not proxy and spareCount == 0 then
        return pinInC(slot, stamp)
    elseif not proxy then
        proxy, set.spareCount = set.spares[spareCount], spareCount - 1
        set.spares[spareCount] = false
        local handle = cast(WritableHandle, proxy)
        handle[0], handle[1], set.cache[key] = slot, stamp, proxy
    end
    set.pinned[slot] = proxy
    return proxy
end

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
    return pin(slot, stamp)
end
proxies.at = proxyAt

---The same for a proxy that is about to be read. Storing the slot that it holds already lets the
---compiler use that number in place of loading it, which shortens a long chain of loads.
---@param pinned (userdata|false)[]
---@param slot integer
---@param stamp integer
---@return userdata
local function proxyToRead(pinned, slot, stamp)
    local proxy = proxyAt(pinned, slot, stamp)
    cast(WritableHandle, proxy)[0] = slot
    return proxy
end
proxies.toRead = proxyToRead

local pinnedObjects = proxies.objects.pinned

---@param index integer of a live object
---@return userdata
function proxies.objectAt(index)
    return (proxyToRead(pinnedObjects, index, objects.records[index].stamp))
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
