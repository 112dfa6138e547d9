-- Each rule is tried on a component with C types and on one with bare names.
local STYLES = {
    typed = { { "current", "int32_t" }, { "maximum", "int32_t" } },
    bare = { "current", "maximum" },
}

local function defineHealth(fields, keys)
    local definition = { name = "health", fields = fields, defaults = { 100, 100 } }
    for key, value in keys or {} do
        definition[key] = value
    end
    return Component.define(definition)
end

local function alike(title, run)
    for _, style in { "typed", "bare" } do
        test(`{title} ({style})`, function()
            run(function(keys)
                return defineHealth(STYLES[style], keys)
            end, style)
        end)
    end
end

local function expectHealth(health, current, maximum)
    expectEqual(`{health.current}/{health.maximum}`, `{current}/{maximum}`)
end

alike("arguments map to fields in order", function(define)
    expectHealth(define()(80, 120), 80, 120)
end)

alike("a value can be changed, and is applied before Awake", function(define)
    local Health, seen = define(), nil
    function Health:Awake()
        seen = `{self.current}/{self.maximum}`
    end
    local value = Health(80, 120)
    value.current += 5
    expectHealth(GameObject.spawn("a"):add(value), 85, 120)
    expectEqual(seen, "85/120")
    value.maximum = 90
    expectHealth(GameObject.spawn("b", Transform, value):get(Health), 85, 90)
    expectEqual(seen, "85/90")
    expectHealth(GameObject.find("a"):get(Health), 85, 120)
end)

alike("too many arguments is an error", function(define)
    local Health = define()
    expectError(function()
        Health(1, 2, 3)
    end, "too many arguments", "health takes 2 (current, maximum)", "got 3")
end)

alike("defaults fill what was omitted", function(define)
    local Health = define({ defaults = { 7, 9 } })
    expectHealth(Health(), 7, 9)
    expectHealth(Health(1), 1, 9)
    expectHealth(Health(nil, 2), 7, 2)
end)

alike("a nil slot declares no default", function(define, style)
    local Health = define({ defaults = { nil, 9 } })
    local none = if style == "typed" then 0 else nil
    expectHealth(Health(), none, 9)
    expectHealth(GameObject.spawn("a", Health):get(Health), none, 9)
end)

test("false is a real default and a real argument", function()
    local Switch = Component.define({
        name = "switch",
        fields = { "bare", { "typed", Field.bool(true) }, "other" },
        defaults = { false, false, true },
    })
    local plain = GameObject.spawn("a", Switch):get(Switch)
    expectEqual(`{plain.bare} {plain.typed} {plain.other}`, "false false true")
    expectEqual(GameObject.spawn("b", Switch(nil, nil, false)):get(Switch).other, false)
end)

alike("new goes through the positional path", function(define)
    local received
    local Health = define({
        init = function(_, ...)
            received = table.pack(...)
        end,
    })
    expectHealth(Health.new({ maximum = 120 }), 100, 120)
    expectEqual(`{received.n} {received[1]} {received[2]}`, "2 nil 120")
    expectHealth(Health.new(), 100, 100)
end)

alike("an unknown key in new gets a suggestion", function(define)
    local Health = define()
    expectError(function()
        Health.new({ curent = 80 })
    end, 'unknown field "curent" of health', 'did you mean "current"')
    expectError(function()
        Health:new({ current = 80 })
    end, "with a dot")
end)

alike("init sees assignments and defaults, and may derive values", function(define)
    local Health = define({
        init = function(health)
            health.current = math.min(health.current, health.maximum)
        end,
    })
    expectHealth(Health(500), 100, 100)
    expectHealth(Health(nil, 30), 30, 30)
end)

alike("when init raises nothing is added", function(define)
    local Health = define({
        defaults = { 100, 50 },
        requires = { Transform },
        init = function(health)
            assert(health.current <= health.maximum, "too much health")
        end,
    })
    local object = GameObject.spawn("a")
    local before = Host.checksum()
    expectError(function()
        object:add(Health)
    end, "too much health")
    expectError(function()
        GameObject.spawn("b", Shape, Health)
    end, "too much health")
    expectEqual(Host.checksum(), before)
end)

test("init needs fields or a new, and defaults need fields", function()
    local function nothing() end
    expectError(function()
        Component.define({ name = "a", init = nothing })
    end, "`init`", "neither fields nor a `new`")
    expectError(function()
        Component.define({ name = "a", defaults = { 1 } })
    end, "`defaults`", "no fields")
    expectError(function()
        Component.define({ name = "a", fields = { "x" }, defaults = { 1, 2 } })
    end, "2 `defaults`", "1 fields")
    expectEqual(Component.find("a"), nil)
    Component.define({ name = "a", init = nothing, new = nothing })
end)

alike("__call replaces the mapping, and init runs only when asked", function(define)
    local inits, Health = 0, nil
    Health = define({
        init = function()
            inits += 1
        end,
        __call = function(health, percent, runsInit)
            expectHealth(health, 100, 100)
            health.current = (percent or 1) * 2
            if runsInit then
                Health.init(health)
            end
        end,
    })
    expectHealth(Health(5, false, "more than there are fields"), 10, 100)
    expectEqual(inits, 0)
    Health(5, true)
    expectEqual(inits, 1)
    expectHealth(Health.new({ current = 4, maximum = 1 }), 8, 100)
    expectEqual(inits, 2)
    expectHealth(GameObject.spawn("a", Health):get(Health), 2, 100)
end)

alike("a new of its own returns an instance or a table of fields", function(define)
    local Health
    Health = define({
        new = function(how)
            return if how == "instance" then Health(1, 2) else how
        end,
    })
    expectHealth(Health.new("instance"), 1, 2)
    expectHealth(GameObject.spawn("a", Health.new({ maximum = 3 })):get(Health), 100, 3)
    expectError(function()
        Health.new({ maximun = 3 })
    end, 'did you mean "maximum"')
    expectError(function()
        Health.new(5)
    end, "returned by `new`", "got 5")
end)

alike("a scene file runs no constructor", function(define)
    local Health = define({
        init = function(health)
            health.current = 1
        end,
    })
    assert(Host.open([[{"format": "instar-scene", "version": 1,
        "objects": [{"name": "a", "components": {"health": {}}}]}]]))
    expectHealth(GameObject.find("a"):get(Health), 100, 100)
    expectHealth(GameObject.spawn("b", Health):get(Health), 1, 100)
end)

alike("requires is transitive, and adds only what is missing, before Awake", function(define)
    local Health = define({ requires = { Transform } })
    local Body = Component.define({ name = "body", requires = { Health(5, 6) } })
    local Boss, seen = Component.define({ name = "boss", requires = { Body } }), {}
    function Boss:Awake()
        table.insert(seen, self.gameObject:get(Health).current)
        assert(self.gameObject:get(Transform))
    end
    local boss = GameObject.spawn("a", Boss)
    GameObject.spawn("b", Health(1)):add(Boss)
    GameObject.spawn("c", Boss, Health(2))
    expectEqual(table.concat(seen, " "), "5 1 2")
    expectError(function()
        boss:remove(Health)
    end, "body requires it")
    assert(boss:remove(Boss) and boss:remove(Body) and boss:remove(Health))
end)

alike("a required class is constructed, once", function(define)
    local inits = 0
    local Health = define({
        init = function(health)
            inits += 1
            health.current = 42
        end,
    })
    local First = Component.define({ name = "first", requires = { Health } })
    local Second = Component.define({ name = "second", requires = { Health, First } })
    local object = GameObject.spawn("a", Second)
    expectHealth(object:get(Health), 42, 100)
    assert(object:remove(Second))
    object:add(Second)
    expectEqual(inits, 1)
end)

alike("a value has its class's methods, and no object", function(define)
    local Health = define()
    function Health:share()
        return self.current / self.maximum
    end
    expectEqual(Health(25):share(), 0.25)
    expectError(function()
        return Health().gameObject
    end, "on no object yet")
end)

test("a value checks writes as an instance does", function()
    local Health = defineHealth({ { "current", Field.i32(0, { max = 500 }) }, { "maximum", "uint8_t" } })
    for arguments, message in {
        [{ 501 }] = "health.current: 501 is above the maximum, 500",
        [{ 1.5 }] = "1.5 has a fraction",
        [{ "x" }] = "expected a whole number, got string",
        [{ 1, 256 }] = "256 is out of range for u8",
    } do
        expectError(function()
            Health(table.unpack(arguments))
        end, message)
    end
end)

test("C types give kinds and arrays", function()
    local Sample = Component.define({
        name = "sample",
        fields = {
            { "ratio", "float" },
            { "weights", "double[4]" },
            { "flags", " unsigned  char [2] " },
            { "on", "bool" },
            { "friend", GameObject },
        },
        defaults = { 0.1, { 1, 2, 3, 4 }, 7 },
    })
    local value = Sample()
    value.weights[2] = 20
    local sample = GameObject.spawn("a", value):get(Sample)
    expectEqual(sample.ratio, vector.create(0.1, 0, 0).x)
    expectEqual(`{#sample.weights} {sample.weights[2]} {sample.flags[2]} {sample.on}`, "4 20 7 false")
    expectEqual(Sample().weights[2], 2)
    expectText(Host.save(), '"ratio": {"kind": "f32"', '"flags": {"kind": "u8", "count": 2')
    value.weights[2] = "x"
    expectError(function()
        GameObject.spawn("b", value)
    end, "sample.weights", "expected a number")
end)

test("a wrong entry in fields is named", function()
    for entry, message in {
        [{ "p", "float *" }] = "is a pointer",
        [{ "p", "char[32]" }] = "Field.string",
        [{ "p", "flaot" }] = 'did you mean "float"',
        [{ "p", "int[0]" }] = "an array has from 1",
        [{ "p", "int", 5 }] = "a name and a type, and nothing else",
        [{ "p" }] = 'field "p" has nil',
        [5] = "entry 1 of `fields`",
    } do
        expectError(function()
            Component.define({ name = "a", fields = { entry } })
        end, 'cannot define "a"', message)
    end
    expectError(function()
        Component.define({ name = "a", feilds = {} })
    end, 'did you mean "fields"')
end)

test("no fields makes a tag", function()
    local Enemy = Component.define({ name = "enemy" })
    assert(GameObject.spawn("a", Enemy()):get(Enemy))
    GameObject.spawn("b", Enemy)
    expectEqual(World.count(Enemy), 2)
    expectError(function()
        Enemy(1)
    end, "enemy takes 0")
end)

test("construction by position needs a written order", function()
    local Written = Component.define("written", { zeta = 1, alpha = 2 }, { defaults = { 3 } })
    expectEqual(`{Written(nil, 5).zeta} {Written(nil, 5).alpha}`, "3 5")
    local fields = { zeta = 1, alpha = 2 }
    local Built = Component.define("built", fields)
    expectError(function()
        Built(5)
    end, "order of its fields was never written")
    expectEqual(Built.new({ zeta = 5 }).zeta, 5)
    expectEqual(Built().alpha, 2)
end)

test("a class from C is constructed in the same way", function()
    local at = vector.create(1, 2, 3)
    local object = GameObject.spawn("a", Shape.new({ kind = "box" }), Transform(at))
    expectEqual(object:get(Transform).position, at)
    expectEqual(object:get(Transform).scale, vector.one)
    expectEqual(object:get(Shape).kind, "box")
end)

test("a container becomes the class, with what it inherits", function()
    local Base = { describe = function(self)
        return `{self.current} left`
    end }
    local Health = setmetatable({ LIMIT = 5 }, { __index = Base })
    function Health:Awake()
        self.current = Health.LIMIT
    end
    assert(rawequal(defineHealth(STYLES.typed, { container = Health }), Health))
    expectEqual(Component.find("health"), Health)
    expectEqual(GameObject.spawn("a", Health):get(Health):describe(), "5 left")
    expectError(function()
        Component.define({ name = "other", container = Health })
    end, "already the class of health")
end)

local WITH_CONTAINER = [[
    local Door = {}
    function Door:version() return %d end
    Component.define({ name = "door", container = Door, fields = { { "width", "float" } } })
    %s
]]

test("an old container stays valid across reloads, good and bad", function()
    expectLoad("door", WITH_CONTAINER:format(1, ""))
    local Door = Component.find("door")
    local object = GameObject.spawn("a", Door(2))
    expectLoadError("door", WITH_CONTAINER:format(2, "error('no')"), "no")
    expectEqual(Component.find("door"), Door)
    expectEqual(object:get(Door):version(), 1)
    expectLoad("door", WITH_CONTAINER:format(3, ""))
    expectEqual(object:get(Door), object:get(Component.find("door")))
    expectEqual(object:get(Door):version(), 3)
    expectEqual(Door(4).width, 4)
end)

test("a failed load gives a module's table back", function()
    expectLoad("shared", "return { answer = 42 }")
    expectLoadError("door", [[
        Component.define({ name = "door", container = require("./shared") })
        error("no")
    ]], "no")
    expectEqual(rawget(require("./shared"), "answer"), 42)
    expectEqual(getmetatable(require("./shared")), nil)
end)

test("a script constructs at its top level what it has just defined", function()
    local SOURCE = [[
        local Health = Component.define("health", { %s current = 100 })
        Component.define("boss", {}, { requires = { Health.new({ current = %d }) } })
    ]]
    expectLoad("boss", SOURCE:format("", 400))
    local Boss, Health = Component.find("boss"), Component.find("health")
    local early, kept = GameObject.spawn("a", Boss), Health(7)
    expectLoad("boss", SOURCE:format("armour = 1,", 500))
    expectEqual(early:get(Health).current, 400)
    expectEqual(GameObject.spawn("b", Boss):get(Health).current, 500)
    expectEqual(GameObject.spawn("c", kept):get(Health).current, 7)
end)

test("a reference in a value reads as nil once its target is gone", function()
    local Aim = Component.define("aim", { at = GameObject })
    local target = GameObject.spawn("target")
    local value = Aim(target)
    expectEqual(value.at, target)
    target:destroy()
    expectEqual(value.at, nil)
    expectEqual(GameObject.spawn("a", value):get(Aim).at, nil)
end)

test("a constructor may destroy the object that it was for", function()
    local object = GameObject.spawn("a")
    local Rash = Component.define("rash", { x = 0 }, {
        init = function()
            object:destroy()
        end,
    })
    expectError(function()
        object:add(Rash)
    end, "the object has been destroyed")
end)

test("a field named new or init hides the class's function", function()
    local Odd = Component.define({ name = "odd", fields = { "new", "init" }, init = function() end })
    local odd = GameObject.spawn("a", Odd(1, 2)):get(Odd)
    expectEqual(odd.new, 1)
    expectEqual(odd.init, 2)
end)

test("a definition takes its defaults and required values as they are at the call", function()
    expectLoad("loot", [[
        local contents = { gold = 1 }
        local Bag = Component.define({ name = "bag", fields = { "size", "contents" }, defaults = { 0, contents } })
        contents.gold = 2
        local value = Bag(10, { gold = 10 })
        Component.define({ name = "poor", requires = { value } })
        value.size, value.contents.gold = 99, 99
        Component.define({ name = "rich", requires = { value } })
    ]])
    local Bag = Component.find("bag")
    for name, expected in { bag = "0/1", poor = "10/10", rich = "99/99" } do
        local bag = GameObject.spawn("a", Component.find(name)):get(Bag)
        expectEqual(`{bag.size}/{bag.contents.gold}`, expected)
    end
end)

alike("an unknown key that resembles no field lists the fields", function(define)
    expectError(function()
        define().new({ hp = 1 })
    end, 'unknown field "hp" of health; it has current, maximum')
end)

test("a nil in requires is an error, also at the end", function()
    for _, list in { "Transform, Shap", "Transform, Component.find('later')" } do
        local source = `Component.define("a", \{}, \{ requires = \{ {list} } })`
        expectLoadError("a", source, "entry 2 of `requires`", "got nil")
    end
    expectLoad("a", "Component.define('a', {}, { requires = { Shape, table.unpack({}) } })")
end)

test("an array of references in a constructed value may hold nil, and what is gone", function()
    local Squad = Component.define("squad", { members = Field.object({ count = 3 }) })
    local fallen, standing = GameObject.spawn("fallen"), GameObject.spawn("standing")
    local value = Squad()
    value.members[1], value.members[2] = fallen, standing
    fallen:destroy()
    local members = GameObject.spawn("squad"):add(value).members
    assert(members[1] == nil and members[2] == standing and members[3] == nil)
    expectError(function() Squad({ fallen }) end, "destroyed")
end)
