-- newproxy. A script gets a stand-in for the proxy's metatable, and the real one forwards to it.
-- Otherwise it could set `__gc`, which Luau lacks, and run code outside of any callback.

local frozen = require("library.frozen")
local raise = require("native.errors").raise
local types = require("library.types")

local metamethod = types.metamethod

local forwarders = {}

function forwarders.__index(proxy, key)
    local index = metamethod(proxy, "__index") or raise("attempt to index a userdata value")
    if type(index) == "function" then
        return (index(proxy, key))
    end
    return index[key]
end

function forwarders.__newindex(proxy, key, value)
    local index = metamethod(proxy, "__newindex") or raise("attempt to index a userdata value")
    if type(index) == "function" then
        index(proxy, key, value)
    else
        index[key] = value
    end
end

function forwarders.__call(proxy, ...)
    local call = metamethod(proxy, "__call") or raise("attempt to call a userdata value")
    return call(proxy, ...)
end

function forwarders.__eq(a, b)
    local equal = metamethod(a, "__eq")
    return equal and equal == metamethod(b, "__eq") and equal(a, b)
end

for event in string.gmatch("add sub mul div mod pow unm concat lt le", "%a+") do
    local name = "__" .. event
    forwarders[name] = function(a, b)
        local method = metamethod(a, name) or metamethod(b, name)
        if not method then
            raise("attempt to use a userdata value that has no " .. name)
        end
        return (method(a, b))
    end
end

---@param withMetatable boolean?
---@return userdata
return function(withMetatable)
    if withMetatable ~= nil then
        types.check(withMetatable, 1, "newproxy", "boolean")
    end
    local proxy = newproxy(false)
    if withMetatable then
        local real = { [frozen.ORIGINAL] = {} }
        for name, forwarder in pairs(forwarders) do
            real[name] = forwarder
        end
        debug.setmetatable(proxy, real)
    end
    return proxy
end
