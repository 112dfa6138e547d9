-- Luau's vector type and library.

local fold = require("library.fold")
local mathModule = require("library.math")
local types = require("library.types")
local valueType = require("library.value_type")

local scalarMath = mathModule.library
local abs, ceil, floor, istype, sqrt = math.abs, scalarMath.ceil, math.floor, ffi.istype, math.sqrt
local checkNumber, scalar, toFloat = types.checkNumber, valueType.scalar, valueType.toFloat

---@type any
local Vector = types.Vector
local check = valueType.checker(Vector, "vector")

local operators = {}

function operators.__add(a, b)
    if istype(Vector, a) and istype(Vector, b) then
        return (Vector(a.x + b.x, a.y + b.y, a.z + b.z))
    end
    return valueType.otherOperands("add", a, b)
end

function operators.__sub(a, b)
    if istype(Vector, a) and istype(Vector, b) then
        return (Vector(a.x - b.x, a.y - b.y, a.z - b.z))
    end
    return valueType.otherOperands("sub", a, b)
end

---The three factors that an operand of * or / stands for, or nil.
local function factors(operand)
    if istype(Vector, operand) then
        return operand.x, operand.y, operand.z
    end
    local number = scalar(operand)
    return number, number, number
end

function operators.__mul(a, b)
    local ax, ay, az = factors(a)
    local bx, by, bz = factors(b)
    if ax and bx then
        return (Vector(ax * bx, ay * by, az * bz))
    end
    return valueType.otherOperands("mul", a, b)
end

function operators.__div(a, b)
    local ax, ay, az = factors(a)
    local bx, by, bz = factors(b)
    if ax and bx then
        return (Vector(ax / bx, ay / by, az / bz))
    end
    return valueType.otherOperands("div", a, b)
end

function operators.__unm(a)
    return (Vector(-a.x, -a.y, -a.z))
end

function operators.__eq(a, b)
    return istype(Vector, a) and istype(Vector, b) and a.x == b.x and a.y == b.y and a.z == b.z
end

valueType.define(Vector, {
    name = "vector",
    components = { "x", "y", "z" },
    operators = operators,
    methods = {},
})

local library = { zero = Vector(0, 0, 0), one = Vector(1, 1, 1) }

function library.create(x, y, z)
    x, y = checkNumber(x, 1, "create"), checkNumber(y, 2, "create")
    return (Vector(x, y, z == nil and 0 or checkNumber(z, 3, "create")))
end

local function dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z
end

local function cross(a, b)
    return a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x
end

function library.magnitude(v)
    check(v, 1, "magnitude")
    return toFloat(sqrt(dot(v, v)))
end

function library.normalize(v)
    check(v, 1, "normalize")
    local length = sqrt(dot(v, v))
    return (Vector(v.x / length, v.y / length, v.z / length))
end

function library.dot(a, b)
    check(a, 1, "dot")
    check(b, 2, "dot")
    return toFloat(dot(a, b))
end

function library.cross(a, b)
    check(a, 1, "cross")
    check(b, 2, "cross")
    return (Vector(cross(a, b)))
end

function library.angle(a, b, axis)
    check(a, 1, "angle")
    check(b, 2, "angle")
    local x, y, z = cross(a, b)
    local angle = math.atan2(sqrt(x * x + y * y + z * z), dot(a, b))
    if type(axis) == "nil" then
        return angle
    end
    check(axis, 3, "angle")
    return x * axis.x + y * axis.y + z * axis.z < 0 and -angle or angle
end

function library.floor(v)
    check(v, 1, "floor")
    return (Vector(floor(v.x), floor(v.y), floor(v.z)))
end

function library.ceil(v)
    check(v, 1, "ceil")
    return (Vector(ceil(v.x), ceil(v.y), ceil(v.z)))
end

function library.abs(v)
    check(v, 1, "abs")
    return (Vector(abs(v.x), abs(v.y), abs(v.z)))
end

function library.sign(v)
    check(v, 1, "sign")
    local sign = scalarMath.sign
    return (Vector(sign(v.x), sign(v.y), sign(v.z)))
end

function library.clamp(v, low, high)
    check(v, 1, "clamp")
    check(low, 2, "clamp")
    check(high, 3, "clamp")
    local clamp = scalarMath.clamp
    return (Vector(clamp(v.x, low.x, high.x), clamp(v.y, low.y, high.y), clamp(v.z, low.z, high.z)))
end

function library.lerp(a, b, t)
    check(a, 1, "lerp")
    check(b, 2, "lerp")
    local lerp = scalarMath.lerp
    return (Vector(lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t)))
end

local function larger(a, b)
    local choose = mathModule.larger
    return (Vector(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z)))
end

local function smaller(a, b)
    local choose = mathModule.smaller
    return (Vector(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z)))
end

function library.max(...)
    return fold(larger, check, "max", ...)
end

function library.min(...)
    return fold(smaller, check, "min", ...)
end

return library
