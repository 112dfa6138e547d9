-- `World.singleton`.

local SCORE = [[ Component.define("score", { points = 5 }) ]]

local function defineScore()
    expectLoad("score.luau", SCORE)
    return Component.find("score")
end

test("the singleton is created once, on an object named after its class", function()
    local Score = defineScore()
    for _ = 1, 1000 do
        World.singleton(Score).points += 1
    end
    expectEqual(World.count(Score), 1)
    expectEqual(GameObject.find("score"):get(Score).points, 1005)
end)

test("an instance that is there already is the singleton, even if inactive", function()
    local Score = defineScore()
    local object = GameObject.spawn("rules", Score)
    object:setActive(false)
    expectEqual(World.singleton(Score), object:get(Score))
end)

test("several instances are an error that names them", function()
    local Score = defineScore()
    GameObject.spawn("left", Score)
    GameObject.spawn("right", Score)
    expectError(function() World.singleton(Score) end, 'score: there are 2, on "left" and "right"')
end)

test("creating it runs init and Awake, which may ask for it", function()
    expectLoad("rules.luau", [[
        local Rules = Component.define("rules", { lives = 0 }, {
            init = function(rules) rules.lives = 3 end,
        })
        function Rules:Awake() World.singleton(Rules).lives *= 2 end
    ]])
    expectEqual(World.singleton(Component.find("rules")).lives, 6)
end)

test("one that is destroyed is made afresh, also inside its own callback", function()
    expectLoad("phoenix.luau", [[
        local Phoenix = Component.define("phoenix", { life = 1 })
        function Phoenix:FixedUpdate()
            local life = self.life
            self.gameObject:destroy()
            World.singleton(Phoenix).life += life
            assert(World.singleton(Phoenix).life == life + 1)
        end
    ]])
    local Phoenix = Component.find("phoenix")
    World.singleton(Phoenix)
    Host.step(200)
    expectEqual(World.singleton(Phoenix).life, 201)
end)

test("one that removes itself in Awake is an error", function()
    expectLoad("shy.luau", [[
        local Shy = Component.define("shy", {})
        function Shy:Awake() self.gameObject:destroy() end
    ]])
    expectError(function() World.singleton(Component.find("shy")) end, "a callback removed it")
end)

test("it is saved with the scene, and comes from the file", function()
    local Score = defineScore()
    World.singleton(Score).points = 42
    local text = Host.save()
    World.singleton(Score).points = 0
    assert(Host.open(text))
    expectEqual(World.singleton(Score).points, 42)
    expectEqual(World.count(Score), 1)
end)

test("it survives a reload and is rolled back", function()
    local Score = defineScore()
    local empty = Host.snapshot()
    World.singleton(Score).points = 42
    expectLoad("score.luau", [[ Component.define("score", { best = 0, points = 5 }) ]])
    expectEqual(World.singleton(Score).points, 42)
    Host.restore(empty)
    expectEqual(World.singleton(Score).points, 5)
end)

test("a top level, a relationship and what is no class are refused", function()
    World.singleton(defineScore())
    expectLoadError("top.luau", [[ World.singleton(Component.find("score")) ]], "top level")
    expectLoad("likes.luau", [[ Component.define("likes", {}, { relationship = true }) ]])
    expectError(function() World.singleton(Component.find("likes")) end, "is a relationship")
    expectError(function() World.singleton("score") end, "expects a component class, got string")
    expectError(function() World.singleton() end, "got nil")
end)
