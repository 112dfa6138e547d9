-- What an instance and an object are to a script.

local HOT = 300

local function spawnMover(name: string)
    local Mover = Component.find("game.mover") or Component.define("game.mover", { speed = 1.5 })
    return GameObject.spawn(name, Mover):get(Mover), Mover
end

local function makeGarbage()
    for _ = 1, 200 do
        table.create(10000, 0)
    end
end

test("an instance is a userdata with a locked metatable", function()
    local mover, Mover = spawnMover("player")
    expectEqual(type(mover), "userdata")
    expectEqual(typeof(mover), "Component")
    expectEqual(type(getmetatable(mover)), "string")
    expectEqual(type(getmetatable(Mover)), "string")
    expectError(function() setmetatable(mover, {}) end, "table")
    expectError(function() rawset(mover, "extra", 1) end, "table")
    expectEqual(tostring(mover), 'game.mover on "player"')
end)

test("one handle gives one instance, so equality and table keys work", function()
    local mover, Mover = spawnMover("player")
    local other = spawnMover("other")
    local names = { [mover] = "mover", [mover.gameObject] = "object" }
    for _ = 1, 3 do
        makeGarbage()
        Host.step(200)
        local object = GameObject.find("player")
        expectEqual(names[object], "object")
        expectEqual(names[object:get(Mover)], "mover")
        assert(rawequal(object:get(Mover), mover) and mover ~= other)
    end
end)

test("instances that nothing holds are collected", function()
    local weak = setmetatable({}, { __mode = "v" })
    local function spawnAndDestroy()
        weak[1] = spawnMover("brief")
        weak[1].gameObject:destroy()
        spawnMover("successor")
    end
    spawnAndDestroy()
    for _ = 1, 10 do
        makeGarbage()
    end
    expectEqual(weak[1], nil)
end)

test("an instance has no room for state of its own", function()
    local mover = spawnMover("player")
    for _ = 1, HOT do
        expectError(function() mover.sped = 1 end, 'write unknown field "sped" of game.mover', '"speed"')
        expectError(function() return mover.sped end, 'read unknown field "sped" of game.mover')
        expectError(function() return mover[1] end, "key of type number")
        expectError(function() return mover[nil] end, "key of type nil")
        expectError(function() mover.gameObject = nil end, "stays on its object")
    end
end)

test("an error names the line of the script that caused it", function()
    expectLoad("lines.luau", "return function(mover)\n\nmover.speed = 'fast'\nend")
    expectError(function() require("./lines")((spawnMover("player"))) end, "lines.luau:3: cannot write")
end)

test("a destroyed component refuses access, also after its slot is reused", function()
    for _ = 1, HOT do
        local mover = spawnMover("player")
        mover.speed += 1
        mover.gameObject:destroy()
        local function check()
            expectError(function() return mover.speed end, 'read field "speed" of game.mover', "destroyed")
            expectError(function() mover.speed = 9 end, 'write field "speed" of game.mover', "destroyed")
            expectError(function() return mover.gameObject end, "destroyed")
            expectEqual(Component.isAlive(mover), false)
        end
        check()
        local successor = spawnMover("successor")
        check()
        assert(successor ~= mover and successor.speed == 1.5)
        successor.gameObject:destroy()
    end
end)

test("a compiled loop notices when its instance dies", function()
    local mover = spawnMover("player")
    local turns = 0
    expectError(function()
        while true do
            mover.speed += 1
            turns += 1
            if turns == HOT then
                mover.gameObject:destroy()
            end
        end
    end, "destroyed")
    expectEqual(turns, HOT)
end)

test("an instance keeps its values while others come and go", function()
    local movers = {}
    for number = 1, 5000 do
        movers[number] = spawnMover("one")
        movers[number].speed = number
    end
    for number = 1, 5000, 2 do
        movers[number].gameObject:destroy()
    end
    for number = 2, 5000, 2 do
        expectEqual(movers[number].speed, number)
    end
end)

test("methods and constants on a class reach its instances, and cannot hide a field", function()
    local mover, Mover = spawnMover("player")
    function Mover:double()
        return self.speed * 2
    end
    Mover.LIMIT = 9
    expectEqual(mover:double(), 3)
    expectEqual(mover.LIMIT, 9)
    expectError(function() Mover.speed = 2 end, "a field of each instance")
    expectError(function() Mover.Update = 2 end, "must be a function")
    expectError(function() mover.LIMIT = 2 end, "LIMIT")
end)

test("an object has a name, an id, a parent and children", function()
    local parent, child = GameObject.spawn("parent"), GameObject.spawn("child")
    child:setParent(parent)
    child.name = "renamed"
    expectEqual(GameObject.find("renamed").parent, parent)
    expectEqual(GameObject.find("child"), nil)
    expectEqual(parent:children()[1], child)
    assert(#parent.id == 36 and parent.id ~= child.id)
    expectError(function() parent:setParent(child) end, "parent")
    expectError(function() return parent.nmae end, '"name"')
    expectError(function() parent.destroy() end, "with a colon")
    parent:destroy()
    parent:destroy()
    expectEqual(child:isAlive(), false)
    expectError(function() return child.name end, "destroyed")
    expectError(function() child:get(Transform) end, "destroyed")
end)

test("requirements come along and cannot leave first", function()
    local Body = Component.define("body", { mass = 1 }, { requires = { Transform } })
    local object = GameObject.spawn("rock")
    local body = object:add(Body)
    assert(object:get(Transform) and #Component.id(body) == 36)
    expectError(function() object:add(Body) end, "already")
    expectError(function() object:remove(Transform) end, "body")
    expectEqual(object:remove(Body), true)
    expectEqual(object:remove(Body), false)
    expectEqual(object:get(Body), nil)
end)

test("a query visits each surviving original match once", function()
    local movers, Mover = {}, select(2, spawnMover("first"))
    for number = 2, HOT do
        movers[number] = spawnMover("one")
    end
    local visits = 0
    for object, mover in World.query(Mover) do
        expectEqual(mover.gameObject, object)
        expectEqual(mover.speed, 1.5)
        mover.speed = 0
        visits += 1
        spawnMover("newcomer")
        if visits == 1 then
            movers[2].gameObject:destroy()
        end
    end
    expectEqual(visits, HOT - 1)
end)

test("a class takes no raw writes, which its instances would not see and no reload undo", function()
    for _, class in { Transform, Component.define("plain", {}) } do
        expectError(function() rawset(class, "new", print) end, "no raw writes")
        expectError(function() table.insert(class, 1) end, "no raw writes")
        assert(class.new ~= print)
    end
end)

test("common slips are named", function()
    expectError(function()
        Component:define("a", {})
    end, "with a dot")
    expectError(function()
        GameObject.spawn("a").get = 1
    end, "a method of every object")
    expectError(function()
        Event.define("a", {}, { method = "new" })
    end, "a class's constructor")
    expectLoad("b", "Component.define('b', {})")
    GameObject.spawn("b", Component.find("b"))
    local migrates = "{ version = 1, migrate = function() GameObject.spawn('x') end }"
    expectLoadError("b", `Component.define('b', \{}, {migrates})`, "`migrate` may not call")
end)

test("a key that goes on after a zero is another key", function()
    local object = GameObject.spawn("a", Transform())
    expectError(function() return object["name\0s"] end, "no such property")
    expectError(function() object["name\0s"] = "b" end, "no such property")
    expectError(function() return object:get(Transform)["worldPosition\0s"] end, "unknown field")
    expectEqual(object.name, "a")
end)

test("an object refuses a key that is no name by its type", function()
    local object = GameObject.spawn("a")
    expectError(function() return object[1] end, "cannot read an object with a key of type number")
    expectError(function() object[true] = 1 end, "cannot write an object with a key of type boolean")
end)
