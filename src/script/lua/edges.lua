-- Looking at edges in code that compiles; src/script/edge_access.c is the other half.

local native = require("native.edges")
local proxies = require("proxies")
local storage = require("storage")

ffi.cdef([[
typedef struct {
    int32_t (*find)(const pool *edges, int32_t owner, int32_t target);
} edge_calls;
]])

---@type any
local calls = ffi.cast("const edge_calls *", native.calls)
local objectAt, objects, rshift = proxies.objectAt, storage.objects, bit.rshift
local GENERATION_BITS, TAG_OBJECT = storage.constants.GENERATION_BITS, storage.constants.TAG_OBJECT

local edges = {
    ---The slot of the edge between two live objects, given by index, or -1.
    find = calls.find,
    incoming = native.incoming,
    outgoing = native.outgoing,
}

---It makes no call to C, since a vector that lives across one has to be allocated.
---@param pool any
---@param slot integer of a live edge
---@return userdata? target nil while it is not loaded
function edges.target(pool, slot)
    local index = pool.edges[slot].target.object
    if rshift(objects.records[index].stamp, GENERATION_BITS) ~= TAG_OBJECT then
        return nil
    end
    return (objectAt(index))
end

return edges
