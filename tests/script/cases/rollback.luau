-- What scripts see of a restore.

local function defineUnit(fields: string)
    expectLoad("unit.luau", `Component.define("unit", \{ {fields} })`)
    return Component.find("unit")
end

test("an instance of one future never stands for what another made with its handle", function()
    local Unit = defineUnit("hp = 0")
    local old = GameObject.spawn("old", Unit(1)):get(Unit)
    local start = Host.snapshot()
    GameObject.spawn("wolf", Unit(2))
    local withWolf = Host.snapshot()
    Host.restore(start)
    local sheep = GameObject.spawn("sheep", Unit(3))
    local sheepUnit = sheep:get(Unit)

    Host.restore(withWolf)
    expectEqual(sheep:isAlive(), false)
    expectError(function() return sheepUnit.hp end, "unit")
    expectEqual(GameObject.find("wolf"):get(Unit).hp, 2)
    expectEqual(old.hp, 1)
end)

test("nor does one that its own future destroyed", function()
    local Unit = defineUnit("hp = 0")
    local start = Host.snapshot()
    GameObject.spawn("wolf", Unit)
    local withWolf = Host.snapshot()
    GameObject.find("wolf"):destroy()
    local afterWolf = Host.snapshot()
    Host.restore(start)
    local sheep = GameObject.spawn("sheep", Unit)
    sheep:destroy()

    Host.restore(afterWolf)
    Host.restore(withWolf)
    expectEqual(sheep:isAlive(), false)
    expectEqual(GameObject.find("wolf"):isAlive(), true)
end)

test("an instance stays right while the world moves along its own timeline", function()
    local Unit = defineUnit("hp = 0")
    local unit = GameObject.spawn("wolf", Unit(1)):get(Unit)
    local first = Host.snapshot()
    unit.hp = 2
    local second = Host.snapshot()
    unit.gameObject:destroy()
    local third = Host.snapshot()
    for _ = 1, 2 do
        Host.restore(first)
        expectEqual(unit.hp, 1)
        Host.restore(third)
        expectEqual(Component.isAlive(unit), false)
        Host.restore(second)
        expectEqual(unit.hp, 2)
    end
end)

test("a snapshot follows each rename made since", function()
    local Unit = defineUnit([[life = 1, mood = Field.enum({ "calm", "mad" }, "calm")]])
    local unit = GameObject.spawn("wolf", Unit):get(Unit)
    unit.life, unit.mood = 7, "mad"
    local snapshot = Host.snapshot()
    defineUnit([[health = Field.f64(1, { was = "life" }), mood = Field.enum({ "mad", "calm" }, "calm")]])
    defineUnit([[hp = Field.f64(1, { was = "health" }), life = 3, mood = Field.enum({ "mad", "calm" }, "calm")]])
    defineUnit([[hp = 1, life = 3, mood = Field.enum({ "mad", "calm" }, "calm")]])
    unit.hp, unit.mood = 0, "calm"
    Host.restore(snapshot)
    expectEqual(unit.hp, 7)
    expectEqual(unit.life, 3)
    expectEqual(unit.mood, "mad")
end)

test("a snapshot keeps a value that one reload dropped and the next brought back", function()
    local Unit = defineUnit("hp = 1")
    local unit = GameObject.spawn("wolf", Unit(7)):get(Unit)
    local snapshot = Host.snapshot()
    defineUnit("hpp = 1")
    defineUnit("hp = 1")
    expectEqual(unit.hp, 1)
    Host.restore(snapshot)
    expectEqual(unit.hp, 7)
end)

test("migrate follows references in the world of the snapshot", function()
    local Unit = defineUnit("target = GameObject")
    local prey = GameObject.spawn("prey")
    local unit = GameObject.spawn("wolf", Unit(prey)):get(Unit)
    local snapshot = Host.snapshot()
    prey:destroy()
    expectLoad("unit.luau", [[
        Component.define("unit", { hunted = GameObject }, {
            version = 1,
            migrate = function(new, old) new.hunted = old.target end,
        })
    ]])
    Host.restore(snapshot)
    expectEqual(unit.hunted, prey)
end)

local function defineVersion(name: string, fields: string, options: string)
    expectLoad("unit.luau", `Component.define("{name}", \{ {fields} }, \{ {options} })`)
end

test("a snapshot passes through each version's migrate, as the live instance did", function()
    local Unit = defineUnit("metres = 0")
    local unit = GameObject.spawn("wolf", Unit(2)):get(Unit)
    local snapshot = Host.snapshot()
    defineVersion("unit", [[cm = 0, scale = Field.string("a passing default")]], [[
        version = 1, migrate = function(new, old) new.cm = old.metres * 100 end]])
    defineVersion("beast", [[mm = 0, scale = Field.string()]], [[
        was = "unit", version = 2, migrate = function(new, old) new.mm = old.cm * 10 end]])
    defineVersion("beast", [[mm = 0, scale = Field.string()]], "version = 2")
    expectEqual(unit.mm, 2000)
    for i = 1, 400 do -- enough garbage for the strings to be collected
        unit.scale = string.rep("x", 10000) .. i
        Host.step()
    end
    unit.mm = 0
    Host.restore(snapshot)
    expectEqual(unit.mm, 2000)
    expectEqual(unit.scale, "a passing default")
end)

test("a migrate that has been mended is the one that a snapshot gets", function()
    local Unit = defineUnit("metres = 0")
    local unit = GameObject.spawn("wolf", Unit(2)):get(Unit)
    local snapshot = Host.snapshot()
    unit.metres = 1
    defineVersion("unit", "cm = 0", "version = 1, migrate = function(new, old) assert(old.metres == 1) end")
    local before = Host.checksum()
    expectError(function() Host.restore(snapshot) end, "`migrate` failed")
    expectEqual(Host.checksum(), before)
    defineVersion("unit", "cm = 0", "version = 1, migrate = function(new, old) new.cm = old.metres * 100 end")
    Host.restore(snapshot)
    expectEqual(unit.cm, 200)
end)

test("a system's failure is in snapshots, until it is reloaded", function()
    local SOURCE = [[
        System.define({ name = "fragile", run = function()
            print("ran", Time.tick)
            assert(Time.tick ~= 2, "broken")
        end })
    ]]
    expectLoad("fragile.luau", SOURCE)
    local before = Host.snapshot()
    Host.step(3)
    local after = Host.snapshot()
    local function runsAfter(snapshot): boolean
        Host.restore(snapshot)
        Host.logs()
        Host.step()
        return string.find(Host.logs(), "ran") ~= nil
    end
    expectEqual(runsAfter(before), true)
    expectEqual(runsAfter(after), false)
    expectLoad("fragile.luau", SOURCE)
    expectEqual(runsAfter(after), true)
end)
