-- `World.query`: its terms, and loops whose bodies change the world or are left.

local A = Component.define("a", { n = 0 })
local B = Component.define("b", { n = 0 })
local Frozen = Component.define("frozen", {})

-- Enough for a loop to be compiled.
local MANY = 600

local function names(...): string
    local found = {}
    for object in World.query(...) do
        table.insert(found, object.name)
    end
    table.sort(found)
    return table.concat(found, " ")
end

local function count(...): number
    local total = 0
    for _ in World.query(...) do
        total += 1
    end
    return total
end

local function spawnMany(): { GameObject }
    local objects = {}
    for n = 1, MANY do
        objects[n] = GameObject.spawn("many", A.new({ n = n }), B)
    end
    return objects
end

test("a query gives each object with its components in the order asked", function()
    local both = GameObject.spawn("both", A, B)
    GameObject.spawn("a", A)
    expectEqual(names(A), "a both")
    expectEqual(names(Frozen), "")
    for object, b, a, extra in World.query(B, A) do
        assert(object == both and b == both:get(B) and a == both:get(A) and extra == nil)
    end
    expectEqual(count(B, A), 1)
end)

test("an excluded class leaves objects out and takes no variable", function()
    local warm = GameObject.spawn("warm", A, B)
    local cold = GameObject.spawn("cold", A, B, Frozen)
    for object, a, b in World.query(World.without(Frozen), A, B) do
        assert(object == warm and a == warm:get(A) and b == warm:get(B))
    end
    expectEqual(names(A, World.without(Frozen)), "warm")
    cold:remove(Frozen)
    expectEqual(names(A, World.without(Frozen)), "cold warm")
end)

test("an optional class is nil where it is missing, as of each turn", function()
    local objects = spawnMany()
    local turns = 0
    for object, b, a in World.query(World.optional(B), A) do
        turns += 1
        expectEqual(b, object:get(B))
        expectEqual(b == nil, a.n % 2 == 0)
        if a.n % 2 == 1 then
            objects[a.n + 1]:remove(B)
        end
    end
    for object, b, a in World.query(World.optional(B), A) do
        turns += 1
        expectEqual(b, object:get(B))
        if a.n == MANY / 2 + 1 then
            objects[MANY]:add(B)
        end
    end
    expectEqual(turns, MANY * 2)
end)

test("inactive objects are skipped unless asked for", function()
    local parent = GameObject.spawn("parent", A)
    GameObject.spawn("child", A):setParent(parent)
    GameObject.spawn("other", A)
    parent:setActive(false)
    expectEqual(names(A), "other")
    expectEqual(names(A, World.includeInactive), "child other parent")
    for object, a in World.query(World.includeInactive, A) do
        expectEqual(a, object:get(A))
        GameObject.find("other"):setActive(false)
    end
    expectEqual(names(A), "")
end)

test("a loop skips what its body destroys, strips, excludes or deactivates", function()
    local objects, visited = spawnMany(), 0
    for object, a in World.query(A, B, World.without(Frozen)) do
        expectEqual(a.n % 5, 1)
        visited += 1
        objects[a.n + 1]:destroy()
        objects[a.n + 2]:remove(B)
        objects[a.n + 3]:add(Frozen)
        objects[a.n + 4]:setActive(false)
        object:destroy()
    end
    expectEqual(visited, MANY / 5)
end)

test("a loop visits nothing that its body spawns, even in a freed place", function()
    local objects, visited = spawnMany(), 0
    for object, a in World.query(A) do
        expectEqual(object.name, "many")
        visited += 1
        objects[a.n + 1]:destroy()
        GameObject.spawn("new", A)
    end
    expectEqual(visited, MANY / 2)
    expectEqual(count(A), MANY)
end)

test("break and errors leave nothing stuck", function()
    spawnMany()
    for round = 1, 100 do
        for object in World.query(A) do
            object:destroy()
            break
        end
        expectError(function()
            for _ in World.query(A) do
                error("out")
            end
        end, "out")
        expectEqual(count(A), MANY - round)
    end
    Host.restore(Host.snapshot())
    Host.step()
    expectEqual(Host.logs(), "")
end)

test("loops over one query nest, each with its own place", function()
    for n = 1, 30 do
        GameObject.spawn(nil, A.new({ n = n }))
    end
    for _ = 1, 3 do
        local total = 0
        for _, outer in World.query(A) do
            GameObject.spawn(nil, A):destroy()
            for _, inner in World.query(A) do
                total += outer.n * inner.n
            end
        end
        expectEqual(total, 465 * 465)
    end
end)

test("a loop in a coroutine goes on where it yielded, frames later", function()
    local objects = spawnMany()
    local function walker()
        return coroutine.wrap(function()
            for _, a in World.query(A) do
                coroutine.yield(a.n)
            end
        end)
    end
    local first, second = walker(), walker()
    expectEqual(second(), 1)
    for n = 1, MANY, 2 do
        expectEqual(first(), n)
        objects[n + 1]:destroy()
        Host.step()
        expectEqual(count(A), MANY - (n + 1) / 2)
    end
    expectEqual(first(), nil)
    expectEqual(second(), 3)
end)

test("frames that run inside a loop may use the same query and destroy its objects", function()
    expectLoad("reaper.luau", [[
        System.define({ name = "reaper", run = function()
            local last
            for object in World.query(Component.find("a")) do last = object end
            last:destroy()
        end })
    ]])
    spawnMany()
    local visited = 0
    for _, a in World.query(A) do
        visited += 1
        expectEqual(a.n, visited)
        Host.step()
    end
    expectEqual(visited, MANY / 2)
end)

test("a loop carries on across a reload, with the new fields", function()
    expectLoad("c.luau", 'Component.define("c", { n = 0 })')
    local C, total = Component.find("c"), 0
    for n = 1, MANY do
        GameObject.spawn(nil, C.new({ n = n }))
    end
    for _, c in World.query(C) do
        if c.n == MANY / 2 then
            expectLoad("c.luau", 'Component.define("c", { first = 2, n = 0 })')
        end
        total += if c.n >= MANY / 2 then c.first else 1
    end
    expectEqual(total, MANY * 1.5 + 1)
end)

test("after a restore a loop visits only what still matches", function()
    GameObject.spawn("first", A)
    GameObject.spawn("kept", A)
    local bare = GameObject.spawn("bare")
    local snapshot = Host.snapshot()
    spawnMany()
    local visited = {}
    for object, a in World.query(A) do
        expectEqual(a.gameObject, object)
        table.insert(visited, object.name)
        if object.name == "first" then
            Host.restore(snapshot)
            bare:add(A) -- it gets a handle that the loop has listed for another object
        end
    end
    expectEqual(table.concat(visited, " "), "first kept")
    expectEqual(names(A), "bare first kept")
end)

test("a loop ends when its scene is replaced", function()
    spawnMany()
    local visited = 0
    for _ in World.query(A) do
        visited += 1
        assert(Host.open(Host.save()))
    end
    expectEqual(visited, 1)
    expectEqual(count(A), MANY)
end)

test("a query says what is wrong with its terms", function()
    local object = GameObject.spawn()
    expectError(function() World.query() end, "from 1 to 8 classes, got 0")
    expectError(function() World.query(World.includeInactive) end, "got 0")
    expectError(function() World.query(A, A, A, A, A, A, A, A, A) end, "got 9")
    expectEqual(count(A), 0)
    expectError(function() World.query(A, nil) end, "expects component classes, got nil")
    expectError(function() World.query("a") end, "got string")
    expectError(function() World.query(A()) end, "World.targeting")
    expectError(function() World.query(World.without(A), World.optional(B)) end, "neither optional nor excluded")
    expectError(function() World.without(object) end, "World.without expects component classes, got GameObject")
    expectError(function() World.without(A, B) end, "takes one class")
    expectError(function() World.targeting(A, object) end, "only for a relationship, which a is not")
    expectLoadError("top.luau", 'World.query(Component.find("a"))', "top level may not call World.query")
    expectLoad("top.luau", 'local term = World.without(Component.define("top", {}))')
end)
