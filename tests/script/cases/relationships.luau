-- Relationships as scripts see them.

local Follows = Component.define({ name = "follows", relationship = true, fields = { { "gap", "double" } } })
local Aims = Component.define({ name = "aims", relationship = { exclusive = true } })
local OwnedBy = Component.define({ name = "ownedBy", relationship = { cascade = true } })

local ann, bob, cat = GameObject.spawn("ann"), GameObject.spawn("bob"), GameObject.spawn("cat")

local function describe(edges): string
    local parts = {}
    for position, edge in edges do
        parts[position] = `{edge.gameObject.name}>{edge.target.name}`
    end
    return table.concat(parts, " ")
end

local function matches(...): string
    local edges = {}
    for object, edge in World.query(...) do
        expectEqual(edge.gameObject, object)
        table.insert(edges, edge)
    end
    return describe(edges)
end

test("an object has one edge for each target, and get gives the oldest without one", function()
    local toCat = ann:add(Follows(cat, 2.5))
    local toBob = ann:add(Follows.new({ target = bob, gap = 1 }))
    assert(toCat.target == cat and toCat.gap == 2.5 and toBob.target == bob and toBob.gap == 1)
    assert(Component.id(toCat) ~= Component.id(toBob))
    for _ = 1, 300 do
        assert(ann:get(Follows) == toCat and ann:get(Follows, bob) == toBob and toBob.target == bob)
        assert(ann:get(Follows, ann) == nil and bob:get(Follows, cat) == nil)
    end
    expectError(function() ann:add(Follows(bob)) end, 'already has one for "bob"')
end)

test("spawn takes several edges, but no two alike", function()
    expectEqual(describe(GameObject.spawn("dan", Follows(ann), Follows(bob)):outgoing(Follows)), "dan>ann dan>bob")
    expectError(function() GameObject.spawn("eve", Follows(ann), Follows(ann)) end, "twice for one target")
    expectError(function() GameObject.spawn("eve", Aims(ann), Aims(bob)) end, "exclusive")
    expectEqual(GameObject.find("eve"), nil)
end)

test("edges are listed in both directions", function()
    bob:add(Follows(cat))
    ann:add(Follows(cat))
    ann:add(Follows(bob))
    expectEqual(describe(ann:outgoing(Follows)), "ann>cat ann>bob")
    expectEqual(describe(cat:incoming(Follows)), "bob>cat ann>cat")
    expectEqual(#cat:outgoing(Follows) + #cat:incoming(Aims), 0)
end)

test("remove takes one edge, or all without a target, and never mistakes nil for all", function()
    for _, target in { ann, bob, cat } do
        ann:add(Follows(target))
    end
    assert(ann:remove(Follows, bob) and not ann:remove(Follows, bob))
    expectError(function() ann:remove(Follows, nil) end, "object as the target of follows, got nil")
    expectEqual(describe(ann:outgoing(Follows)), "ann>ann ann>cat")
    assert(ann:remove(Follows) and not ann:remove(Follows))
    expectEqual(World.count(Follows), 0)
end)

test("an exclusive edge replaces the one before", function()
    local first = ann:add(Aims(bob))
    ann:add(Aims(cat))
    assert(not Component.isAlive(first))
    expectEqual(describe(ann:outgoing(Aims)), "ann>cat")
end)

test("edges go with their target, and cascading ones take their owners", function()
    ann:add(Follows(bob))
    bob:add(OwnedBy(cat))
    cat:add(OwnedBy(bob))
    cat:destroy()
    assert(ann:isAlive() and not bob:isAlive())
    assert(ann:get(Follows) == nil and ann:get(Follows, bob) == nil and not ann:remove(Follows, bob))
    expectEqual(matches(World.targeting(Follows, bob)), "")
end)

test("each edge gets every callback, and OnDestroy can read its target", function()
    local journal = {}
    for _, name in { "Awake", "OnEnable", "Start", "Update", "OnDisable", "OnDestroy" } do
        Follows[name] = function(edge) table.insert(journal, `{name}:{edge.target.name}`) end
    end
    local function expectCalls(expected: string)
        expectEqual(table.concat(journal, " "), expected)
        table.clear(journal)
    end
    ann:add(Follows(bob))
    ann:add(Follows(cat))
    Host.step()
    expectCalls("Awake:bob OnEnable:bob Awake:cat OnEnable:cat Start:bob Start:cat Update:bob Update:cat")
    ann:setActive(false)
    ann:setActive(true)
    expectCalls("OnDisable:bob OnDisable:cat OnEnable:bob OnEnable:cat")
    cat:destroy()
    expectCalls("OnDisable:cat OnDestroy:cat")
end)

test("an edge's OnDestroy may add the next one, but not to the dying target", function()
    function Aims:OnDestroy()
        if self.target == bob then
            expectError(function() cat:add(Follows(bob)) end, "is being destroyed")
            self.gameObject:add(Aims(cat))
        end
    end
    ann:add(Aims(bob))
    bob:destroy()
    expectEqual(describe(ann:outgoing(Aims)), "ann>cat")
    expectEqual(Host.logs(), "")
end)

test("the target is read-only and its name is taken", function()
    local edge = ann:add(Follows(bob))
    expectError(function() edge.target = cat end, "follows.target", "add another edge")
    expectError(function() return edge.traget end, 'did you mean "target"')
    expectError(function() function Follows:target() end end, 'cannot set "target"')
    expectError(function()
        Component.define("bad", { target = GameObject }, { relationship = true })
    end, "target")
    ann:destroy()
    expectError(function() return edge.target end, "has been destroyed")
end)

test("a target is refused where it makes no sense", function()
    expectError(function() ann:add(Follows) end, "needs an object as its target")
    expectError(function() ann:get(Follows, "bob") end, "object as the target of follows, got string")
    expectError(function() ann:get(Transform, bob) end, "only for a relationship")
    expectError(function() ann:incoming(Transform) end, "incoming expects a relationship")
    expectError(function() World.targeting(Follows) end, "object as the target of follows, got nil")
end)

test("a query gives each edge, or those to one target", function()
    ann:add(Follows(bob))
    bob:add(Follows(cat))
    ann:add(Follows(cat))
    ann:add(Aims(bob))
    for _ = 1, 100 do
        expectEqual(matches(Follows), "ann>bob bob>cat ann>cat")
        expectEqual(matches(Follows, Aims), "ann>bob ann>cat")
        expectEqual(matches(World.targeting(Follows, cat)), "bob>cat ann>cat")
        expectEqual(matches(World.targeting(Follows, bob)), "ann>bob")
        expectEqual(matches(World.targeting(Follows, cat), World.without(Follows, bob)), "bob>cat")
        expectEqual(matches(World.includeInactive, Aims, World.targeting(Follows, cat)), "ann>bob")
    end
    for object, _, toBob in World.query(World.targeting(Follows, cat), World.optional(Follows, bob)) do
        expectEqual(toBob, object:get(Follows, bob))
    end
end)

test("nested loops keep their own targets", function()
    local seen = {}
    for _, edge in { { bob, ann }, { cat, ann }, { ann, bob }, { cat, bob } } do
        edge[1]:add(Follows(edge[2]))
    end
    for follower in World.query(World.targeting(Follows, ann)) do
        GameObject.spawn()
        for second in World.query(World.targeting(Follows, follower)) do
            table.insert(seen, second.name)
            second:add(Aims(ann))
        end
        table.insert(seen, `({follower.name})`)
    end
    expectEqual(table.concat(seen, " "), "ann cat (bob) (cat)")
end)

test("edges survive a save, a restore and a reload that keeps them sound", function()
    local source = 'Component.define({ name = "likes", relationship = %s, fields = { { "x", "float" } } })'
    expectLoad("likes.luau", source:format("true"))
    local Likes = Component.find("likes")
    ann:add(Likes(cat, 1))
    local id = Component.id(ann:add(Likes(bob, 2)))
    local snapshot, checksum = Host.snapshot(), Host.checksum()
    bob:destroy()
    Host.restore(snapshot)
    expectEqual(Host.checksum(), checksum)
    expectLoadError("likes.luau", source:format("false"), "likes.luau:1", "would lose their targets")
    expectLoadError("likes.luau", source:format("{ exclusive = true }"), "more than one")
    expectEqual(ann:get(Likes, bob).target, bob)
    expectLoad("likes.luau", source:format("{ cascade = true }"))
    assert(Host.open(Host.save()))
    local edges = GameObject.find("ann"):outgoing(Likes)
    expectEqual(describe(edges), "ann>cat ann>bob")
    assert(edges[2].x == 2 and Component.id(edges[2]) == id)
    edges[1].target:destroy()
    expectEqual(GameObject.find("ann"), nil)
end)

test("a target that is not loaded reads as nil and is saved", function()
    local id = "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e02"
    local scene = '{"format": "instar-scene", "version": 1, "objects": [{"name": "ann", "components": {"aims": {"target": "%s"}}}]}'
    assert(Host.open(scene:format(id)))
    local edge = GameObject.find("ann"):get(Aims)
    for _ = 1, 300 do
        expectEqual(edge.target, nil)
    end
    expectText(Host.save(), id)
end)
