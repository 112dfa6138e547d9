local v = vector.create
local X, Y, Z, QUARTER = v(1, 0, 0), v(0, 1, 0), v(0, 0, 1), math.pi / 2

local function near(actual, expected)
    if vector.magnitude(actual - expected) > 1e-5 then
        equal(actual, expected)
    end
end

test("vectors have Luau's operators, in single precision", function()
    local a = v(1, 2, 3)
    equal(a + a - vector.one, v(1, 3, 5))
    equal(2 * a * a / 4, v(0.5, 2, 4.5))
    equal(6 / -a, v(-6, -3, -2))
    equal(a // 2, v(0, 1, 1))
    equal(a.X + a.y + a["Z"], 6)
    equal(tostring(v(0.1, -1)), "0.10000000149011612, -1, 0")
    equal((v(3, 0, 0) * 0.3).x, v(3 * v(0.3, 0, 0).x, 0, 0).x)
    assert(a ~= nil and a ~= 1 and a ~= "a" and a ~= {} and a ~= Vector4.new(1, 2, 3, 0))
    local invalid = v(0 / 0, 0, 0)
    assert(invalid ~= v(0 / 0, 0, 0))
end)

test("the vector library", function()
    equal(vector.magnitude(v(2, 3, 6)), 7)
    equal(vector.normalize(v(0, 3, 4)), v(0, 0.6, 0.8))
    equal(vector.dot(v(1, 2, 3), v(4, 5, 6)), 32)
    equal(vector.cross(X, Y), Z)
    equal(vector.angle(X, Y, -Z), -QUARTER)
    local mixed = v(-1.5, 0, 2.5)
    equal(vector.floor(mixed) + vector.ceil(mixed), v(-3, 0, 5))
    equal(vector.abs(mixed) * vector.sign(mixed), mixed)
    equal(vector.clamp(mixed, -vector.one, vector.one), v(-1, 0, 1))
    equal(vector.max(X, Y, Z) + vector.min(X, -Y), v(1, 0, 1))
    equal(vector.lerp(X, Y, 0.25), v(0.75, 0.25, 0))
end)

test("Vector4", function()
    local a = Vector4.new(1, 2, 2, 4)
    equal(tostring(-(a + a * 2 - Vector4.one) / 2), "-1, -2.5, -2.5, -5.5")
    equal(a:magnitude() + Vector4.dot(a, a), 30)
    equal(a:normalize(), a / 5)
    equal(Vector4.zero:lerp(a, 0.5), a / 2)
end)

test("quaternions rotate by the right-hand rule, the right factor first", function()
    local yaw, pitch = Quaternion.fromAxisAngle(Y * 5, QUARTER), Quaternion.fromAxisAngle(X, QUARTER)
    near(yaw * Z, X)
    near((yaw * pitch) * Y, X)
    near(yaw:inverse() * X, Z)
    near(Quaternion.new(0, 3, 0, 3) * Z, X)
    equal(Quaternion.new(0, 0, 0, 2):normalize(), Quaternion.identity)
    local about = Quaternion.fromAxisAngle
    near(Quaternion.fromEuler(0.3, 0.5, 0.7) * v(1, 2, 3), about(Y, 0.5) * about(X, 0.3) * about(Z, 0.7) * v(1, 2, 3))
    fails("no rotation", Quaternion.normalize, Quaternion.new(0, 0, 0, 0))
    fails("no length", about, vector.zero, 1)
end)

test("slerp turns evenly, the short way round", function()
    local far = Quaternion.fromAxisAngle(Y, 2 * math.pi - 1)
    near(Quaternion.identity:slerp(far, 0.25) * Z, Quaternion.fromAxisAngle(Y, -0.25) * Z)
    near(Quaternion.slerp(far, far, 0.5) * Z, far * Z)
end)

test("colors", function()
    equal(tostring(Color.new(1, 0.5, 0)), "1, 0.5, 0, 1")
    equal(Color.fromHex("#FF0033"), Color.new(1, 0, 0.2))
    equal(Color.fromHex("f030"), Color.new(1, 0, 0.2, 0))
    equal(Color.fromHex("00000033").A, Color.new(0, 0, 0, 0.2).a)
    equal(Color.new(0, 0, 0, 0):lerp(Color.new(1, 2, 1), 0.5), Color.new(0.5, 1, 0.5, 0.5))
    fails("#RRGGBB", Color.fromHex, "#12345")
end)

test("misusing a value is a clear error, and reaches nothing", function()
    for _, value in { v(1, 2, 3), Vector4.one, Quaternion.identity, Color.new(1, 1, 1) } do
        local name, before = typeof(value), tostring(value)
        for _, key in { 0, 1, -1, 2 ^ 40, "length", "__index", true, X } do
            fails("attempt to index " .. name, function() return value[key] end)
            fails("cannot be changed", function() value[key] = 1 end)
        end
        fails("cannot be changed", function() value[if name == "Color" then "r" else "x"] = 5 end)
        fails(`(add) on {name} and number`, function() return value + 1 end)
        fails(`(sub) on nil and {name}`, function() return nil - value end)
        fails("attempt to compare " .. name, function() return value < value end)
        fails("attempt to call a " .. name, value)
        fails("length of a " .. name, function() return #value end)
        fails("iterate over a " .. name, function() for _ in value do end end)
        fails("use tostring", function() return "at " .. value end)
        fails("number expected, got a vector", math.abs, value)
        equal(type(getmetatable(value)), "string")
        equal(tostring(value), before)
    end
    fails("bad argument #2 to 'dot' (vector expected, got table)", vector.dot, X, { x = 1, y = 1, z = 1 })
    fails("bad argument #1 to 'create' (number expected, got vector)", v, X, 1, 1)
end)

test("a compiled read by a key that varies still finds the components", function()
    local function read(value, key) return value[key] end
    for _ = 1, 300 do
        equal(read(vector.create(1, 2, 3), "X"), 1)
        equal(read(Color.new(1, 2, 3), "lerp"), Color.lerp)
    end
    equal(read(vector.create(1, 2, 3), "y"), 2)
    equal(read(Color.new(1, 2, 3), "b"), 3)
end)
