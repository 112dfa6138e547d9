-- `Event.define`, `send` and `broadcast`.

local HIT = [[
    return Event.define("game.hit", {
        damage = Field.i32(1, { min = 0, max = 100 }),
        by = GameObject,
        how = Field.enum({ "cut", "burn" }, "cut"),
    })
]]

local HEALTH = [[
    local Health = Component.define("health", { hp = 100 })
    function Health:OnHit(hit) self.hp -= hit.damage end
]]

local function spawn(className: string, name: string?)
    local class = Component.find(className)
    return GameObject.spawn(name or className, class):get(class)
end

local function loadHit(extra: string?)
    expectLoad("hit.luau", HIT)
    expectLoad("health.luau", HEALTH .. (extra or ""))
    return Event.find("game.hit")
end

local function loggedWords(): string
    return (string.gsub(Host.logs(), "%s+", " "))
end

test("send reaches one object before it returns, and broadcast reaches all", function()
    local Hit = loadHit()
    local first, second = spawn("health"), spawn("health")
    Hit:send(first.gameObject, { damage = 30 })
    expectEqual(`{first.hp} {second.hp}`, "70 100")
    Hit:broadcast()
    expectEqual(`{first.hp} {second.hp}`, "69 99")
    Hit:send(GameObject.spawn("deaf"))
    expectEqual(`{Hit.name} {typeof(Hit)} {Hit}`, 'game.hit Event Event "game.hit"')
    expectEqual(Event.find("game.miss"), nil)
end)

test("a handler gets every field, with defaults for those left out", function()
    local Hit = loadHit([[ function Health:OnHit(hit) print(hit.damage, hit.how, hit.by) end ]])
    local object = spawn("health").gameObject
    Hit:send(object)
    Hit:send(object, table.freeze({ how = "burn", by = object }))
    expectEqual(loggedWords(), '1 cut nil 1 burn GameObject "health" ')
end)

test("vectors, arrays, text and tables arrive as copies", function()
    local Loot = Event.define("loot", {
        at = Field.vec3(), rolls = Field.u8({ 0, 0 }), name = Field.string(""), bag = Field.table({}),
    })
    local seen = {}
    for _, name in { "first", "second" } do
        Component.define(name, {}).OnLoot = function(_, loot)
            table.insert(seen, `{loot.at.y} {loot.rolls[2]} {loot.name} {loot.bag.gold}`)
            loot.name, loot.rolls[2], loot.bag.gold = "changed", 0, 0
        end
        spawn(name)
    end
    local bag = { gold = 9 }
    Loot:broadcast({ at = vector.create(1, 2, 3), rolls = { 4, 5 }, name = "axe", bag = bag })
    expectEqual(table.concat(seen, ", "), "2 5 axe 9, 2 5 axe 9")
    expectEqual(bag.gold, 9)
end)

test("a large payload arrives whole", function()
    local Scan = Event.define("scan", { rays = Field.f64(0, { count = 500 }) })
    Component.define("radar", {}).OnScan = function(_, scan) print(#scan.rays, scan.rays[500]) end
    spawn("radar")
    Scan:broadcast({ rays = table.create(500, 7) })
    expectEqual(loggedWords(), "500 7 ")
end)

test("a payload can be passed on, and kept in a table field", function()
    local Hit = loadHit()
    local victim = spawn("health")
    local Shield = Component.define("shield", { last = Field.table({}) })
    function Shield:OnHit(hit)
        self.last = hit
        Hit:send(victim.gameObject, hit)
    end
    local shield = spawn("shield")
    Hit:send(shield.gameObject, { damage = 7 })
    expectEqual(Host.logs(), "")
    expectEqual(victim.hp, 93)
    expectEqual(shield.last.damage, 7)
end)

test("values are checked like any write, before any handler runs", function()
    local Hit = loadHit()
    local health = spawn("health")
    local function refused(values, ...)
        expectError(function() Hit:broadcast(values) end, "game.hit", ...)
    end
    refused({ damage = 101 }, "damage", "above the maximum, 100")
    refused({ damage = 1.5 }, "damage")
    refused({ damage = "1" }, "got string")
    refused({ how = "bunr" }, '"bunr" is not one of')
    refused({ damge = 1, zzz = 2 }, 'did you mean "damage"')
    refused({ 5 }, "go by name")
    refused(5, "must be a table")
    expectEqual(health.hp, 100)
end)

test("a wrong target or call is refused", function()
    local Hit = loadHit()
    local health = spawn("health")
    local object = health.gameObject
    expectError(function() Hit:send(health) end, "pass its gameObject")
    expectError(function() Hit:send({ damage = 1 }) end, "broadcast sends to everyone")
    expectError(function() Hit:send(nil) end, "got nil")
    expectError(function() Hit.send(object) end, "with a colon")
    expectError(function() Hit:emit() end, 'an event has no "emit"')
    object:destroy()
    expectError(function() Hit:send(object) end, "has been destroyed")
end)

test("reading a field that the event lacks is an error", function()
    local Hit = loadHit([[ function Health:OnHit(hit) print(hit.damge) end ]])
    Hit:send(spawn("health").gameObject)
    expectText(Host.logs(), "health.luau:3:", 'did you mean "damage"')
end)

test("handlers go by order, then by class name, then by row", function()
    local Hit = loadHit()
    for name, order in { zebra = -1, beta = 0, alpha = 0 } do
        Component.define(name, {}, { order = order }).OnHit = function(self)
            print(`{name}:{self.gameObject.name}`)
        end
    end
    local object = spawn("beta", "1").gameObject
    spawn("beta", "2")
    object:add(Component.find("alpha"))
    object:add(Component.find("zebra"))
    Hit:broadcast()
    expectEqual(loggedWords(), "zebra:1 alpha:1 beta:1 beta:2 ")
    Hit:send(object)
    expectEqual(loggedWords(), "zebra:1 alpha:1 beta:1 ")
end)

test("each edge of a relationship gets an event that is sent to its object", function()
    local Hit = loadHit()
    local Likes = Component.define("likes", {}, { relationship = true })
    local count = 0
    function Likes:OnHit() count += 1 end
    Hit:send(GameObject.spawn("fan", Likes(GameObject.spawn("a")), Likes(GameObject.spawn("b"))))
    expectEqual(count, 2)
end)

test("an inactive object gets what is sent to it, and no broadcast", function()
    local Hit = loadHit()
    local health = spawn("health")
    health.gameObject:setActive(false)
    Hit:broadcast({ damage = 10 })
    Hit:send(health.gameObject)
    expectEqual(health.hp, 99)
end)

test("handlers may destroy and spawn, and each survivor gets the event once", function()
    local Hit = loadHit([[
        function Health:OnHit()
            print(self.gameObject.name)
            GameObject.spawn("late", Health)
            if self.gameObject.name == "a" then
                GameObject.find("b"):destroy()
                self.gameObject:destroy()
            end
        end
    ]])
    for _, name in { "a", "b", "c", "d" } do
        spawn("health", name)
    end
    Hit:broadcast()
    expectEqual(loggedWords(), "a c d ")
end)

test("a handler's error stops only that instance, until a reload", function()
    local Hit = loadHit([[ function Health:OnHit() self.hp -= 1; assert(self.hp > 0, "dead") end ]])
    local weak, strong = spawn("health", "weak"), spawn("health")
    weak.hp = 1
    Hit:broadcast()
    Hit:broadcast()
    expectText(Host.logs(), 'OnHit of health on "weak" failed', "health.luau:3: dead")
    expectEqual(`{weak.hp} {strong.hp}`, "0 98")
    expectLoad("health.luau", HEALTH)
    Hit:broadcast()
    expectEqual(weak.hp, -1)
end)

test("a chain ends at the limit with an error, and its earlier links go on", function()
    local Hit = loadHit([[
        function Health:OnHit() self.hp -= 1; require("./hit"):send(self.gameObject) end
    ]])
    local health = spawn("health")
    Hit:send(health.gameObject)
    expectEqual(health.hp, 100 - 64)
    expectText(Host.logs(), 'cannot send "game.hit" from a handler of "game.hit"', "64 deep")
    local Count = Event.define("count", { left = 0 })
    Component.define("counter", {}).OnCount = function(_, count)
        if count.left > 1 then
            Count:broadcast({ left = count.left - 1 })
        end
    end
    spawn("counter")
    Count:broadcast({ left = 64 })
    expectEqual(Host.logs(), "")
end)

test("a chain that branches and catches the error ends too", function()
    local Hit = loadHit([[
        local Hit = require("./hit")
        function Health:OnHit()
            self.hp -= 1
            pcall(Hit.broadcast, Hit)
            pcall(Hit.broadcast, Hit)
        end
    ]])
    local health = spawn("health")
    Hit:broadcast()
    expectEqual(health.hp, 100 - 64)
end)

test("the method follows from the name, unless it is given", function()
    local Died = Event.define("game.enemy_died")
    local Other = Event.define("ui.enemy_died", nil, { method = "Cheer" })
    local Crowd = Component.define("crowd", {})
    function Crowd:OnEnemyDied() print("died") end
    function Crowd:Cheer() print("cheer") end
    spawn("crowd")
    Died:broadcast()
    Other:broadcast()
    expectEqual(loggedWords(), "died cheer ")
end)

test("a definition that clashes or is malformed fails the load", function()
    loadHit()
    local function refused(source: string, ...)
        expectLoadError("other.luau", source, "other.luau:1:", ...)
    end
    refused([[ Event.define("game.hit") ]], "already defined by hit.luau")
    refused([[ Event.define("a") Event.define("a") ]], "already defined by other.luau")
    refused([[ Event.define("ui.hit") ]], 'OnHit, as those of "game.hit"')
    refused([[ Event.define("destroy") ]], "OnDestroy, which is a callback")
    refused([[ Event.define("a", { n = Field.u8(300) }) ]], '"n"')
    refused([[ Event.define("a", {}, { metod = "A" }) ]], 'did you mean "method"')
    refused([[ Event.define("a", {}, { method = "" }) ]], "`method`")
    refused([[ Event.define(5) ]], "must be a string")
    refused([[ require("./hit"):broadcast() ]], "top level")
    expectEqual(Event.find("a"), nil)
end)

test("defining in a callback is an error", function()
    loadHit([[ function Health:Awake() Event.define("late") end ]])
    spawn("health")
    expectText(Host.logs(), "Event.define belongs at a script's top level")
end)

test("a reload replaces the fields, and a held event stays valid", function()
    local Hit = loadHit()
    local health = spawn("health")
    expectLoad("hit.luau", [[ return Event.define("game.hit", { damage = 20, crit = false }) ]])
    Hit:broadcast({ crit = true })
    expectEqual(health.hp, 80)
    expectEqual(Event.find("game.hit"), Hit)
    expectError(function() Hit:broadcast({ how = "cut" }) end, '"how"')
end)

test("a failed load leaves the events as they were", function()
    local Hit = loadHit()
    local health = spawn("health")
    local changed = [[ Event.define("game.hit", { damage = 20 }) Event.define("fresh") ]]
    expectLoadError("hit.luau", changed .. [[ error("late") ]], "late")
    expectLoadError("hit.luau", [[ Event.define("enable") Component.define("extra", {}) ]], "On")
    Hit:broadcast()
    expectEqual(health.hp, 99)
    expectEqual(Event.find("fresh"), nil)
    expectEqual(Component.find("extra"), nil)
end)

test("an event that its script lets go of cannot be sent, and may move to another", function()
    local Hit = loadHit()
    local health = spawn("health")
    expectLoad("hit.luau", "")
    expectEqual(Event.find("game.hit"), nil)
    expectError(function() Hit:broadcast() end, "no script defines it any more")
    expectLoad("elsewhere.luau", HIT)
    Hit:broadcast()
    expectEqual(health.hp, 99)
end)

test("a game of events and timers plays the same after a restore", function()
    loadHit([[
        local Hit = require("./hit")
        function Health:Start() self:every(math.random(1, 5) / 60, "Lash") end
        function Health:Lash() Hit:broadcast({ damage = math.random(0, 9) }) end
    ]])
    local health = spawn("health")
    spawn("health")
    Host.step(7)
    local snapshot = Host.snapshot()
    Host.step(30)
    local hp, checksum = health.hp, Host.checksum()
    Host.restore(snapshot)
    assert(health.hp > hp)
    Host.step(30)
    expectEqual(Host.checksum(), checksum)
end)
