-- When callbacks run, and what an error in one does.

local CALLBACKS = {
    "Awake", "OnEnable", "Start", "FixedUpdate", "Update", "LateUpdate", "OnDisable", "OnDestroy",
}

local calls = {}

local function takeCalls(): string
    local text = table.concat(calls, " ")
    table.clear(calls)
    return text
end

local function defineRecorder(name: string, callbacks: { string }, options)
    local class = Component.define(name, {}, options)
    for _, callback in callbacks do
        class[callback] = function()
            table.insert(calls, name .. callback)
        end
    end
    return class
end

local function count(text: string, part: string): number
    return #string.split(text, part) - 1
end

test("the callbacks of a whole life run in order", function()
    local object = GameObject.spawn("one", defineRecorder("a", CALLBACKS))
    expectEqual(takeCalls(), "aAwake aOnEnable")
    Host.step(2)
    expectEqual(takeCalls(), "aStart aFixedUpdate aUpdate aLateUpdate aFixedUpdate aUpdate aLateUpdate")
    object:destroy()
    Host.step()
    expectEqual(takeCalls(), "aOnDisable aOnDestroy")
end)

test("an inactive ancestor disables a component, and Start runs only once", function()
    local parent, object = GameObject.spawn("parent"), GameObject.spawn("child")
    object:setParent(parent)
    parent:setActive(false)
    object:add(defineRecorder("a", { "Awake", "OnEnable", "Start", "Update", "OnDisable", "OnDestroy" }))
    Host.step()
    expectEqual(takeCalls(), "aAwake")
    for _, expected in { "aOnEnable aStart aUpdate aOnDisable", "aOnEnable aUpdate aOnDisable" } do
        parent:setActive(true)
        Host.step()
        parent:setActive(false)
        Host.step()
        expectEqual(takeCalls(), expected)
    end
    parent:destroy()
    expectEqual(takeCalls(), "aOnDestroy")
end)

test("classes run by order and then by name, a phase at a time", function()
    local phases = { "Update", "LateUpdate" }
    GameObject.spawn("one", defineRecorder("c", phases), defineRecorder("a", phases, { order = 1 }),
        defineRecorder("z", phases, { order = -1 }), defineRecorder("b", phases))
    Host.step()
    expectEqual(takeCalls(), "zUpdate bUpdate cUpdate aUpdate zLateUpdate bLateUpdate cLateUpdate aLateUpdate")
end)

test("a requirement wakes first and is destroyed last", function()
    local ends = { "Awake", "OnDestroy" }
    local Needed = defineRecorder("z", ends)
    GameObject.spawn("one", defineRecorder("a", ends, { requires = { Needed } })):destroy()
    expectEqual(takeCalls(), "zAwake aAwake aOnDestroy zOnDestroy")
end)

test("OnDestroy can still read its fields and its object", function()
    local Note = Component.define("note", { text = Field.string("farewell") })
    function Note:OnDestroy()
        table.insert(calls, `{self.text} {self.gameObject.name}`)
        self.gameObject:destroy()
    end
    GameObject.spawn("world", Note):remove(Note)
    expectEqual(takeCalls(), "farewell world")
    expectEqual(GameObject.find("world"), nil)
end)

test("an Update may spawn and destroy, and each survivor still runs once", function()
    local Cell = Component.define("cell", { victim = GameObject, updates = 0 })
    function Cell:Update()
        self.updates += 1
        if self.victim then
            self.victim:destroy()
            GameObject.spawn("young", Cell)
        end
    end
    for _ = 1, 500 do
        local hunter = GameObject.spawn("old", Cell)
        hunter:get(Cell).victim = GameObject.spawn("prey", Cell)
    end
    Host.step()
    for object, cell in World.query(Cell) do
        expectEqual(cell.updates, if object.name == "old" then 1 else 0)
    end
    expectEqual(World.count(Cell), 1000)
    expectEqual(Host.logs(), "")
end)

test("a component that destroys its object in Awake leaves nothing behind", function()
    local Brief = defineRecorder("a", CALLBACKS)
    function Brief:Awake()
        self.gameObject:destroy()
    end
    expectEqual(GameObject.spawn("brief", Brief):isAlive(), false)
    Host.step()
    expectEqual(takeCalls(), "aOnDestroy")
end)

local FRAGILE = [[
    local Fragile = Component.define("fragile", { breaks = false, frames = 0 })
    function Fragile:LateUpdate() self.frames += 1 end
    local count = Fragile.%s or function() end
    function Fragile:%s()
        assert(not self.breaks or MENDED, "broken")
        count(self)
    end
]]

test("an error stops only that instance, is logged once, and a reload revives it", function()
    for _, callback in { "Start", "FixedUpdate", "Update", "LateUpdate" } do
        local source = FRAGILE:format(callback, callback)
        expectLoad("fragile.luau", source)
        local Fragile, all = Component.find("fragile"), {}
        for number = 1, 300 do
            all[number] = GameObject.spawn(`n{number}`, Fragile):get(Fragile)
        end
        all[250].breaks = true
        Host.logs()
        Host.step(5)
        local log = Host.logs()
        expectText(log, `{callback} of fragile on "n250"`, "fragile.luau:5: broken")
        expectEqual(count(log, "broken"), 1)
        for number, fragile in all do
            expectEqual(fragile.frames, if number == 250 then 0 else 5)
        end
        expectLoad("fragile.luau", "local MENDED = true " .. source)
        Host.step()
        expectEqual(all[250].frames, 1)
        for _, fragile in all do
            fragile.gameObject:destroy()
        end
    end
end)

test("an error in OnEnable, OnDisable or OnDestroy does not stop the change", function()
    for _, callback in { "OnEnable", "OnDisable", "OnDestroy" } do
        local Fragile = Component.define(callback, {})
        Fragile[callback] = function()
            error({ "a table as an error" })
        end
        local object = GameObject.spawn("one", Fragile)
        object:destroy()
        expectEqual(object:isAlive(), false)
        expectEqual(count(Host.logs(), `{callback} of {callback}`), 1)
    end
end)

test("a thousand instances that fail at one line do not bury the log", function()
    local Fragile = Component.define("fragile", {})
    function Fragile:Update()
        error("broken")
    end
    for _ = 1, 1000 do
        GameObject.spawn("one", Fragile)
    end
    Host.step(3)
    local log = Host.logs()
    expectEqual(count(log, "broken"), 3)
    expectText(log, "more instances of fragile")
end)

test("a callback cannot yield, step the engine or load a script", function()
    local actions = {
        function() coroutine.yield() end,
        function() Host.step() end,
        function() assert(Host.load("inner.luau", "")) end,
        function() Host.snapshot() end,
        function() Component.define("inner", {}) end,
    }
    for number, action in actions do
        local Greedy = Component.define(`greedy{number}`, {})
        Greedy.Update = action
        GameObject.spawn("one", Greedy)
        coroutine.wrap(Host.step)()
        expectText(Host.logs(), `Update of greedy{number} on "one" failed`)
    end
    expectEqual(Time.tick, #actions)
end)

test("a misspelt callback gets a warning", function()
    expectLoad("typo.luau", 'local Typo = Component.define("typo", {}) function Typo:Updte() end')
    expectText(Host.logs(), "Updte", 'did you mean "Update"')
end)
