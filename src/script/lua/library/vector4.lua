-- Vector4: four floats with a vector's operators.

local lerp = require("library.math").library.lerp
local types = require("library.types")
local valueType = require("library.value_type")

local checkNumber, istype, sqrt = types.checkNumber, ffi.istype, math.sqrt

---@type any
local Vector4 = types.Vector4
local check = valueType.checker(Vector4, "Vector4")

local operators, methods = {}, {}

function operators.__add(a, b)
    if istype(Vector4, a) and istype(Vector4, b) then
        return (Vector4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w))
    end
    return valueType.otherOperands("add", a, b)
end

function operators.__sub(a, b)
    if istype(Vector4, a) and istype(Vector4, b) then
        return (Vector4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w))
    end
    return valueType.otherOperands("sub", a, b)
end

local function factors(operand)
    if istype(Vector4, operand) then
        return operand.x, operand.y, operand.z, operand.w
    end
    local number = valueType.scalar(operand)
    return number, number, number, number
end

function operators.__mul(a, b)
    local ax, ay, az, aw = factors(a)
    local bx, by, bz, bw = factors(b)
    if ax and bx then
        return (Vector4(ax * bx, ay * by, az * bz, aw * bw))
    end
    return valueType.otherOperands("mul", a, b)
end

function operators.__div(a, b)
    local ax, ay, az, aw = factors(a)
    local bx, by, bz, bw = factors(b)
    if ax and bx then
        return (Vector4(ax / bx, ay / by, az / bz, aw / bw))
    end
    return valueType.otherOperands("div", a, b)
end

function operators.__unm(a)
    return (Vector4(-a.x, -a.y, -a.z, -a.w))
end

function operators.__eq(a, b)
    local comparable = istype(Vector4, a) and istype(Vector4, b)
    return comparable and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

local function dot(a, b)
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
end

function methods.dot(a, b)
    check(a, 1, "dot")
    check(b, 2, "dot")
    return valueType.toFloat(dot(a, b))
end

function methods.magnitude(v)
    check(v, 1, "magnitude")
    return valueType.toFloat(sqrt(dot(v, v)))
end

function methods.normalize(v)
    check(v, 1, "normalize")
    local length = sqrt(dot(v, v))
    return (Vector4(v.x / length, v.y / length, v.z / length, v.w / length))
end

function methods.lerp(a, b, t)
    check(a, 1, "lerp")
    check(b, 2, "lerp")
    return (Vector4(lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t), lerp(a.w, b.w, t)))
end

valueType.define(Vector4, {
    name = "Vector4",
    components = { "x", "y", "z", "w" },
    operators = operators,
    methods = methods,
})

local library = { zero = Vector4(0, 0, 0, 0), one = Vector4(1, 1, 1, 1) }

function library.new(x, y, z, w)
    x, y = checkNumber(x, 1, "new"), checkNumber(y, 2, "new")
    return (Vector4(x, y, checkNumber(z, 3, "new"), checkNumber(w, 4, "new")))
end

return valueType.withMethods(library, methods)
