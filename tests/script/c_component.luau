-- Using the components that c_component_test.c registers.

local HOT = 300

local Part, Range = Component.find("part"), Component.find("range")
local part = GameObject.find("motor"):get(Part)

test("a struct is scriptable with no binding code", function()
    for _ = 1, HOT do
        part.power += 1
        expectError(function() part.power = -1 end, "minimum")
    end
    expectEqual(part.power, HOT + 2)
    expectEqual(GameObject.spawn("spare"):add(Part).gears[3], 3)
    expectError(function() return part.unreflected end, "unknown field")
end)

test("a read-only field from C is closed to scripts", function()
    for _ = 1, HOT do
        expectError(function() part.serial = 1 end, "part.serial", "read-only")
        expectError(function() part.gears[1] = 9 end, "read-only")
        expectError(function() part.gears = { 7, 8, 9 } end, "read-only")
        expectEqual(part.serial + part.gears[1], 78)
    end
end)

test("a script may write its own read-only field", function()
    local Score = Component.define("score", { points = Field.i32(0, { readonly = true }) })
    local score = GameObject.spawn("board"):add(Score)
    for _ = 1, HOT do
        score.points += 1
    end
    expectEqual(score.points, HOT)
end)

test("an integer that a number cannot hold is an error, and never rounded", function()
    for _ = 1, HOT do
        expectError(function() return part.huge end, "9223372036854775807", "2^53")
    end
end)

test("validate sees each write, and a refused one changes nothing", function()
    local range = GameObject.spawn("span"):add(Range)
    for turn = 1, HOT do
        range.high = turn
        range.low = turn
        expectError(function() range.low = turn + 1 end, "low is above high")
        expectEqual(range.low, turn)
    end
end)

test("an internal component is hidden, also behind a reference", function()
    expectEqual(Component.find("hidden"), nil)
    for _ = 1, HOT do
        expectEqual(part.secret, nil)
    end
end)

test("a script cannot take over or change a component from C", function()
    for _, name in { "part", "described", "hidden" } do
        expectLoadError("thief.luau", `Component.define("{name}", \{})`, "comes from C")
        expectLoadError("thief.luau", `Component.define("mine", \{}, \{ was = "{name}" })`, "comes from C")
    end
    expectError(function() Part.Update = print end, "comes from C")
end)

test("a transform has a world position that follows its parent", function()
    local parent, child = GameObject.spawn("parent", Transform), GameObject.spawn("child", Transform)
    child:setParent(parent)
    parent:get(Transform).position = vector.create(10, 0, 0)
    child:get(Transform).worldPosition = vector.create(11, 2, 0)
    expectEqual(child:get(Transform).position, vector.create(1, 2, 0))
end)

test("a top level cannot write to a class that it is the first to meet", function()
    expectLoad("kept", "return {}")
    require("./kept").object = GameObject.find("gauge")
    local source = [[ require("./kept").object:get(Component.find("unmet")).x = 5 ]]
    expectLoadError("meddler", source, "may not change the scene")
end)
