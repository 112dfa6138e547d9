-- Finding objects by where they are.

local ORIGIN = vector.zero

local function place(name: string, x: number, y: number, ...)
    local object = GameObject.spawn(name, Transform, ...)
    object:get(Transform).position = vector.create(x, y, 0)
    return object
end

local function shaped(name: string, kind: string, x, y, width, height)
    local object = place(name, x, y, Shape)
    object:get(Shape).kind = kind
    object:get(Shape).size = vector.create(width, height, 0)
    return object
end

local function expectNames(objects, expected: string)
    local names = {}
    for index, object in objects do
        names[index] = object.name
    end
    expectEqual(table.concat(names, " "), expected)
end

local function defineEnemy()
    expectLoad("enemy.luau", [[Component.define("enemy", { health = 1 })]])
    return Component.find("enemy")
end

local EIGHTH_TURN = Quaternion.new(0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8))

test("near lists the nearest first, and includes the rim", function()
    place("rim", 3, 4)
    place("outside", 5, 0.01)
    place("tieA", 0, 2)
    place("tieB", -2, 0)
    place("close", 1, 0)
    GameObject.spawn("nowhere")
    expectNames(World.near(ORIGIN, 5), "close tieA tieB rim")
    expectNames(World.near(ORIGIN, 0), "")
    expectNames(World.near(vector.create(1, 0, 0), 0), "close")
    expectNames(World.near(vector.create(1, 0, 2), 1.9), "")
    expectEqual(#World.near(ORIGIN, math.huge), 5)
end)

test("near takes a class, and skips inactive objects", function()
    local Enemy = defineEnemy()
    place("rock", 1, 0)
    local first = place("first", 2, 0, Enemy)
    place("second", 3, 0, Enemy)
    expectNames(World.near(ORIGIN, 9, Enemy), "first second")
    first:setActive(false)
    expectNames(World.near(ORIGIN, 9, Enemy), "second")
    first:setActive(true)
    first:remove(Enemy)
    expectNames(World.near(ORIGIN, 9, Enemy), "second")
    expectNames(World.near(ORIGIN, 9, nil), "rock first second")
end)

test("near sees moves, new parents, destruction and restores at once", function()
    local cart, rider = place("cart", 100, 0), place("rider", 1, 0)
    expectNames(World.near(ORIGIN, 5), "rider")
    local snapshot = Host.snapshot()
    rider:setParent(cart)
    expectNames(World.near(ORIGIN, 5), "")
    cart:get(Transform).position = vector.create(-3, 0, 0)
    expectNames(World.near(ORIGIN, 5), "rider cart")
    cart:destroy()
    place("late", 0, 0)
    expectNames(World.near(ORIGIN, 5), "late")
    Host.restore(snapshot)
    expectNames(World.near(ORIGIN, 5), "rider")
    GameObject.find("cart"):get(Transform).position = ORIGIN
    expectNames(World.near(ORIGIN, 5), "cart rider")
end)

test("objects that each move and then ask get what a full search gives", function()
    expectLoad("walker.luau", [[
        local Walker = Component.define("walker", { agreed = 0 })
        function Walker:FixedUpdate()
            local transform = self.gameObject:get(Transform)
            transform.position += vector.create(math.random(-3, 3), math.random(-3, 3), 0)
            local here, expected = transform.position, 0
            for _, other in World.query(Transform) do
                local offset = other.position - here
                expected += if vector.dot(offset, offset) <= 16 then 1 else 0
            end
            self.agreed += if #World.near(here, 4, Walker) == expected then 1 else 0
        end
    ]])
    local Walker = Component.find("walker")
    for index = 1, 120 do
        place("walker", index % 11 * 2, index // 11 * 2, Walker)
    end
    Host.step(8)
    for _, walker in World.query(Walker) do
        expectEqual(walker.agreed, 8)
    end
end)

test("nearest gives an object and its distance, or nil", function()
    local Enemy = defineEnemy()
    expectEqual(World.nearest(ORIGIN), nil)
    local me, other = place("me", 0, 0, Enemy), place("other", 3, 4, Enemy)
    local rock = place("rock", 1, 0)
    expectEqual(World.nearest(ORIGIN), me)
    expectEqual(World.nearest(ORIGIN, nil, nil, me), rock)
    local found, distance = World.nearest(ORIGIN, Enemy, me)
    expectEqual(found, other)
    expectEqual(distance, 5)
    expectEqual(World.nearest(ORIGIN, 4.9, Enemy, me), nil)
end)

test("overlap follows the turn, scale and size of shapes", function()
    local plank = shaped("plank", "box", 0, 0, 10, 1)
    local ball = shaped("ball", "circle", 3, 3, 1, 1)
    place("point", 0, 0)
    expectNames(World.overlapping(plank), "")
    plank:get(Transform).rotation = EIGHTH_TURN
    expectNames(World.overlapping(plank), "ball")
    expectEqual(World.overlaps(ball, plank), true)
    plank:get(Transform).scale = vector.create(0.5, 1, 1)
    expectNames(World.overlapping(ball), "")
    expectEqual(World.overlaps(ball, plank), false)
    plank:get(Shape).size = vector.create(20, 1, 0)
    expectNames(World.overlapping(ball), "plank")
    expectNames(World.overlapping(ball, defineEnemy()), "")
end)

test("a circle or a box can be tried without an object", function()
    shaped("crate", "box", 4, 0, 2, 2)
    shaped("ball", "circle", 3, 3, 1, 1):get(Transform).position += vector.create(0, 0, 50)
    expectNames(World.overlapCircle(ORIGIN, 2.9), "")
    expectNames(World.overlapCircle(ORIGIN, 3), "crate")
    expectNames(World.overlapCircle(ORIGIN, 4, Shape), "crate ball")
    expectNames(World.overlapBox(ORIGIN, vector.create(10, 1, 0), Shape), "crate")
    expectNames(World.overlapBox(ORIGIN, vector.create(10, 1, 0), EIGHTH_TURN), "ball")
end)

test("a search names the argument that is wrong", function()
    local bare = place("bare", 0, 0)
    expectError(function() World.near(bare, 1) end, "World.near's position", "GameObject")
    expectError(function() World.near(ORIGIN) end, "World.near's radius", "nil")
    expectError(function() World.near(ORIGIN, -1) end, "radius has to be zero or more")
    expectError(function() World.near(ORIGIN, 0 / 0) end, "radius has to be zero or more")
    expectError(function() World.near(vector.create(math.huge, 0, 0), 1) end, "not finite")
    expectError(function() World.near(ORIGIN, 1, "enemy") end, "component class", "string")
    expectError(function() World.near(ORIGIN, 1, Transform, Shape) end, "at most 3 arguments")
    expectError(function() World.overlapping(bare) end, '"bare" has no Shape')
    expectError(function() World.overlapping(bare:get(Transform)) end, "pass its gameObject")
    expectError(function() World.overlapCircle(ORIGIN, -1) end, "size of zero or more")
    expectLoadError("early.luau", "World.near(vector.zero, 1)", "World.near", "top level")
end)

test("teleport places an object in the world", function()
    local cart, rider = place("cart", 100, 0), place("rider", 1, 0)
    rider:setParent(cart)
    World.teleport(rider, vector.create(7, 8, 0))
    expectEqual(rider:get(Transform).worldPosition, vector.create(7, 8, 0))
    expectError(function() World.teleport(GameObject.spawn("bare"), ORIGIN) end, "no Transform")
    expectError(function() World.teleport(rider, 5) end, "World.teleport's position")
end)

test("an object with many edges of a relationship is found once", function()
    expectLoad("likes.luau", [[Component.define("likes", {}, { relationship = true })]])
    local Likes = Component.find("likes")
    local fan = place("fan", 0, 0)
    for index = 1, 200 do
        local idol = place("idol", index, 0)
        if index <= 3 then
            fan:add(Likes(idol))
        end
    end
    expectNames(World.near(ORIGIN, 0.5, Likes), "fan")
    expectNames(World.near(ORIGIN, math.huge, Likes), "fan")
end)

test("an endless loop of searches runs out of steps", function()
    expectLoad("seeker.luau", [[
        local Seeker = Component.define("seeker", {})
        function Seeker:Update()
            while true do World.near(vector.zero, math.huge) end
        end
    ]])
    place("seeker", 0, 0, Component.find("seeker"))
    Host.step()
    expectText(Host.logs(), "step budget")
end)
