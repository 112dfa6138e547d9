-- Cases for function_test.c. tests/support/function_fixture.h lists the functions.

local HOT = 200 -- turns after which a loop is compiled
local ID = "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"

local function forBoth(check)
    for _, functions in { Leaf, Plain } do
        for _ = 1, HOT do
            check(functions)
        end
    end
end

test("a value of every kind goes in and comes back", function()
    local object = GameObject.spawn("o", Transform)
    local samples = {
        bool = false, i8 = -128, i16 = -300, i32 = -70000, i64 = -2 ^ 53, u8 = 255, u16 = 65535,
        u32 = 2 ^ 32 - 1, u64 = 2 ^ 60, f32 = 0.5, f64 = 0.1, string = "héllo", enum = "angry",
        vec2 = vector.create(1, 2, 0), vec3 = vector.create(1, 2, 3), vec4 = Vector4.new(1, 2, 3, 4),
        quat = Quaternion.identity, color = Color.new(1, 0.5, 0, 1), uuid = ID,
        object = object, component = object:get(Transform),
    }
    for kind, value in samples do
        forBoth(function(functions)
            expectEqual(functions[kind](value), value)
        end)
    end
    expectEqual(Leaf.any({ gold = { 7 } }).gold[1], 7)
end)

test("an argument that is left out takes its default, or is none", function()
    forBoth(function(functions)
        expectEqual(functions.scale(3), 6)
        expectEqual(functions.scale(3, nil, nil), 6)
        expectEqual(functions.scale(3, 3), 9)
        expectEqual(functions.string(), "unsaid")
        expectEqual(functions.string(""), "")
        expectEqual(functions.uuid(), nil)
        expectEqual(functions.object(nil), nil)
        expectEqual(functions.component(), nil)
        expectEqual(select("#", functions.sound()), 0)
    end)
end)

test("a number is rounded as its field would round it", function()
    local single = vector.create(0.1, 0, 0).x
    forBoth(function(functions)
        expectEqual(functions.f32(0.1), single)
        expectEqual(functions.toF32(0.1), single)
        expectEqual(functions.toI8(-5), -5)
    end)
end)

test("a bad argument or result is an error that names it", function()
    local object, dead = GameObject.spawn("o", Transform), GameObject.spawn("dead")
    dead:destroy()
    local cases = {
        { "scale", { nil }, "scale: argument 1 (value): it is missing" },
        { "scale", { "1" }, "argument 1 (value): expected a number, got string" },
        { "scale", { 0 / 0 }, "NaN is not a finite number" },
        { "scale", { 1, 0.5 }, "argument 2 (factor): 0.5 is below the minimum, 1" },
        { "scale", { 1, 2, 3 }, "too many arguments; it takes 2" },
        { "scale", { 600 }, "the host's result 1 (product): 1200 is above the maximum, 1000" },
        { "toI8", { 1.5 }, "result 1 (small): 1.5 has a fraction" },
        { "toI8", { 128 }, "result 1 (small): 128 is out of range" },
        { "u8", { 256 }, "out of range" },
        { "i32", { 1.5 }, "has a fraction" },
        { "bool", { 1 }, "got number" },
        { "string", { "\xff" }, "not valid UTF-8" },
        { "string", { 1 }, "got number" },
        { "enum", { "sad" }, '"sad" is not one of "calm", "angry"' },
        { "uuid", { "boom.wav" }, "is not an id" },
        { "vec2", { vector.create(1, 2, 3) }, "z must be 0" },
        { "vec3", { Quaternion.identity }, "expected a vector, got Quaternion" },
        { "object", { dead }, "has been destroyed" },
        { "object", { object:get(Transform) }, "expected an object" },
        { "component", { object }, "expected a component" },
        { "object", { buffer.create(8) }, "got buffer" },
        { "fail", {}, "fail: no device" },
    }
    for _, case in cases do
        forBoth(function(functions)
            expectError(function()
                functions[case[1]](case[2][1], case[2][2], case[2][3])
            end, case[3])
        end)
    end
    expectEqual(Host.logs(), "")
end)

test("an error is at the caller's line", function()
    expectLoad("a.luau", "return function(call, x)\n\n return call(x) end")
    local relay = require("./a")
    forBoth(function(functions)
        expectError(function() relay(functions.fail) end, "a.luau:3: ")
        expectError(function() relay(functions.scale, true) end, "a.luau:3: ")
        expectError(function() relay(functions.scale, 600) end, "a.luau:3: ")
    end)
end)

test("a plain function may re-enter the engine, also from a coroutine", function()
    local Nested = Component.define("nested", { product = 0 })
    function Nested:Awake()
        self.product = Leaf.scale(4)
    end
    for _ = 1, HOT do
        expectEqual(Plain.spawn("nested"):get(Nested).product, 8)
    end
    expectEqual(coroutine.wrap(function() return Plain.spawn("nested") end)():get(Nested).product, 8)
end)

test("a leaf that breaks its promise is refused", function()
    local Nested = Component.define("nested", {})
    function Nested:Awake() end
    for _ = 1, HOT do
        expectError(function() Leaf.spawn("nested") end, 'inside "Leaf.spawn", which promised')
    end
    expectEqual(GameObject.find("made"), nil)
    expectEqual(Plain.spawn("nested").name, "made")
end)

test("a script's top level may only call a leaf without side effects", function()
    expectLoad("a.luau", "assert(Leaf.scale(2) == 4)")
    expectLoadError("b.luau", "Leaf.sound()", "b.luau:1: ", "top level may not call Leaf.sound")
    expectLoadError("c.luau", "Plain.scale(2)", "top level may not call Plain.scale")
end)

test("a table of functions is read-only", function()
    expectError(function() Leaf.scale = nil end, "readonly table (Leaf)")
end)
