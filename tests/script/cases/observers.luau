-- `Event.observe`.

local HEALTH = [[
    local Health = Component.define("health", {
        hp = 100, drain = 0, name = Field.string(""), foe = GameObject, bag = Field.table({}),
    })
    function Health:FixedUpdate() self.hp -= self.drain end
]]

local WATCH = [[
    local function say(what)
        return function(health) print(`{what}:{health.gameObject.name}:{health.hp}`) end
    end
    Event.observe(Component.find("health"), {
        added = say("added"), removed = say("removed"), changed = say("changed"),
    })
]]

local function loggedWords(): string
    return (string.gsub(Host.logs(), "%s+", " "))
end

local function spawn(name: string)
    local Health = Component.find("health")
    return GameObject.spawn(name, Health):get(Health)
end

-- Gives an instance that has been reported as added.
local function watch(extra: string?)
    expectLoad("health.luau", HEALTH .. (extra or ""))
    expectLoad("watch.luau", WATCH)
    local health = spawn("a")
    Host.logs()
    return health
end

local function expectNextStep(words: string)
    Host.logs()
    Host.step()
    expectEqual(loggedWords(), words)
end

test("added comes after Awake, and removed before OnDestroy", function()
    watch([[
        function Health:Awake() self.hp = 5 end
        function Health:OnDestroy() print("destroy") end
    ]])
    local object = spawn("b").gameObject
    expectEqual(loggedWords(), "added:b:5 ")
    expectNextStep("")
    object:remove(Component.find("health"))
    expectEqual(loggedWords(), "removed:b:5 destroy ")
    object:add(Component.find("health"))
    object:destroy()
    expectEqual(loggedWords(), "added:b:5 removed:b:5 destroy ")
end)

test("a component from C can be observed, also when it is only required", function()
    local seen = {}
    Event.observe(Shape, {
        added = function() table.insert(seen, "added") end,
        removed = function() table.insert(seen, "removed") end,
    })
    Event.observe(Transform, { changed = function(moved) table.insert(seen, moved.position.x) end })
    local object = GameObject.spawn("a", Component.define("solid", {}, { requires = { Shape } }))
    object:get(Transform).position = vector.create(3, 0, 0)
    Host.step()
    object:destroy()
    expectEqual(table.concat(seen, " "), "added 3 removed")
end)

test("changed comes once for a tick's writes, and not for the neighbours", function()
    local health = watch()
    spawn("b")
    health.hp, health.name = 1, "x"
    health.hp = 2
    expectNextStep("changed:a:2 ")
    expectNextStep("")
end)

test("changed does not come when the value is the same", function()
    local health = watch()
    health.hp = 1
    health.hp, health.name, health.bag, health.drain = 100, "", {}, -health.drain
    expectNextStep("")
end)

test("text, references and the insides of tables count", function()
    local health, foe = watch(), GameObject.spawn("foe")
    for _, write in {
        function() health.name = "x" end,
        function() health.foe = foe end,
        function() health.bag.gold = 1 end,
    } do
        write()
        expectNextStep("changed:a:100 ")
    end
    foe:destroy()
    expectNextStep("")
end)

test("writes by compiled code are all caught", function()
    expectLoad("health.luau", HEALTH)
    local count = 0
    Event.observe(Component.find("health"), { changed = function() count += 1 end })
    for index = 1, 2000 do
        spawn("a").drain = if index % 100 == 0 then 1 else 0
    end
    Host.step(30)
    expectEqual(count, 20 * 30)
end)

test("a write in Update is reported in the same frame", function()
    watch([[ function Health:Update() self.hp = 7 end ]])
    expectNextStep("changed:a:7 ")
    expectNextStep("")
end)

test("an observer's own write is reported at the next look, and cannot loop", function()
    local health = watch()
    Event.observe(Component.find("health"), { changed = function(changed) changed.hp += 1 end })
    health.hp = 0
    Host.step(3)
    expectEqual(health.hp, 6)
end)

test("a change that is owed at a snapshot is owed after the restore", function()
    local health = watch()
    spawn("b")
    local clean = Host.snapshot()
    health.hp = 1
    local owing, checksum = Host.snapshot(), Host.checksum()
    expectNextStep("changed:a:1 ")
    spawn("c")
    Host.logs()
    Host.restore(owing)
    expectEqual(Host.logs(), "")
    expectEqual(Host.checksum(), checksum)
    expectNextStep("changed:a:1 ")
    Host.restore(clean)
    expectNextStep("")
end)

test("restoring a snapshot from before the observer reports nothing", function()
    expectLoad("health.luau", HEALTH)
    local health = spawn("a")
    local early = Host.snapshot()
    health.hp = 5
    expectLoad("watch.luau", WATCH)
    expectNextStep("")
    Host.restore(early)
    expectNextStep("")
    health.hp = 6
    expectNextStep("changed:a:6 ")
end)

test("opening a scene reports the old as removed and the new as added", function()
    watch()
    assert(Host.open(Host.save()))
    local words = loggedWords()
    expectText(words, "removed:a:100", "added:a:100")
    expectNextStep("")
end)

test("observers go by script, and then as they were written", function()
    expectLoad("health.luau", HEALTH)
    for _, name in { "z", "m" } do
        expectLoad(name .. ".luau", `for n = 1, 2 do Event.observe(Component.find("health"), \{\z
            added = function() print("{name}" .. n) end }) end`)
    end
    spawn("a")
    expectEqual(loggedWords(), "m1 m2 z1 z2 ")
end)

test("a reload replaces a script's observers, and a failed one leaves them", function()
    local health = watch()
    health.hp = 1
    expectLoad("watch.luau", (string.gsub(WATCH, '"changed"', '"new"')))
    expectNextStep("new:a:1 ")
    expectLoadError("watch.luau", WATCH .. 'error("late")', "late")
    health.hp = 2
    expectNextStep("new:a:2 ")
    expectLoad("watch.luau", "")
    health.hp = 3
    expectNextStep("")
end)

test("reloading the class is a change only if its fields differ", function()
    watch()
    expectLoad("health.luau", HEALTH)
    expectNextStep("")
    expectLoad("health.luau", (string.gsub(HEALTH, "hp = 100", "hp = 100, armour = 2")))
    expectNextStep("changed:a:100 ")
end)

test("a class can be observed in the load that defines it", function()
    GameObject.spawn("a")
    expectLoad("tag.luau", [[
        local Tag = Component.define("tag", {}, { required = true })
        Event.observe(Tag, { added = function(tag) print(tag.gameObject.name) end })
    ]])
    GameObject.spawn("b")
    expectEqual(loggedWords(), "a b ")
end)

test("an observer's error is logged once, and stops nothing", function()
    local health = watch()
    expectLoad("bad.luau", [[
        Event.observe(Component.find("health"), { changed = function() error("oops") end })
    ]])
    health.drain = 1
    Host.step(3)
    local log = Host.logs()
    expectText(log, "`changed` of an observer of health failed", "bad.luau:1: oops", "changed:a:97")
    expectEqual(#string.split(log, "oops"), 2)
end)

test("an observer may destroy what it is told about, and the later ones are spared", function()
    local health = watch()
    expectLoad("reaper.luau", [[
        Event.observe(Component.find("health"), { changed = function(health)
            if health.hp <= 0 then health.gameObject:destroy() end
        end })
    ]])
    health.hp, spawn("b").hp, spawn("c").hp = 0, 0, 1
    expectNextStep("removed:a:0 removed:b:0 changed:c:1 ")
    expectNextStep("")
end)

test("a malformed observer is refused", function()
    expectError(function() Event.observe("Transform", {}) end, "expects a component class")
    expectError(function() Event.observe(Transform, print) end, "give a table such as")
    expectError(function() Event.observe(Transform, {}) end, "at least one")
    expectError(function() Event.observe(Transform, { chnged = print }) end, 'mean "changed"')
    expectError(function() Event.observe(Transform, { added = "Add" }) end, "must be a function")
end)
