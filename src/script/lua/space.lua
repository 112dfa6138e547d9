-- What `World` knows of space. The usual call of `near` is here in a form that compiles;
-- src/script/space_access.c has everything, and the errors.

local Vector = require("values").Vector
local byClass = require("bindings").byClass
local charge = require("budget").charge
local native = require("native.space")
local newTable = require("table.new")
local proxies = require("proxies")
local storage = require("storage")

ffi.cdef([[
typedef struct { double distanceSquared; int32_t object, stamp; } space_hit;
typedef struct { space_hit *items; } space_hits;
typedef struct {
    int32_t (*search)(void *engine, float x, float y, float z, double radius, uint32_t tag);
} space_calls;
]])

---@type any
local calls = ffi.cast("const space_calls *", native.calls)
---@type any
local hits = ffi.cast("space_hits *", native.hits)
local engine, isLoading, istype, type = storage.engine, storage.isLoading, ffi.istype, type
local pinnedObjects, proxyAt = proxies.objects.pinned, proxies.at
local STEPS_TO_SEARCH = native.STEPS_TO_SEARCH

local PLAIN_FUNCTIONS = {
    "nearest", "overlapBox", "overlapCircle", "overlapping", "overlaps", "teleport",
}

---@return userdata[]
local function near(position, radius, class, surplus)
    local binding = byClass[class]
    local tag = class == nil and 0 or binding and binding.tag
    local isUsual = tag and istype(Vector, position) and type(radius) == "number" and surplus == nil
    local count = isUsual and not isLoading[0]
        and calls.search(engine, position.x, position.y, position.z, radius, tag)
    if not count or count < 0 then
        return (native.near(position, radius, class, surplus))
    end
    charge(STEPS_TO_SEARCH + count)
    local found = newTable(count, 0)
    for index = 1, count do
        local hit = hits.items[index - 1]
        found[index] = proxyAt(pinnedObjects, hit.object, hit.stamp)
    end
    return found
end

---Adds them to `World`.
---@param library table
return function(library)
    library.near = storage.isCompiled and near or native.near
    for _, name in ipairs(PLAIN_FUNCTIONS) do
        library[name] = native[name]
    end
end
