-- `World.singleton`, in a form that compiles. src/script/singleton_access.c has all but the case of
-- one instance that is already there.

local bindings = require("bindings")
local native = require("native.singletons")
local proxies = require("proxies")
local storage = require("storage")

local band, byClass, isLoading, proxyAt = bit.band, bindings.byClass, storage.isLoading, proxies.at

local SLOT_MASK = 2 ^ storage.constants.SLOT_BITS - 1

---@param class any
---@return userdata
local function singleton(class)
    local binding = byClass[class]
    local pool = binding and not binding.isRelationship and not isLoading[0] and binding.pool
    if binding and pool and pool.rowCount == 1 and pool.links[0].owner >= 0 then
        local slot = band(pool.links[0].slotAndState, SLOT_MASK)
        return (proxyAt(binding.pinned, slot, pool.slots[slot].stamp))
    end
    return (native.get(class))
end

return storage.isCompiled and singleton or native.get
