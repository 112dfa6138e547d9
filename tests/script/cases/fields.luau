-- Reading and writing every kind of field. Each check runs often enough to be compiled.

local HOT = 300
local ID = "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"

local defined = 0
local function holderOf(declaration)
    defined += 1
    local Holder = Component.define(`holder{defined}`, { before = 1, value = declaration, after = 2 })
    return GameObject.spawn("box", Holder):get(Holder)
end

-- Writes the good values in a hot loop, and in it each bad one, which must always fail alike and
-- change nothing. `bad` alternates values and parts of their messages.
local function check(declaration, good: { any }, bad: { any })
    local holder, messages = holderOf(declaration), {}
    local function write(value)
        holder.value = value
    end
    for turn = 1, HOT * 2 do
        local value = good[turn % #good + 1]
        write(value)
        expectEqual(holder.value, value)
        if turn == 1 or turn > HOT then
            for position = 1, #bad, 2 do
                local succeeded, problem = pcall(write, bad[position])
                assert(not succeeded, `{bad[position]} was accepted`)
                expectText(problem, `cannot write holder{defined}.value on "box"`, bad[position + 1])
                messages[position] = messages[position] or problem
                expectEqual(problem, messages[position])
                expectEqual(holder.value, value)
            end
        end
    end
    expectEqual(holder.before, 1)
    expectEqual(holder.after, 2)
end

test("booleans take nothing else", function()
    check(true, { false, true }, { 1, "got number", "true", "got string" })
end)

test("integers hold their whole range and nothing beyond it", function()
    for kind, bits in { i8 = 8, i16 = 16, i32 = 32, u8 = 8, u16 = 16, u32 = 32 } do
        local low = if kind:sub(1, 1) == "i" then -2 ^ (bits - 1) else 0
        local high = low + 2 ^ bits - 1
        check(Field[kind](0), { low, high, 0, 1 }, {
            low - 1, `{low - 1}`, high + 1, `{high + 1}`, 1.5, "fraction", 0 / 0, "finite",
            math.huge, "finite", "1", "got string", true, "got boolean",
        })
    end
end)

test("wide integers hold what a number holds exactly", function()
    check(Field.i64(0), { -2 ^ 53, 2 ^ 53, 2 ^ 53 - 1, -1 }, { 2 ^ 63, "i64", 0.5, "fraction" })
    check(Field.u64(0), { 0, 2 ^ 53, 2 ^ 40 + 1 }, { -1, "-1", 2 ^ 64, "u64" })
end)

test("what a script writes to a wide integer it can read back", function()
    for _, kind in { "i64", "u64" } do
        check(Field[kind](0), { 1, 2 ^ 53 + 2, 2 ^ 60, 2 ^ 63 - 1024 }, {})
    end
    check(Field.i64(0), { -2 ^ 63 }, {})
    check(Field.u64(0), { 2 ^ 63, 2 ^ 64 - 2048 }, {})
end)

test("floats must be finite", function()
    local bad = { 0 / 0, "finite", math.huge, "finite", -math.huge, "finite", "1", "got string" }
    check(0, { 0.1, -1e308, 5e-324, 3 }, bad)
    check(Field.f32(0), { 0.5, -2 ^ 127, 3 }, { 1e39, "f32", table.unpack(bad) })
end)

test("an f32 rounds alike however it is written", function()
    local holder = holderOf(Field.f32(0.1, { min = 0.1, max = 0.7 }))
    for _ = 1, HOT do
        holder.value = 0.1
        expectEqual(holder.value, 0.10000000149011612)
        holder.value = 0.7
        expectEqual(holder.value, 0.699999988079071)
        holder.value = holder.value
    end
end)

test("limits are inclusive", function()
    local limits = { min = -2, max = 100 }
    local bad = { -3, "below the minimum, -2", 101, "above the maximum, 100" }
    for _, kind in { "i8", "i32", "i64", "f32", "f64" } do
        check(Field[kind](0, limits), { -2, 100 }, bad)
    end
    check(Field.vec3(vector.zero, limits), { vector.create(-2, 100, 0) },
        { vector.create(0, 0, 101), "above the maximum" })
end)

test("vectors and colours must be finite and of the right type", function()
    local nan, v4, colour = 0 / 0, Vector4.new(1, 2, 3, 4), Color.new(1, 0.5, 0, 0.25)
    check(Field.vec2(), { vector.create(1, 2), vector.zero },
        { vector.create(1, 2, 3), "z", vector.create(nan, 0), "finite", v4, "got Vector4" })
    check(Field.vec3(), { vector.create(1, 2, 3), vector.create(3e38, 3e38, 3e38) },
        { vector.create(0, 0, math.huge), "finite", { x = 1, y = 2, z = 3 }, "got table", 1, "got number" })
    check(Field.vec4(), { v4 }, { Vector4.new(0, 0, 0, nan), "finite", colour, "got Color" })
    check(Field.color(), { colour }, { Color.new(nan, 0, 0), "finite", v4, "got Vector4" })
end)

test("a quaternion must not be zero", function()
    check(Field.quat(), { Quaternion.identity, Quaternion.new(0, 1, 0, 0) },
        { Quaternion.new(0, 0, 0, 0), "zero", vector.one, "got vector" })
end)

test("strings must be UTF-8", function()
    check(Field.string("bot"), { "", "naïve", string.rep("x", 1000) },
        { "\xff", "UTF-8", "a\0b", "zero", 5, "got number" })
end)

test("an enum takes the names of its members", function()
    check(Field.enum({ "calm", "angry" }, "angry"), { "calm", "angry" },
        { "angyr", "angry", 1, "got number", 0 / 0, "got number" })
end)

test("an id is text, and none is nil", function()
    check(Field.uuid(), { ID }, { "5b1f", "5b1f", 7, "got number" })
    local holder = holderOf(Field.uuid(ID))
    holder.value = nil
    expectEqual(holder.value, nil)
end)

test("references take live things of their own sort", function()
    local first, second = GameObject.spawn("first", Transform), GameObject.spawn("second", Shape)
    local gone = GameObject.spawn("gone", Transform)
    local goneTransform = gone:get(Transform)
    gone:destroy()
    check(GameObject, { first, second }, { first:get(Transform), "got Component", gone, "destroyed", {}, "got table" })
    check(Field.component(), { first:get(Transform), second:get(Shape) },
        { first, "got GameObject", goneTransform, "destroyed", Transform, "got" })
end)

test("a reference reads as nil once its target is gone, though the slot is reused", function()
    local object, component = holderOf(GameObject), holderOf(Field.component())
    for _ = 1, HOT do
        local target = GameObject.spawn("target", Transform)
        expectEqual(object.value, nil)
        expectEqual(component.value, nil)
        object.value, component.value = target, target:get(Transform)
        expectEqual(component.value.gameObject, object.value)
        target:destroy()
    end
end)

test("only references and ids take nil", function()
    for _, declaration in { 1, true, Field.string(""), Field.vec3(), Field.enum({ "a" }) } do
        local holder = holderOf(declaration)
        for _ = 1, HOT do
            expectError(function() holder.value = nil end, "got nil")
        end
    end
end)

test("an array is read and written in place, or replaced whole", function()
    local holder = holderOf(Field.i32({ 1, 2, 3 }, { max = 1000 }))
    for turn = 1, HOT do
        holder.value[2] = turn
        expectEqual(holder.value[2], turn)
    end
    holder.value = { 4, 5, 6 }
    expectError(function() holder.value = { 7, 8, 1001 } end, "element 3", "maximum")
    expectError(function() holder.value = { 7, 8 } end, "a list of 3")
    for _, position in { 0, 4, 1.5, "x" } do
        expectError(function() return holder.value[position] end, "from 1 to 3")
    end
    local seen = ""
    for position, value in holder.value do
        seen ..= `{position}={value} `
    end
    expectEqual(seen, "1=4 2=5 3=6 ")
    expectEqual(#holder.value, 3)
end)

test("a class with hundreds of fields reaches each", function()
    local fields = {}
    for number = 1, 300 do
        fields[`field{number}`] = number
    end
    local Wide = Component.define("wide", fields)
    local wide = GameObject.spawn("wide", Wide):get(Wide)
    for name, number in fields do
        wide[name] += 1000
        expectEqual(wide[name], number + 1000)
    end
end)

test("a field may have the name of a keyword or of something in generated code", function()
    local names = { "end", "nil", "self", "key", "value", "data", "pool", "__index" }
    local fields = {}
    for position, name in names do
        fields[name] = position
    end
    local Odd = Component.define('odd"]]\\$reads', fields)
    local odd = GameObject.spawn("odd", Odd):get(Odd)
    for position, name in names do
        odd[name] *= 2
        expectEqual(odd[name], position * 2)
    end
end)

test("a list for an array may end early where an element can be nil", function()
    local given = { object = GameObject.spawn("a"), uuid = ID, table = 7 }
    for kind, value in given do
        local holder = holderOf(Field[kind](nil, { count = 3 }))
        holder.value = { value, value, value }
        holder.value = { value, nil, nil }
        expectEqual(holder.value[1], value)
        expectEqual(holder.value[3], nil)
        expectError(function() holder.value = { value, value, value, value } end, "a list of 3")
        expectError(function() holder.value = { first = value } end, "a list of 3")
        expectEqual(holder.value[1], value)
    end
end)

test("migrate passes an array of references that ends in nil", function()
    local source = [[ Component.define("squad", { members = Field.object({ count = 3 }) }, { %s }) ]]
    expectLoad("squad", source:format(""))
    local squad = GameObject.spawn("a"):add(Component.find("squad"))
    squad.members[1] = squad.gameObject
    expectLoad("squad", source:format("version = 1, migrate = function(new, old) new.members[2] = old.members[1] end"))
    expectEqual(squad.members[2], squad.gameObject)
    expectEqual(squad.members[3], nil)
end)
