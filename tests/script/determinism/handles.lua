-- Userdata of a declared type as table keys. Runs outside the sandbox, as the engine's code does.

local sandbox = require("sandbox")
local script = sandbox.newGlobals()

local places, t = {}, { [true] = "true", [script.vector.one] = "vector", [{}] = "table" }

local function orderOf(handle)
    return unpack(places[handle])
end

for _, typeName in ipairs({ "GameObject", "Component" }) do
    local metatable = {}
    sandbox.declareType(metatable, typeName, orderOf)
    for _, place in ipairs({ { 2, 1 }, { 10, 0 }, { 1, 9 }, { 2, 0 } }) do
        local handle = newproxy(false)
        debug.setmetatable(handle, metatable)
        places[handle] = place
        t[handle] = script.typeof(handle):sub(1, 1) .. table.concat(place, ".")
        assert(type(script.getmetatable(handle)) == "string")
    end
end

local visited = {}
for _, label in script.pairs(t) do
    visited[#visited + 1] = label
end
local order = table.concat(visited, " ")
assert(order == "true C1.9 C2.0 C2.1 C10.0 G1.9 G2.0 G2.1 G10.0 vector table", order)
