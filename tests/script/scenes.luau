-- Cases for scene_test.c, whose finder knows "cave" and "town", each with one object of that name
-- that has a `greeter`, and "broken".

local Greeter = Component.define("greeter", { order = Field.string("") })

local function names(): string
    return table.concat(Scene.list(), " ")
end

test("a request waits for the end of the tick", function()
    local Door = Component.define("door", { sawCave = true, updateSawCave = false })
    function Door:FixedUpdate()
        Scene.load("cave")
        self.sawCave = Scene.isLoaded("cave")
    end
    function Door:Update()
        self.updateSawCave = Scene.isLoaded("cave")
    end
    local door = GameObject.spawn("door"):add(Door)
    Host.step(1)
    assert(not door.sawCave and door.updateSawCave)
    Host.step(3)
    expectEqual(names(), "main cave")
    expectEqual(Scene.of(GameObject.find("cave")), "cave")
    expectEqual(Scene.active(), "main")
end)

test("a switch replaces the active scene, and what was moved away survives", function()
    local hero, rock = GameObject.spawn("hero"), GameObject.spawn("rock")
    local sword = GameObject.spawn("sword")
    sword.parent, hero.parent = hero, rock
    Scene.create("kept")
    Scene.create("kept")
    Scene.move(hero, "kept")
    Scene.switch("cave")
    Host.step(1)
    expectEqual(names(), "cave kept")
    assert(not rock:isAlive() and hero.parent == nil and sword.parent == hero)
    expectEqual(Scene.of(sword), "kept")
    expectEqual(Scene.of(GameObject.spawn("new")), "cave")
    Scene.setActive("kept")
    expectEqual(Scene.of(GameObject.spawn("new")), "kept")
end)

test("old objects leave under the old name, and new ones wake under the new", function()
    function Greeter:Awake() print(`awake in {Scene.of(self.gameObject)}`) end
    function Greeter:OnDestroy() print(`leaving {Scene.of(self.gameObject)}`) end
    Scene.switch("cave")
    Scene.switch("town")
    Host.logs()
    Host.step(1)
    expectText(Host.logs(), "awake in cave\nleaving cave\nawake in town")
end)

test("switching to the active scene starts it again", function()
    Scene.switch("cave")
    Host.step(1)
    GameObject.find("cave"):get(Greeter).order = "changed"
    Scene.switch(Scene.active())
    Host.step(1)
    expectEqual(GameObject.find("cave"):get(Greeter).order, "")
end)

test("requests are carried out in the order of asking", function()
    Scene.load("town")
    Scene.unload("town")
    Scene.load("town")
    Host.step(1)
    expectEqual(names(), "main town")
    Scene.unload("town")
    Scene.switch("cave")
    Scene.switch("town")
    Scene.switch("cave")
    Host.step(1)
    expectEqual(names(), "cave")
end)

test("asking many times is asking once", function()
    local awakes = 0
    function Greeter:Awake() awakes += 1 end
    for _ = 1, 5000 do
        Scene.switch("cave")
    end
    Host.step(1)
    expectEqual(awakes, 1)
end)

test("a scene that asks for itself does not hang the frame", function()
    function Greeter:Awake() Scene.switch("cave") end
    Scene.switch("cave")
    Host.step(3)
    expectEqual(Time.tick, 3)
end)

test("a failed request is logged, and the game goes on as if it had not been made", function()
    GameObject.spawn("hero")
    Scene.load("town")
    Host.step(1)
    local before = Host.snapshot()
    Host.step(1)
    local expected = Host.checksum()
    for _, case in {
        { Scene.load, "broken", "broken.json:1:" },
        { Scene.switch, "broken", "broken.json:1:" },
        { Scene.load, "absent", 'cannot load the scene "absent": no such scene' },
        { Scene.switch, "absent", 'cannot switch to the scene "absent"' },
        { Scene.unload, "cave", "it is not loaded" },
        { Scene.switch, "town", "already loaded beside the active one" },
    } do
        Host.restore(before)
        case[1](case[2])
        Host.step(1)
        expectText(Host.logs(), case[3])
        expectEqual(Host.checksum(), expected)
    end
end)

test("a waiting request is in snapshots and in the checksum", function()
    local idle, idleSum = Host.snapshot(), Host.checksum()
    Scene.switch("cave")
    local waiting = Host.snapshot()
    assert(Host.checksum() ~= idleSum)
    Host.step(1)
    local switched = Host.checksum()
    Host.restore(waiting)
    expectEqual(names(), "main")
    Host.step(1)
    expectEqual(Host.checksum(), switched)
    Scene.load("town")
    Host.restore(idle)
    Host.step(1)
    expectEqual(names(), "main")
end)

test("with no scene left, a switch loads one", function()
    Scene.unload("main")
    Host.step(1)
    expectEqual(Scene.active(), nil)
    Scene.switch("cave")
    Host.step(1)
    expectEqual(Scene.active(), "cave")
end)

test("moving an object out from under an inactive parent enables it", function()
    local enables = 0
    function Greeter:OnEnable() enables += 1 end
    local box, child = GameObject.spawn("box"), GameObject.spawn("child", Greeter)
    child.parent = box
    box:setActive(false)
    Scene.move(child, "main")
    expectEqual(child.parent, box)
    Scene.create("other")
    Scene.move(child, "other")
    assert(child.active and enables == 2)
end)

test("a wrong call is an error at once", function()
    local object = GameObject.spawn("o")
    expectError(function() Scene.load(1) end, "Scene.load expects a scene's name, got number")
    expectError(function() Scene.load("") end, "the name is missing")
    expectError(function() Scene.load("a\0b") end, "zero byte")
    expectError(function() Scene.load(string.rep("x", 129)) end, "the limit is 128")
    expectError(function() Scene.move(object, "mian") end, 'did you mean "main"')
    expectError(function() Scene.of() end, "expected an object, got nil")
    expectError(function()
        for i = 1, 1025 do
            Scene.load(tostring(i))
        end
    end, 'the scene "1025": 1024 requests are waiting')
    object:destroy()
    expectError(function() Scene.move(object, "main") end, "has been destroyed")
    expectLoadError("a.luau", "Scene.switch('cave')", "top level may not call Scene.switch")
end)

test("an object that is being destroyed cannot be moved", function()
    function Greeter:OnDestroy() Scene.move(self.gameObject, "other") end
    Scene.create("other")
    GameObject.spawn("o", Greeter):destroy()
    expectText(Host.logs(), "it is being destroyed")
end)
