-- What a test script can do through `Host`.

local COUNTER = [[
    local Counter = Component.define("counter", { ticks = 0, frames = 0 })
    function Counter:FixedUpdate() self.ticks += 1 end
    function Counter:Update() self.frames += 1 end
]]

local function spawnCounter(name: string)
    local Counter = Component.find("counter")
    return GameObject.spawn(name, Counter):get(Counter)
end

test("step runs frames of one tick each", function()
    expectLoad("counter.luau", COUNTER)
    local counter = spawnCounter("clock")
    Host.step(3)
    Host.step()
    Host.step(0)
    expectEqual(counter.ticks, 4)
    expectEqual(counter.frames, 4)
    expectEqual(Time.tick, 4)
end)

test("step refuses what is no count of frames", function()
    for _, count in { -1, 0.5, 0 / 0, math.huge, "3" } do
        expectError(function() Host.step(count) end, "whole number of frames")
    end
end)

test("load gives true, or false and a message", function()
    expectEqual(Host.load("good.luau", "return 1"), true)
    expectLoadError("bad.luau", "local x =\n= 1", "bad.luau:2:1")
    expectError(function() Host.load("name.luau") end, "source must be a string")
end)
