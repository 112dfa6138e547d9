-- Quaternion: a rotation. Angles are in radians, and turn by the right-hand rule.

local types = require("library.types")
local valueType = require("library.value_type")

local cos, istype, sin, sqrt = math.cos, ffi.istype, math.sin, math.sqrt
local checkNumber = types.checkNumber

---@type any, any
local Quaternion, Vector = types.Quaternion, types.Vector
local check = valueType.checker(Quaternion, "Quaternion")
local checkVector = valueType.checker(Vector, "vector")

-- Between rotations this close, the sine that slerp divides by is too small to trust.
local NEARLY_PARALLEL = 0.9999

local operators, methods = {}, {}

local function dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
end

local function squaredLength(q, position, functionName)
    check(q, position, functionName)
    local squared = dot(q, q)
    if squared == 0 then
        types.badArgument(position, functionName, "a Quaternion of four zeros is no rotation")
    end
    return squared
end

local function product(a, b)
    local x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y
    local y = a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x
    local z = a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w
    return (Quaternion(x, y, z, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z))
end

-- Dividing by the squared length keeps the vector's length, even if `q` has drifted from one.
local function rotate(q, v)
    local scale = 2 / squaredLength(q, 1, "*")
    local tx = scale * (q.y * v.z - q.z * v.y)
    local ty = scale * (q.z * v.x - q.x * v.z)
    local tz = scale * (q.x * v.y - q.y * v.x)
    local x = v.x + q.w * tx + q.y * tz - q.z * ty
    local y = v.y + q.w * ty + q.z * tx - q.x * tz
    return (Vector(x, y, v.z + q.w * tz + q.x * ty - q.y * tx))
end

function operators.__mul(a, b)
    if istype(Quaternion, a) then
        if istype(Vector, b) then
            return rotate(a, b)
        elseif istype(Quaternion, b) then
            return product(a, b)
        end
    end
    return valueType.otherOperands("mul", a, b)
end

function operators.__eq(a, b)
    local comparable = istype(Quaternion, a) and istype(Quaternion, b)
    return comparable and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

function methods.inverse(q)
    local squared = squaredLength(q, 1, "inverse")
    return (Quaternion(0 - q.x / squared, 0 - q.y / squared, 0 - q.z / squared, q.w / squared))
end

function methods.normalize(q)
    local length = sqrt(squaredLength(q, 1, "normalize"))
    return (Quaternion(q.x / length, q.y / length, q.z / length, q.w / length))
end

---Turns from `a` to `b` at an even speed, the shorter way round.
function methods.slerp(a, b, t)
    local aLength, bLength = sqrt(squaredLength(a, 1, "slerp")), sqrt(squaredLength(b, 2, "slerp"))
    t = checkNumber(t, 3, "slerp")
    local cosine = dot(a, b) / (aLength * bLength)
    if cosine < 0 then
        cosine, bLength = -cosine, -bLength
    end
    local aShare, bShare = 1 - t, t
    if cosine < NEARLY_PARALLEL then
        local angle = math.acos(cosine)
        aShare, bShare = sin(aShare * angle), sin(bShare * angle)
    end
    aShare, bShare = aShare / aLength, bShare / bLength
    local x, y = a.x * aShare + b.x * bShare, a.y * aShare + b.y * bShare
    local z, w = a.z * aShare + b.z * bShare, a.w * aShare + b.w * bShare
    local length = sqrt(x * x + y * y + z * z + w * w)
    return (Quaternion(x / length, y / length, z / length, w / length))
end

valueType.define(Quaternion, {
    name = "Quaternion",
    components = { "x", "y", "z", "w" },
    operators = operators,
    methods = methods,
})

local library = { identity = Quaternion(0, 0, 0, 1) }

function library.new(x, y, z, w)
    x, y = checkNumber(x, 1, "new"), checkNumber(y, 2, "new")
    return (Quaternion(x, y, checkNumber(z, 3, "new"), checkNumber(w, 4, "new")))
end

function library.fromAxisAngle(axis, angle)
    checkVector(axis, 1, "fromAxisAngle")
    local half = checkNumber(angle, 2, "fromAxisAngle") / 2
    local length = sqrt(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z)
    if length == 0 then
        types.badArgument(1, "fromAxisAngle", "the axis has no length")
    end
    local scale = sin(half) / length
    return (Quaternion(axis.x * scale, axis.y * scale, axis.z * scale, cos(half)))
end

---Rolls about z, then pitches about x, then yaws about y; the axes are the world's.
function library.fromEuler(x, y, z)
    x, y = checkNumber(x, 1, "fromEuler") / 2, checkNumber(y, 2, "fromEuler") / 2
    z = checkNumber(z, 3, "fromEuler") / 2
    local sx, cx, sy, cy, sz, cz = sin(x), cos(x), sin(y), cos(y), sin(z), cos(z)
    local qx, qy = cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz
    return (Quaternion(qx, qy, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz))
end

return valueType.withMethods(library, methods)
