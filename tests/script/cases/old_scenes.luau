-- Scenes that were saved under other scripts, or whose scripts are missing.

local FIRST = [[
    Component.define("unit", {
        hp = 10, prey = GameObject, coat = Field.component("coat"), bag = Field.table({}),
        mood = Field.enum({ "calm", "cross" }, "calm"),
    })
    Component.define("coat", { warmth = 1 })
]]

local THIRD = [[
    Component.define("coat", { warmth = 1 })
    local Hero = Component.define("hero", {
        health = Field.f64(1, { was = { "life", "hp" } }),
        enemy = GameObject, friend = GameObject, armour = Field.component("coat"),
        bag = Field.table({}),
        mood = Field.enum({ { "furious", was = { "angry", "cross" } }, "calm" }, "calm"),
        woke = 0,
    }, {
        was = { "fighter", "unit" },
        version = 2,
        migrate = function(new, old, version)
            if version < 1 then
                new.health *= 10
                new.enemy, new.armour = old.prey, old.coat
            end
            if version < 2 then
                new.friend = old.bag.owner
                new.bag.gold += 1
                new.bag.spare = old.coat
            end
        end,
    })
    function Hero:Awake() self.woke += self.health end
]]

-- Leaves no instance and no trace of the old names, as in a later run of the game.
local function saveOldScene()
    expectLoad("unit.luau", FIRST)
    local rival = GameObject.spawn("rival", Component.find("coat"))
    local unit = GameObject.spawn("one", Component.find("unit")):get(Component.find("unit"))
    unit.hp, unit.prey, unit.mood = 7, rival, "cross"
    unit.coat, unit.bag = rival:get(Component.find("coat")), { gold = 2, owner = rival }
    local text = Host.save()
    unit.gameObject:destroy()
    rival:destroy()
    return text
end

local function expectMigratedHero()
    local hero, rival = GameObject.find("one"):get(Component.find("hero")), GameObject.find("rival")
    expectEqual(hero.health, 70)
    expectEqual(hero.woke, 70)
    expectEqual(hero.mood, "furious")
    expectEqual(hero.enemy, rival)
    expectEqual(hero.friend, rival)
    expectEqual(hero.armour, rival:get(Component.find("coat")))
    expectEqual(hero.bag.gold, 3)
    expectEqual(hero.bag.owner, rival)
    expectEqual(hero.bag.spare, hero.armour)
end

test("a file migrates across two versions and two renames, with its references", function()
    local text = saveOldScene()
    expectLoad("unit.luau", THIRD)
    assert(Host.open(text))
    expectMigratedHero()
end)

test("an unknown component is written back unchanged, and wakes with its script", function()
    local text = string.gsub(saveOldScene(), '"unit"', '"fighter"')
    expectLoad("unit.luau", "Component.define('coat', { warmth = 1 })")
    assert(Host.open(text))
    assert(string.find(Host.logs(), 'there is no component type "fighter"', 1, true))
    expectEqual(Component.find("fighter"), nil)
    Host.step(2)
    expectEqual(Host.save(), text)
    expectLoad("unit.luau", THIRD)
    expectMigratedHero()
end)

test("a reference to a dormant component is the same instance once it wakes", function()
    expectLoad("holder.luau", "Component.define('holder', { held = Field.component() })")
    assert(Host.open([[{"format": "instar-scene", "version": 1, "objects": [{"name": "one",
        "components": {"gem": {"$id": "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01", "worth": 5},
                       "holder": {"held": "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"}}}]}]]))
    local held = GameObject.find("one"):get(Component.find("holder")).held
    expectError(function() return held.worth end, "dormant")
    expectLoad("gem.luau", "Component.define('gem', { worth = 0 })")
    expectEqual(held.worth, 5)
end)

test("`was` takes names, and nothing else", function()
    expectError(function() Field.f64(0, { was = { "a", 1 } }) end, "a name, or a list of names")
    expectError(function() Field.f64(0, { was = { a = "b" } }) end, "a name, or a list of names")
end)
