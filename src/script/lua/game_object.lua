-- `GameObject`, and the metatable of objects. What loops call most is here in a form that compiles;
-- src/script/object_access.c has everything, and the errors.

local bindings = require("bindings")
local edges = require("edges")
local native = require("native.objects")
local proxies = require("proxies")
local sandbox = require("sandbox")
local storage = require("storage")

local band, cast, rshift = bit.band, ffi.cast, bit.rshift
local rawMetatable, type = debug.getmetatable, type
local Handle, objects = storage.Handle, storage.objects
local byClass, proxyAt = bindings.byClass, proxies.at

local proxyToRead = proxies.toRead

local PAGE_SHIFT = storage.constants.OWNER_PAGE_SHIFT
local PAGE_MASK = 2 ^ PAGE_SHIFT - 1
local SLOT_MASK = 2 ^ storage.constants.SLOT_BITS - 1

local metatable = proxies.objects.metatable

local methods = {
    add = native.add,
    children = native.children,
    destroy = native.destroy,
    get = native.get,
    incoming = edges.incoming,
    isAlive = native.isAlive,
    outgoing = edges.outgoing,
    remove = native.remove,
    setActive = native.setActive,
    setParent = native.setParent,
}

local slowRead, write = native.metamethods(methods)
metatable.__index, metatable.__newindex = slowRead, write

function metatable.__tostring(object)
    return native.isAlive(object) and string.format('GameObject "%s"', object.name)
        or "GameObject (destroyed)"
end

---@param object any
---@return integer? index nil unless it is a live object
local function liveIndex(object)
    if type(object) == "userdata" and rawMetatable(object) == metatable then
        local handle = cast(Handle, object)
        local index = handle[0]
        if index < objects.count and objects.records[index].stamp == handle[1] then
            return index
        end
    end
    return nil
end

local function getEdge(object, class, target)
    local index, targetIndex, binding = liveIndex(object), liveIndex(target), byClass[class]
    local pool = binding and binding.isRelationship and binding.pool
    if not index or not targetIndex or not binding or not pool then
        return native.get(object, class, target)
    end
    local slot = edges.find(pool, index, targetIndex)
    if slot < 0 then
        return nil
    end
    return proxyAt(binding.pinned, slot, pool.slots[slot].stamp)
end

local function get(object, class, target)
    if target ~= nil then
        return getEdge(object, class, target)
    end
    local index, binding = liveIndex(object), byClass[class]
    local pool = binding and binding.pool
    if not index or not binding or not pool then
        return native.get(object, class)
    end
    local page = rshift(index, PAGE_SHIFT)
    if page < pool.ownerPageCount and pool.ownerPages[page] ~= nil then
        local row = pool.ownerPages[page][band(index, PAGE_MASK)]
        if row >= 0 then
            local slot = band(pool.links[row].slotAndState, SLOT_MASK)
            return (proxyToRead(binding.pinned, slot, pool.slots[slot].stamp))
        end
    end
    return nil
end

local function isAlive(object)
    return liveIndex(object) ~= nil or rawMetatable(object) ~= metatable and native.isAlive(object)
end

local function read(object, key)
    if key == "get" then
        return get
    end
    local method = methods[key]
    if method then
        return method
    end
    return slowRead(object, key)
end

if storage.isCompiled then
    methods.get, methods.isAlive, metatable.__index = get, isAlive, read
end

return {
    library = sandbox.readOnly({ spawn = native.spawn, find = native.find }, "GameObject"),
    methods = methods,
}
