-- `after`, `every` and `cancel`.

local CLOCK = [[
    local Clock = Component.define("clock", { timer = 0, rung = 0, trail = Field.string("") })
    function Clock:Ring() self.rung += 1; self.trail ..= `{Time.tick} ` end
    function Clock:Say() print(self.gameObject.name) end
    function Clock:Break() error("broken") end
]]

local function spawnClock(name: string?)
    local Clock = Component.find("clock")
    return GameObject.spawn(name or "clock", Clock):get(Clock)
end

local function newClock(extra: string?)
    expectLoad("clock.luau", CLOCK .. (extra or ""))
    return spawnClock()
end

local function countOf(text: string, part: string): number
    return #string.split(text, part) - 1
end

local function loggedWords(): string
    return (string.gsub(Host.logs(), "%s+", " "))
end

test("after calls once, and every calls again and again", function()
    local once, again = newClock(), spawnClock()
    once:after(0.5, "Ring")
    again:every(0.5, "Ring")
    Host.step(100)
    expectEqual(once.trail, "30 ")
    expectEqual(again.trail, "30 60 90 ")
end)

test("seconds round to the nearest tick, and to at least one", function()
    local clock = newClock()
    for _, ticks in { 0, 0.4, 2.4, 2.6, 6.0000001 } do
        clock:after(ticks / 60, "Ring")
    end
    Host.step(10)
    expectEqual(clock.trail, "1 1 2 3 6 ")
end)

test("timers of one tick fire in the order that they were set", function()
    local first, second, third = newClock(), spawnClock("second"), spawnClock("third")
    third:every(1 / 60, "Say")
    first:after(2 / 60, "Say")
    Host.step()
    second:after(1 / 60, "Say")
    Host.logs()
    Host.step()
    expectEqual(loggedWords(), "third clock second ")
end)

test("a timer fires after Start and before FixedUpdate", function()
    local clock = newClock([[
        function Clock:Awake() self:after(0, "Ring") end
        function Clock:Start() self.trail ..= "start " end
        function Clock:FixedUpdate() self.trail ..= "fixed " end
    ]])
    Host.step()
    expectEqual(clock.trail, "start 1 fixed ")
end)

test("a timer set by a timer waits for the next tick", function()
    local clock = newClock([[ function Clock:Chain() self:Ring(); self:after(0, "Chain") end ]])
    clock:after(0, "Chain")
    Host.step(3)
    expectEqual(clock.trail, "1 2 3 ")
end)

test("a timer kept in a field can be cancelled", function()
    local clock = newClock()
    expectEqual(clock:cancel(clock.timer), false)
    clock.timer = clock:every(0, "Ring")
    clock:after(5 / 60, "Ring")
    Host.step(2)
    expectEqual(spawnClock():cancel(clock.timer), false)
    expectEqual(clock:cancel(clock.timer), true)
    expectEqual(clock:cancel(clock.timer), false)
    expectEqual(clock:cancel(nil), false)
    Host.step(10)
    expectEqual(clock.trail, "1 2 5 ")
end)

test("cancelling by name ends that instance's timers for that method", function()
    local clock, other = newClock(), spawnClock()
    clock:after(0, "Ring")
    clock:every(0, "Ring")
    clock:after(0, "Say")
    other:after(0, "Ring")
    expectEqual(clock:cancel("Ring"), true)
    expectEqual(clock:cancel("Ring"), false)
    expectEqual(clock:cancel("Break"), false)
    Host.step(2)
    expectEqual(clock.rung, 0)
    expectEqual(other.rung, 1)
    expectText(Host.logs(), "clock")
end)

test("a method can cancel itself, and a timer that is due in the same tick", function()
    local clock = newClock([[
        function Clock:Halt() self.trail ..= "halt "; self:cancel("Halt"); self:cancel("Ring") end
    ]])
    clock:every(0, "Halt")
    clock:after(0, "Ring")
    Host.step(3)
    expectEqual(clock.trail, "halt ")
end)

test("a method that does not exist is an error with a suggestion", function()
    local clock = newClock()
    local message = 'clock has no method "Rign"; did you mean "Ring"?'
    expectError(function() clock:after(1, "Rign") end, message)
    expectError(function() clock:every(1, "Rign") end, message)
    expectError(function() clock:cancel("Rign") end, message)
    expectError(function() clock:after(1, "rung") end, 'no method "rung"')
end)

test("wrong arguments are refused", function()
    local clock = newClock()
    for _, seconds in { -1, 0 / 0, math.huge, 1e10 } do
        expectError(function() clock:after(seconds, "Ring") end, "from 0 to 1000000000")
    end
    expectError(function() clock:after("Ring", 1) end, "got string for the seconds")
    expectError(function() clock:after(1, print) end, "a function cannot be rolled back")
    expectError(function() clock:after(1, "Ring\0") end, "zero byte")
    expectError(function() clock:after(1, "Ring", 5) end, "passes no arguments")
    expectError(function() clock.after(1, "Ring") end, "with a colon")
    expectError(function() Component.find("clock")():after(1, "Ring") end, "wait until Awake")
    expectError(function() clock:cancel(0.5) end, "what after or every returned")
    expectError(function() clock:cancel() end, "a method's name")
    clock.gameObject:destroy()
    expectError(function() clock:after(1, "Ring") end, "has been destroyed")
    expectError(function() clock:cancel("Ring") end, "has been destroyed")
end)

test("a field or a method of the same name hides the class's own", function()
    expectLoad("hides.luau", [[
        local Hides = Component.define("hides", { after = 7, every = Field.f64({ 1, 2 }), n = 0 })
        function Hides:cancel() return "mine" end
        function Hides:Count() self.n += 1 end
    ]])
    local Hides = Component.find("hides")
    local hides = GameObject.spawn("hides", Hides):get(Hides)
    expectEqual(hides.after, 7)
    expectEqual(hides.every[2], 2)
    expectEqual(hides:cancel(), "mine")
    Hides.after(hides, 0, "Count")
    Host.step()
    expectEqual(hides.n, 1)
end)

test("timers die with their component, and do not pass to the next in its slot", function()
    local clock = newClock()
    local object, Clock = clock.gameObject, Component.find("clock")
    clock:every(0, "Ring")
    object:remove(Clock)
    local next = object:add(Clock)
    Host.step(3)
    expectEqual(next.rung, 0)
end)

test("a repeating timer can destroy its own object", function()
    newClock([[ function Clock:Die() self:Say(); self.gameObject:destroy() end ]]):every(0, "Die")
    Host.step(3)
    expectEqual(loggedWords(), "clock ")
end)

test("timers fire on an inactive object", function()
    local clock = newClock([[ function Clock:Return() self.gameObject:setActive(true) end ]])
    clock.gameObject:setActive(false)
    clock:after(0, "Return")
    Host.step()
    expectEqual(clock.gameObject.active, true)
end)

test("a timer calls the current code after a reload", function()
    local clock = newClock()
    clock:after(2 / 60, "Ring")
    Host.step()
    expectLoad("clock.luau", CLOCK .. "function Clock:Ring() self.rung = 100 + Time.tick end")
    Host.step()
    expectEqual(clock.rung, 102)
end)

test("a method that a reload removed is reported once, and its timers end", function()
    local extra = "function Clock:Old() self.rung += 1 end"
    local clock = newClock(extra)
    clock:every(0, "Old")
    spawnClock():after(3 / 60, "Old")
    clock:every(0, "Ring")
    expectLoad("clock.luau", CLOCK)
    Host.step(5)
    expectEqual(countOf(Host.logs(), 'clock has no method "Old" any more'), 1)
    expectEqual(clock:cancel("Old"), false)
    expectLoad("clock.luau", CLOCK .. extra)
    Host.step(5)
    expectEqual(clock.rung, 10)
end)

test("an error stops that instance, whose timers wait for the reload", function()
    local clock, other = newClock(), spawnClock()
    clock:after(0, "Break")
    clock:every(2 / 60, "Ring")
    clock:after(3 / 60, "Ring")
    clock:after(20 / 60, "Ring")
    other:every(0, "Ring")
    Host.step(10)
    expectText(Host.logs(), 'Break of clock on "clock" failed', "clock.luau:4: broken")
    expectEqual(clock.trail, "")
    expectEqual(other.rung, 10)
    expectLoad("clock.luau", CLOCK)
    Host.step(3)
    expectEqual(clock.trail, "11 11 13 ")
end)

test("the timers of a dormant class wait for its return", function()
    local clock = newClock()
    clock:after(0, "Ring")
    expectLoad("clock.luau", "")
    Host.step(5)
    expectLoad("clock.luau", CLOCK)
    Host.step(5)
    expectEqual(clock.trail, "6 ")
end)

test("a timer that waited for its class in a snapshot runs if the class is back", function()
    local clock = newClock()
    clock:every(3 / 60, "Ring")
    expectLoad("clock.luau", "")
    Host.step(5)
    local snapshot = Host.snapshot()
    expectLoad("clock.luau", CLOCK)
    Host.step(5)
    local after = Host.checksum()
    Host.restore(snapshot)
    Host.step(5)
    expectEqual(clock.trail, "6 9 ")
    expectEqual(Host.checksum(), after)
end)

test("a restore brings timers back, and takes later ones away", function()
    local clock = newClock()
    clock.timer = clock:every(4 / 60, "Ring")
    clock:after(7 / 60, "Ring")
    Host.step(5)
    local snapshot, before = Host.snapshot(), Host.checksum()
    Host.step(5)
    local trail, after = clock.trail, Host.checksum()
    clock:cancel(clock.timer)
    clock:after(0, "Break")
    Host.restore(snapshot)
    expectEqual(Host.checksum(), before)
    Host.step(5)
    expectEqual(trail, "4 7 8 ")
    expectEqual(clock.trail, trail)
    expectEqual(Host.checksum(), after)
end)

test("the checksum tells timers apart", function()
    local clock, other = newClock(), spawnClock()
    local snapshot, seen = Host.snapshot(), { [Host.checksum()] = true }
    for _, set in {
        function() clock:after(1, "Ring") end,
        function() clock:after(2, "Ring") end,
        function() clock:after(1, "Say") end,
        function() clock:every(1, "Ring") end,
        function() other:after(1, "Ring") end,
    } do
        Host.restore(snapshot)
        set()
        expectEqual(seen[Host.checksum()], nil)
        seen[Host.checksum()] = true
    end
end)

test("resuming a coroutine in a later tick warns once, and points to timers", function()
    expectLoad("waiter.luau", [[
        local Waiter = Component.define("waiter", {})
        local wait = coroutine.wrap(function() while true do coroutine.yield() end end)
        function Waiter:FixedUpdate() wait() end
    ]])
    GameObject.spawn("waiter", Component.find("waiter"))
    Host.step()
    expectEqual(Host.logs(), "")
    Host.step(5)
    local log = Host.logs()
    expectText(log, "waiter.luau:3:", "began in tick 1 is resumed in tick 2", "self:after(")
    expectEqual(countOf(log, "coroutine"), 1)
end)

test("a coroutine that ends within its tick gives no warning", function()
    for _ = 1, 3 do
        local generator = coroutine.wrap(function() coroutine.yield(1); return 2 end)
        Host.step()
        expectEqual(generator() + generator(), 3)
    end
    expectEqual(Host.logs(), "")
end)
