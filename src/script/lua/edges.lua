-- Looking at edges in code that compiles; src/script/edge_access.c is the other half.

local native = require("native.edges")
local proxies = require("proxies")
local storage = require("storage")

ffi.cdef([[
typedef struct {
    int32_t (*targetOf)(void *engine, const pool *edges, int32_t slot);
    int32_t (*find)(const pool *edges, int32_t owner, int32_t target);
} edge_calls;
]])

---@type any
local calls = ffi.cast("const edge_calls *", native.calls)
local engine, objectAt, targetOf = storage.engine, proxies.objectAt, calls.targetOf

local edges = {
    ---The slot of the edge between two live objects, given by index, or -1.
    find = calls.find,
    incoming = native.incoming,
    outgoing = native.outgoing,
}

---@param pool any
---@param slot integer of a live edge
---@return userdata? target nil while it is not loaded
function edges.target(pool, slot)
    local index = targetOf(engine, pool, slot)
    if index < 0 then
        return nil
    end
    return objectAt(index)
end

return edges
