-- Loading a script again.

local function define(fields: string, rest: string?, options: string?): string
    return `local Mover = Component.define("mover", \{ {fields} }, \{ {options or ""} })\n{rest or ""}`
end

local function start(source: string)
    expectLoad("mover.luau", source)
    local Mover = Component.find("mover")
    return GameObject.spawn("player", Mover):get(Mover), Mover
end

test("values are kept by name, and an added or retyped field takes its default", function()
    local mover = start(define("speed = 1, gone = 2, flag = 3, target = GameObject"))
    mover.speed, mover.target = 9, mover.gameObject
    expectLoad("mover.luau", define("target = GameObject, jump = 4.5, flag = true, speed = 2"))
    expectEqual(mover.speed, 9)
    expectEqual(mover.target, mover.gameObject)
    expectEqual(mover.jump, 4.5)
    expectEqual(mover.flag, true)
    expectError(function() return mover.gone end, 'unknown field "gone"')
end)

test("functions are swapped and removed, also under compiled code", function()
    local mover = start(define("x = 0, y = 0", [[
        function Mover:Update() self.x += 1 end
        function Mover:LateUpdate() self.y += 1 end
        function Mover:old() end
    ]]))
    Host.step(300)
    expectLoad("mover.luau", define("pad = Field.u8(7), y = 0, x = 0", "function Mover:Update() self.x += 1000 end"))
    Host.step(300)
    expectEqual(mover.x, 300300)
    expectEqual(mover.y, 300)
    expectEqual(mover.pad, 7)
    expectError(function() mover:old() end, "old")
end)

test("a loop that spans reloads sees each layout", function()
    local layouts = { define("x = 0"), define("a = 1, b = 2, x = 0"), define("b = true, x = 0") }
    local mover = start(layouts[1])
    for turn = 1, 3000 do
        mover.x += 1
        if turn % 300 == 0 then
            expectLoad("mover.luau", layouts[turn // 300 % 3 + 1])
        end
    end
    expectEqual(mover.x, 3000)
end)

test("OnReload runs on the migrated instance, and Awake and Start do not", function()
    local callbacks = [[
        function Mover:Awake() self.calls ..= "Awake " end
        function Mover:OnEnable() self.calls ..= "OnEnable " end
        function Mover:Start() self.calls ..= "Start " end
        function Mover:OnReload() self.calls ..= `OnReload {self.jump}` end
    ]]
    local mover = start(define('calls = Field.string("")', callbacks))
    Host.step()
    expectLoad("mover.luau", define('jump = 4, calls = Field.string("")', callbacks))
    Host.step()
    expectEqual(mover.calls, "Awake OnEnable Start OnReload 4")
end)

test("the migration report is one line", function()
    start(define("speed = 1, gone = 2", 'Component.define("other", { a = 1 })'))
    Host.logs()
    expectLoad("mover.luau", define("speed = 1, jump = 3", 'Component.define("other", { b = 1 })'))
    local log = Host.logs()
    expectEqual(#string.split(log, "\n"), 2)
    expectText(log, "reloaded mover.luau", "1 instance", "jump", "gone", "other")
end)

test("instances and classes that another script holds stay valid", function()
    local mover, Mover = start(define("speed = 1", "function Mover:describe() return 'old' end"))
    expectLoad("keeper.luau", [[
        local Mover, held = Component.find("mover"), {}
        return function(mover)
            held[1] = held[1] or mover
            return `{held[1]:describe()} {Mover.describe(held[1])}`
        end
    ]])
    local describe = require("./keeper")
    expectEqual(describe(mover), "old old")
    expectLoad("mover.luau", define("jump = 4, speed = 1", "function Mover:describe() return self.jump end"))
    expectEqual(describe(), "4 4")
    expectEqual(Component.find("mover"), Mover)
    expectEqual(GameObject.find("player"):get(Mover), mover)
end)

test("a script that fails, even halfway, leaves the last good version running", function()
    local mover = start(define("x = 0", "function Mover:Update() self.x += 1 end"))
    local changed = define("y = 0", [[
        function Mover:Update() error("the new version ran") end
        Component.define("extra", {})
        math.random()
    ]])
    local endings = {
        "error('halfway')", "local = 1", "Component.define('bad', { x = 'text' })",
        "Component.define('mover', {})", "Component.define('Transform', {})", "require('./absent')",
        "GameObject.spawn('early')", "Component.define('bad', { x = Field.u8(300) })",
    }
    for turn, ending in endings do
        local checksum = Host.checksum()
        expectLoadError("mover.luau", changed .. ending, "mover.luau:5")
        expectEqual(Host.checksum(), checksum)
        expectEqual(Component.find("extra"), nil)
        Host.step()
        expectEqual(mover.x, turn)
    end
end)

test("a failed script leaves no trace on another script's class", function()
    local mover = start(define("x = 0", "function Mover:Update() self.x += 1 end"))
    expectLoadError("patch.luau", 'Component.find("mover").Update = function() end error("no")', "no")
    Host.step()
    expectEqual(mover.x, 1)
end)

test("a script's top level may not touch the scene", function()
    start(define("x = 0"))
    for _, code in { "GameObject.spawn('a')", "GameObject.find('a')", "World.query(Transform)" } do
        expectLoadError("eager.luau", code, "top level")
    end
end)

test("a component that is no longer defined keeps its data, dormant", function()
    local source = define("x = 0", "function Mover:Update() self.x += 1 end")
    local mover = start(source)
    Host.step(2)
    expectLoad("mover.luau", "")
    expectText(Host.logs(), "mover: dormant, with 1 instance kept")
    Host.step(5)
    expectEqual(mover.x, 2)
    expectText(Host.save(), '"x": 2')
    expectLoad("elsewhere.luau", source)
    Host.step()
    expectEqual(mover.x, 3)
end)

test("was keeps the value of a field, a member and a component", function()
    local mover, Mover = start(define('hp = 1, mood = Field.enum({ "calm", "angry" })'))
    mover.hp, mover.mood = 40, "angry"
    local renamed = [[Component.define("walker", {
        health = Field.f64(1, { was = "hp" }),
        mood = Field.enum({ { "furious", was = "angry" }, "sad", "calm" }, "calm"),
    }, { was = "mover" })]]
    for _ = 1, 2 do
        expectLoad("mover.luau", renamed)
        expectEqual(mover.health, 40)
        expectEqual(mover.mood, "furious")
        expectEqual(Component.find("walker"), Mover)
        expectEqual(Component.find("mover"), nil)
    end
end)

test("convert, tighter limits and tuning adjust values", function()
    local mover, Mover = start(define("a = 7, b = 50, c = Field.f64(1, { tuning = true }), d = 1"))
    local tuned = GameObject.spawn("tuned", Mover):get(Mover)
    tuned.c = 5
    expectLoad("mover.luau", define([[a = Field.i32(0, { convert = true }), b = Field.f64(0, { max = 10 }),
        c = Field.f64(2, { tuning = true }), d = 2]]))
    expectEqual(`{mover.a} {mover.b} {mover.c} {tuned.c} {mover.d}`, "7 10 2 5 1")
end)

test("migrate runs once, when the version rises, and sees the old values", function()
    local mover = start(define("kmh = 36, runs = 0", nil, "version = 1"))
    local source = define("speed = 0, runs = 0, from = 0", nil, [[version = 3,
        migrate = function(new, old, version)
            new.speed, new.from = old.kmh / 3.6, version
            new.runs += 1
        end]])
    expectLoad("mover.luau", source)
    expectLoad("mover.luau", source)
    expectEqual(`{mover.speed} {mover.runs} {mover.from}`, "10 1 1")
end)

test("migrate also serves an old snapshot", function()
    local mover = start(define("kmh = 36"))
    local snapshot = Host.snapshot()
    expectLoad("mover.luau", define("speed = 0", nil,
        "version = 1, migrate = function(new, old) new.speed = old.kmh / 3.6 end"))
    mover.speed = 0
    Host.restore(snapshot)
    expectEqual(mover.speed, 10)
end)

test("a migrate that fails for one instance changes none", function()
    local first, Mover = start(define("x = 1"))
    GameObject.spawn("second", Mover):get(Mover).x = 2
    local checksum = Host.checksum()
    local failures = {
        ["error('no way')"] = "no way",
        ["new.y = 300"] = "300",
        ["new.z = 1"] = '"z"',
        ["return { y = old.x }"] = "would be ignored",
        ["return false"] = "would be ignored",
        ["GameObject.spawn('sneaky')"] = "spawn",
    }
    for code, part in failures do
        local options = `version = 1, migrate = function(new, old) if old.x == 2 then {code} end end`
        expectLoadError("mover.luau", define("y = Field.u8(0)", nil, options), part)
        expectEqual(Host.checksum(), checksum)
        expectEqual(first.x, 1)
    end
end)

test("a requirement that a reload adds reaches existing instances", function()
    local mover = start(define("x = 0"))
    expectLoad("mover.luau", define("x = 0", nil, "requires = { Shape }"))
    assert(mover.gameObject:get(Shape))
end)

test("a define that fails halfway fails the load, even under pcall", function()
    local mover = start(define("x = 0", "function Mover:Update() self.x += 1 end"))
    for _, name in { "mover", "fresh" } do
        local source = `pcall(Component.define, "{name}", \{ x = 0 }, \{ container = \{ x = print } })`
        expectLoadError("mover.luau", source, 'cannot set "x"')
    end
    Host.step(1)
    expectEqual(mover.x, 1)
    expectEqual(Component.find("fresh"), nil)
end)

test("a load cannot rename a component and give its old name to another", function()
    local mover = start(define("x = 0"))
    mover.x = 7
    local rename = 'Component.define("walker", { x = 0 }, { was = "mover" })\n'
    expectLoadError("mover.luau", rename .. define("y = 0"), 'renames it to "walker"')
    expectLoad("mover.luau", rename)
    expectLoad("mover.luau", rename .. define("y = 0"))
    expectEqual(mover.gameObject:get(Component.find("walker")).x, 7)
    expectEqual(mover.gameObject:get(Component.find("mover")), nil)
end)

test("a callback that another script puts on a class runs, unless that script fails", function()
    local mover = start(define("x = 0", "return Mover"))
    local extension = 'local Mover = require("./mover") function Mover:Update() self.x += 1 end'
    expectLoadError("more.luau", `{extension} error("halfway")`, "halfway")
    Host.step(1)
    expectEqual(Host.logs():find("Update"), nil)
    expectLoad("more.luau", extension)
    expectLoadError("mover.luau", define("x = 0", "function Mover:Start() end error('halfway')"))
    Host.step(2)
    expectEqual(mover.x, 2)
end)

test("an instance that a reload revived keeps running after an older snapshot is restored", function()
    local mover = start(define("x = 0", "function Mover:Update() error('broken') end"))
    Host.step(1)
    local snapshot = Host.snapshot()
    expectLoad("mover.luau", define("x = 0", "function Mover:Update() self.x += 1 end"))
    Host.restore(snapshot)
    Host.step(1)
    expectEqual(mover.x, 1)
end)

test("a top level cannot write to an instance that a module has kept", function()
    expectLoad("kept", [[
        local Kept, module = Component.define("kept", { n = 1, hp = Field.i32(1) }), {}
        function Kept:Awake() module.instance = self end
        return module
    ]])
    local object = GameObject.spawn("a", Component.find("kept"))
    local instance = object:get(Component.find("kept"))
    instance.n = 2
    for _, field in { "n", "hp" } do
        expectLoadError("meddler", `require("./kept").instance.{field} = 5`, "may not change the scene")
    end
    expectEqual(`{instance.n} {instance.hp}`, "2 1")
    instance.n = 3
    expectEqual(instance.n, 3)
end)

test("a top level cannot change a kept instance's table in place", function()
    expectLoad("kept", [[ Component.define("kept", { bag = Field.table({ n = 1 }) }) return {} ]])
    local instance = GameObject.spawn("a"):add(Component.find("kept"))
    require("./kept").instance = instance
    for _, ending in { "error('no')", "" } do
        Host.load("meddler", `require("./kept").instance.bag.n = 5 {ending}`)
        expectText(Host.logs(), "cannot write back kept.bag", "may not change the scene")
        expectEqual(instance.bag.n, 1)
    end
end)

test("migrate cannot write to a live instance, in a reload or for a file", function()
    expectLoad("kept", [[ Component.define("kept", { n = 1, hp = Field.i32(1) }) return {} ]])
    expectLoad("old", [[ Component.define("old", {}) ]])
    local instance = GameObject.spawn("a"):add(Component.find("kept"))
    require("./kept").instance = instance
    for version, field in { "n", "hp" } do
        local source = `local kept = require("./kept") Component.define("old", \{}, \{\z
            version = {version}, migrate = function() kept.instance.{field} = 5 end })`
        local old = GameObject.spawn("b", Component.find("old"))
        local text = Host.save()
        instance[field] = 2
        expectLoadError("old", source, "may not change the scene")
        old:destroy()
        expectLoad("old", source)
        instance[field] += 1
        local isOpen, problem = Host.open(text)
        assert(not isOpen)
        expectText(problem, "may not change the scene")
        expectEqual(instance[field], 3)
    end
end)
