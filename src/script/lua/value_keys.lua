-- Makes equal vectors one table key, as they are in Luau; Vector4, Quaternion and Color too.
--
-- To LuaJIT each such value is a key of its own. So a key that might be one is swapped for the one
-- copy that stands for all that equal it. A copy lives while some table has it as a key.

local types = require("library.types")

local bytesOf, type, typeof = ffi.string, type, types.typeof

local CONSTRUCTORS = {
    vector = types.Vector,
    Vector4 = types.Vector4,
    Quaternion = types.Quaternion,
    Color = types.Color,
}

local components = ffi.new("float[4]")
local COMPONENTS_SIZE = ffi.sizeof(components)

---@type table<string, table<string, ffi.cdata*>>
local copies = {}
for name in pairs(CONSTRUCTORS) do
    copies[name] = setmetatable({}, { __mode = "v" })
end

---@param value any
---@return any
local function soleCopy(value)
    local name = typeof(value)
    local known = copies[name]
    if not known then
        return value
    end
    local a, b, c, d
    if name == "Color" then
        a, b, c, d = value.r, value.g, value.b, value.a
    else
        a, b, c, d = value.x, value.y, value.z, name == "vector" and 0 or value.w
    end
    if a ~= a or b ~= b or c ~= c or d ~= d then
        return 0 / 0 -- equal to nothing: no table holds it, and storing it is an error
    end
    a, b, c, d = a + 0, b + 0, c + 0, d + 0 -- which turns -0 into 0
    components[0], components[1], components[2], components[3] = a, b, c, d
    local bytes = bytesOf(components, COMPONENTS_SIZE)
    local copy = known[bytes]
    if not copy then
        copy = name == "vector" and types.Vector(a, b, c) or CONSTRUCTORS[name](a, b, c, d)
        known[bytes] = copy
    end
    return copy
end

---What to index a table with. Compiled code knows each value's type, so other keys cost nothing.
---@param value any
---@return any
local function key(value)
    if type(value) == "cdata" then
        return soleCopy(value)
    elseif value ~= value then
        return 0 / 0 -- leaves compiled code, which in Debian 12's LuaJIT would store this key
    end
    return value
end

return { key = key }
