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

test("logs gives what was logged since the last call", function()
    print("one", 2)
    expectEqual(Host.logs(), "one\t2\n")
    expectEqual(Host.logs(), "")
end)

test("the clock never runs backwards", function()
    local before = Host.clock()
    Host.step(100)
    assert(Host.clock() > before)
end)

test("open replaces the scene with what save gave", function()
    expectLoad("counter.luau", COUNTER)
    local counter = spawnCounter("clock")
    Host.step(3)
    local text, id = Host.save(), counter.gameObject.id
    GameObject.spawn("later")
    expectEqual(Host.open(text), true)
    expectEqual(Host.save(), text)
    expectEqual(GameObject.find("later"), nil)
    expectEqual(GameObject.find("clock").id, id)
    expectEqual(GameObject.find("clock"):get(Component.find("counter")).ticks, 3)
end)

test("open refuses a broken scene and keeps the one it has", function()
    local object = GameObject.spawn("kept")
    local succeeded, problem = Host.open('{ "format": ')
    expectEqual(succeeded, false)
    expectText(problem, "scene:1:")
    expectEqual(object:isAlive(), true)
end)

test("Awake in an opened scene sees every value and reference", function()
    local Link = Component.define("link", { other = GameObject, number = 0 })
    local first, second = GameObject.spawn("first", Link), GameObject.spawn("second", Link)
    first:get(Link).other, second:get(Link).number = second, 7
    function Link:Awake()
        if self.other then
            print(self.other:get(Link).number)
        end
    end
    assert(Host.open(Host.save()))
    expectEqual(Host.logs(), "7\n")
end)

test("a restore replays to the same checksum", function()
    local Walker = Component.define("walker", { x = 0 })
    function Walker:FixedUpdate()
        self.x += math.random()
        if self.x > 3 then
            GameObject.spawn("child", Walker)
            self.gameObject:destroy()
        end
    end
    for _ = 1, 200 do
        GameObject.spawn("walker", Walker)
    end
    local snapshot, before = Host.snapshot(), Host.checksum()
    Host.step(30)
    local after = Host.checksum()
    assert(type(after) == "string" and after ~= before)
    for _ = 1, 2 do
        Host.restore(snapshot)
        expectEqual(Host.checksum(), before)
        Host.step(30)
        expectEqual(Host.checksum(), after)
    end
    expectError(function() Host.restore({}) end, "Host.snapshot")
end)

test("an instance from before a snapshot is valid after the restore", function()
    expectLoad("counter.luau", COUNTER)
    local counter = spawnCounter("clock")
    local object, Counter = counter.gameObject, Component.find("counter")
    Host.step(2)
    local snapshot = Host.snapshot()
    Host.step(2)
    object:destroy()
    spawnCounter("usurper")
    Host.step()
    Host.restore(snapshot)
    expectEqual(counter.ticks, 2)
    expectEqual(GameObject.find("clock"), object)
    expectEqual(object:get(Counter), counter)
end)

test("an instance from an abandoned future stays dead when its handle is made again", function()
    expectLoad("counter.luau", COUNTER)
    local snapshot = Host.snapshot()
    for _ = 1, 300 do
        local ghost = spawnCounter("ghost")
        local ghostObject = ghost.gameObject
        Host.step()
        Host.restore(snapshot)
        local living = spawnCounter("living")
        assert(living ~= ghost and living.gameObject ~= ghostObject)
        expectEqual(Component.isAlive(ghost), false)
        expectEqual(ghostObject:isAlive(), false)
        expectError(function() ghost.ticks = 5 end, "destroyed")
        ghostObject:destroy()
        expectEqual(living.ticks, 0)
        Host.restore(snapshot)
    end
end)

test("a restore runs no callback, and brings back what has not started", function()
    local Chatty = Component.define("chatty", {})
    for _, name in { "Awake", "Start", "OnDestroy" } do
        Chatty[name] = function()
            print(name)
        end
    end
    GameObject.spawn("one", Chatty)
    local snapshot = Host.snapshot()
    Host.step()
    GameObject.spawn("two", Chatty)
    Host.logs()
    Host.restore(snapshot)
    Host.step(2)
    expectEqual(Host.logs(), "Start\n")
end)

test("input reads a frozen table", function()
    expectError(function() Host.input(table.freeze({ fire = "yes" })) end, "takes a boolean")
end)
