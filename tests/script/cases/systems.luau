-- `System.define`.

local function system(name: string, options: string?, body: string?): string
    local run = body or `print("{name}")`
    return `System.define(\{ name = "{name}", run = function(dt) {run} end, {options or ""} })\n`
end

-- What one frame prints, on one line.
local function frame(): string
    Host.logs()
    Host.step()
    return (Host.logs():gsub("\n", " "):gsub(" $", ""))
end

test("systems run by phase, then order, then after classes and by name", function()
    expectLoad("b.luau", system("late", 'phase = "LateUpdate", order = -9') .. system("z") .. system("first", "order = -1"))
    expectLoad("a.luau", system("update", 'phase = "Update"') .. system("y", 'phase = "FixedUpdate"') .. [[
        local Class = Component.define("zz", {})
        function Class:FixedUpdate() print("class") end
    ]])
    GameObject.spawn(nil, Component.find("zz"))
    expectEqual(frame(), "first class y z update late")
end)

test("a system gets the time step and may change the world", function()
    local Mover = Component.define("mover", { x = 0 })
    System.define({ name = "move", run = function(dt)
        for _, mover in World.query(Mover) do
            mover.x += dt
            GameObject.spawn(nil, Mover)
        end
    end })
    local mover = GameObject.spawn(nil, Mover):get(Mover)
    Host.step(2)
    expectEqual(mover.x, 2 / 60)
    expectEqual(World.count(Mover), 4)
end)

test("a reload swaps, moves, adds and removes systems", function()
    expectLoad("other.luau", system("other"))
    expectLoad("s.luau", system("a") .. system("b") .. system("c"))
    expectLoad("s.luau", system("a", "order = 1", 'print("A")') .. system("c", 'phase = "Update"') .. system("d"))
    expectEqual(frame(), "d other A c")
    expectLoad("s.luau", "")
    expectLoad("other.luau", system("other") .. system("a"))
    expectEqual(frame(), "a other")
end)

test("a failed reload changes no system", function()
    expectLoad("s.luau", system("a") .. system("b"))
    local changed = system("a", "order = 1", 'print("A")') .. system("new")
    expectLoadError("s.luau", changed .. 'error("no")', "no")
    expectLoadError("s.luau", changed .. 'Component.define("bad", { x = Field.i32(5, { max = 1 }) })', "bad")
    expectLoadError("s.luau", changed .. 'Component.define("bad", {}, { requires = { "absent" } })', "bad")
    expectLoadError("s.luau", changed .. system(""), "s.luau:3", "its name is missing")
    expectEqual(frame(), "a b")
    expectLoad("s.luau", changed)
    expectEqual(frame(), "new A")
end)

test("a system that fails is logged once and stopped until a reload", function()
    expectLoad("s.luau", system("a", nil, 'for _ in World.query(Transform) do error("oops") end') .. system("b"))
    GameObject.spawn(nil, Transform)
    expectText(frame(), "the system a failed", "s.luau:1: oops")
    expectEqual(frame(), "b")
    expectLoad("s.luau", system("a") .. system("b"))
    expectEqual(frame(), "a b")
end)

test("a restore to before a failure runs the system again", function()
    expectLoad("s.luau", system("a", nil, 'assert(not GameObject.find("bomb")) print("a")'))
    local snapshot = Host.snapshot()
    GameObject.spawn("bomb")
    expectText(frame(), "failed")
    Host.restore(snapshot)
    expectEqual(frame(), "a")
    expectEqual(frame(), "a")
end)

test("an endless system runs out of budget and the frame goes on", function()
    expectLoad("s.luau", system("a", nil, "while true do end") .. system("b", nil, 'for _ = 1, 9 do end print("went on")'))
    expectText(frame(), "the system a failed", "step budget", "went on")
end)

test("a definition says what is wrong with it", function()
    expectLoad("s.luau", system("a"))
    expectLoadError("t.luau", system("a"), "t.luau:1", "already defined at s.luau:1")
    expectLoadError("s.luau", system("a") .. system("a"), "s.luau:2", "already defined at s.luau:1")
    expectLoadError("t.luau", system("b", 'phase = "Tick"'), '"FixedUpdate", "Update" or "LateUpdate"')
    expectLoadError("t.luau", system("b", "order = 0.5"), "`order` must be a whole number")
    expectLoadError("t.luau", system("b", "ordr = 1"), 'did you mean "order"')
    expectLoadError("t.luau", 'System.define({ name = "b" })', "`run` must be a function")
    expectLoadError("t.luau", "System.define({ run = print })", "`name` must be a string")
    expectLoad("t.luau", system("b", nil, system("c")))
    expectText(frame(), "System.define belongs at a script's top level")
end)
