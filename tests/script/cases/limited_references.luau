local Health = Component.define("health", { hp = 1 })
local Armour = Component.define("armour", {})
local Turret = Component.define("turret", {
    prey = Field.object(Health, { description = "Whom it shoots at." }),
    wound = Field.component(Health),
    partner = Field.component("turret"),
    pack = Field.object(Health, { count = 2 }),
    typo = Field.object("helth"),
})

local HOT = 200 -- turns after which a loop is compiled

local function setUp()
    return GameObject.spawn("turret"):add(Turret),
        GameObject.spawn("orc", Health, Armour),
        GameObject.spawn("rock", Armour)
end

test("a target that fits is written and read", function()
    local turret, orc = setUp()
    for _ = 1, HOT do
        turret.prey, turret.wound, turret.partner = orc, orc:get(Health), turret
        assert(turret.prey == orc and turret.wound == orc:get(Health) and turret.partner == turret)
        turret.prey, turret.wound = nil, nil
        assert(turret.prey == nil and turret.wound == nil)
    end
end)

test("a target that does not fit is refused, and the field keeps its value", function()
    local turret, orc, rock = setUp()
    local function aim(target) turret.prey = target end
    for _ = 1, HOT do
        aim(orc)
        expectError(function() aim(rock) end, 'expected an object with health, and "rock" has none')
        expectEqual(turret.prey, orc)
    end
    expectError(function() turret.wound = orc:get(Armour) end, "type health, got one of armour")
    expectError(function() turret.pack = { orc, rock } end, "element 2", '"rock" has none')
    expectError(function() turret.pack[1] = rock end, '"rock" has none')
    expectError(function() GameObject.spawn("t", Turret.new({ prey = rock })) end, '"rock" has none')
    expectError(function() turret.typo = orc end, 'did you mean "health"')
end)

test("it reads as nil while its target lacks the component", function()
    local turret, orc = setUp()
    turret.prey, turret.pack[1] = orc, orc
    for _ = 1, HOT do
        orc:remove(Health)
        assert(turret.prey == nil and turret.pack[1] == nil)
        orc:add(Health)
        assert(turret.prey == orc and turret.pack[1] == orc)
    end
end)

test("a scene whose target has stopped fitting saves as one that loads", function()
    local turret, orc = setUp()
    turret.prey, turret.partner = orc, turret
    orc:remove(Health)
    assert(Host.open(Host.save()))
    turret = GameObject.find("turret"):get(Turret)
    assert(turret.prey == nil and turret.partner == turret)
end)

test("a scene file with a target that does not fit is refused", function()
    local turret, orc, rock = setUp()
    turret.prey, turret.wound = orc, orc:get(Health)
    local text = Host.save()
    local function expectRefused(field, right, wrong, ...)
        local changed, count = text:gsub(`"{field}": "{right:gsub("%-", "%%-")}"`, `"{field}": "{wrong}"`)
        expectEqual(count, 1)
        local succeeded, problem = Host.open(changed)
        assert(not succeeded and orc:isAlive())
        expectText(problem, `"turret" turret: {field}: `, ...)
    end
    expectRefused("prey", orc.id, rock.id, '"rock" has none')
    expectRefused("wound", Component.id(turret.wound), Component.id(rock:get(Armour)), "got one of armour")
    assert(Host.open(text))
    expectEqual(GameObject.find("turret"):get(Turret).wound.gameObject.name, "orc")
end)

test("a reload that adds a limit hides what does not fit, and loses nothing", function()
    local _, orc, rock = setUp()
    local source = "Component.define('dog', { bone = Field.object(%s) })"
    expectLoad("dog.luau", source:format(""))
    local Dog = Component.find("dog")
    local first, second = orc:add(Dog), rock:add(Dog)
    first.bone, second.bone = orc, rock
    expectLoad("dog.luau", source:format("'health'"))
    expectText(Host.logs(), "dog.bone now refers to health, so 1 of its values reads as none")
    assert(first.bone == orc and second.bone == nil)
    expectLoad("dog.luau", source:format(""))
    expectEqual(second.bone, rock)
end)

test("a limit follows its type through a rename", function()
    expectLoad("a.luau", "Component.define('old', {})")
    local Holder = Component.define("holder", { held = Field.component("old") })
    local object = GameObject.spawn("o", Holder, Component.find("old"))
    object:get(Holder).held = object:get(Component.find("old"))
    expectLoad("a.luau", "Component.define('new', {}, { was = 'old' })")
    expectEqual(object:get(Holder).held, object:get(Component.find("new")))
end)

test("a class that is still nil is an error that points to its name", function()
    expectLoadError("a.luau", "local Node\nNode = Component.define('node', { next = Field.object(Node) })",
        "a.luau:2: Field.object: the class is nil; give its name")
end)
