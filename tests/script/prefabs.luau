-- prefab_test.c has the prefab "tank": a `unit` with an hp of 50 of 200, and a gun that it aims.

local function defineUnit()
    return Component.define("unit", {
        hp = 10,
        max = 100,
        gun = GameObject,
        hpAtAwake = 0,
    })
end

test("an instance is whole before Awake", function()
    local Unit = defineUnit()
    function Unit:Awake()
        self.hpAtAwake = self.gun.parent:get(Unit).hp
    end
    local tank = Prefab.spawn("tank", Unit.new({ hp = 150 }))
    assert(tank.name == "tank" and tank:get(Unit).hpAtAwake == 150)
    assert(tank:get(Unit).gun == tank:children()[1] and tank:get(Unit).max == 200)
    assert(Prefab.nameOf(tank:get(Unit).gun) == "tank" and Prefab.rootOf(tank:children()[1]) == tank)
    assert(Prefab.nameOf(GameObject.spawn("rock")) == nil)
end)

test("a constructed value changes only the fields that it was given", function()
    local Unit = defineUnit()
    local yard = GameObject.spawn("yard")
    local tank = Prefab.spawnChild(yard, "tank", Transform(vector.create(1, 2, 3)), Unit)
    assert(tank.parent == yard and tank:get(Unit).hp == 50)
    assert(tank:get(Transform).position.y == 2 and tank:get(Transform).scale.x == 4)
end)

test("further components come with what they require, and the prefab's stay", function()
    local Unit = defineUnit()
    local Seeks = Component.define("seeks", {}, { relationship = true, requires = { Unit, Shape } })
    local goal = GameObject.spawn("goal")
    local tank = Prefab.spawn("tank", Seeks(goal))
    assert(tank:get(Seeks).target == goal and tank:get(Shape) and tank:get(Unit).hp == 50)
end)

test("Awake may spawn and destroy instances", function()
    local Unit = defineUnit()
    function Unit:Awake()
        if World.count(Unit) < 5 then
            Prefab.spawn("tank")
        else
            self.gameObject:destroy()
        end
    end
    assert(Prefab.spawn("tank"):isAlive() and World.count(Unit) == 4)
end)

test("a rollback spawns the same again, whenever the prefab was read", function()
    defineUnit()
    local snapshot = Host.snapshot()
    local id = Prefab.spawn("tank"):children()[1].id
    local checksum = Host.checksum()
    Host.restore(snapshot)
    assert(Prefab.spawn("tank"):children()[1].id == id and Host.checksum() == checksum)
end)

test("mistakes are errors that spawn nothing", function()
    local Unit = defineUnit()
    local function fails(part, ...)
        local isDone, message = pcall(...)
        assert(not isDone and string.find(message, part, 1, true), message)
    end
    fails('the prefab "tnak": no such prefab', Prefab.spawn, "tnak")
    fails("expects a prefab's name, got nil", Prefab.spawn)
    fails("unit is given twice", Prefab.spawn, "tank", Unit, Unit)
    fails("expects a component class", Prefab.spawn, "tank", "unit")
    fails("expects an object, got string", Prefab.spawnChild, "tank")
    assert(World.count(Unit) == 0)
end)
