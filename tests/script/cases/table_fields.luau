local function define(default)
    return Component.define("game.holder", { bag = Field.table(default), count = 0 })
end

local function spawn(class, name)
    return GameObject.spawn(name or "hero", class):get(class)
end

local function nest(depth)
    local outer = {}
    for _ = 2, depth do
        outer = { inner = outer }
    end
    return outer
end

test("a field holds every storable value", function()
    local holder = spawn(define(nil))
    expectEqual(holder.bag, nil)
    local values = {
        true, false, 0.1, -7, 2 ^ 53, "", "grüße", vector.create(1, 2, 3), Vector4.new(1, 2, 3, 4),
        Quaternion.identity, Color.new(1, 0.5, 0), holder.gameObject, holder,
    }
    for _, value in values do
        holder.bag = value
        expectEqual(holder.bag, value)
        expectEqual(typeof(holder.bag), typeof(value))
        holder.bag = { list = { value }, [value] = "key" }
        expectEqual(holder.bag.list[1], value)
        expectEqual(holder.bag[value], "key")
    end
    holder.bag = nil
    expectEqual(holder.bag, nil)
end)

test("Field.table without an argument is an empty table", function()
    local holder = spawn(Component.define("game.holder", { bag = Field.table() }))
    expectEqual(next(holder.bag), nil)
end)

test("assignment copies at every depth and drops metatables", function()
    local holder = spawn(define({}))
    local given = setmetatable({ inner = setmetatable({ n = 1 }, {}) }, { __index = { extra = 1 } })
    holder.bag = given
    given.inner.n = 2
    expectEqual(holder.bag.inner.n, 1)
    expectEqual(holder.bag.extra, nil)
    expectEqual(getmetatable(holder.bag), nil)
    expectEqual(getmetatable(holder.bag.inner), nil)
end)

test("a frozen table is copied whole and the copy can be changed", function()
    local holder = spawn(define(table.freeze({ gold = 1 })))
    expectEqual(holder.bag.gold, 1)
    holder.bag = table.freeze({ items = table.freeze({ "rope" }) })
    table.insert(holder.bag.items, "lamp")
    Host.step()
    expectEqual(table.concat(holder.bag.items, " "), "rope lamp")
end)

test("a table that appears twice is stored as two", function()
    local holder, shared = spawn(define({})), { n = 1 }
    holder.bag = { a = shared, b = shared }
    holder.bag.a.n = 2
    expectEqual(holder.bag.b.n, 1)
end)

test("every read gives the same table, through collections and saves", function()
    local holder = spawn(define({ inner = {} }))
    local bag, inner = holder.bag, holder.bag.inner
    inner.n = 1
    collectgarbage("collect")
    Host.save()
    Host.checksum()
    Host.snapshot()
    assert(rawequal(holder.bag, bag) and rawequal(holder.bag.inner, inner))
    inner.n = 2
    Host.step()
    expectEqual(holder.bag.inner.n, 2)
end)

test("assigning the value that the field already has undoes a change in place", function()
    local holder = spawn(define({ gold = 0 }))
    holder.bag.gold = 5
    holder.bag = { gold = 0 }
    expectEqual(holder.bag.gold, 0)
    Host.step()
    expectEqual(holder.bag.gold, 0)
end)

test("changes in place are kept for each instance of a hot loop", function()
    local Holder = define({ gold = 0, log = {} })
    function Holder:Update()
        self.bag.gold += self.count
        table.insert(self.bag.log, Time.tick)
    end
    for index = 1, 300 do
        spawn(Holder).count = index
    end
    Host.step(5)
    for _, holder in World.query(Holder) do
        expectEqual(holder.bag.gold, holder.count * 5)
        expectEqual(#holder.bag.log, 5)
    end
    expectEqual(Host.logs(), "")
end)

test("a class without tables may change another's", function()
    local chest = spawn(define({ gold = 0 }))
    local Miner = Component.define("game.miner", { chest = Field.component() })
    local previous
    function Miner:Update()
        assert(not rawequal(previous, self.chest.bag), "the last instance's table was given again")
        previous = self.chest.bag
        previous.gold += 1
    end
    for _ = 1, 200 do
        spawn(Miner).chest = chest
    end
    Host.step(2)
    expectEqual(Host.logs(), "")
    expectEqual(chest.bag.gold, 400)
end)

test("a table kept from an earlier callback is not the field", function()
    local Holder, kept = define({ gold = 0 }), {}
    function Holder:Awake()
        table.insert(kept, self.bag)
    end
    function Holder:Update()
        self.bag.gold += 1
        for _, old in kept do
            old.gold = 99
        end
        table.insert(kept, self.bag)
    end
    local holder = spawn(Holder)
    table.insert(kept, holder.bag)
    Host.step(3)
    expectEqual(holder.bag.gold, 3)
end)

test("a callback that another causes shares its table", function()
    local Holder = define({ gold = 0 })
    local Tax = Component.define("game.tax", {})
    function Tax:Awake()
        self.gameObject:get(Holder).bag.gold -= 1
    end
    function Holder:Start()
        local bag = self.bag
        bag.gold = 10
        self.gameObject:add(Tax)
        bag.gold *= 2
    end
    local holder = spawn(Holder)
    Host.step()
    expectEqual(holder.bag.gold, 18)
end)

test("instances never share a default, nor does the table that declared it", function()
    local default = { items = { "rope" } }
    local field = Field.table(default)
    default.items[1] = "changed"
    local Holder = Component.define("game.holder", { bag = field })
    local first, second = spawn(Holder), spawn(Holder)
    first.bag.items[1] = "lamp"
    Host.step()
    expectEqual(second.bag.items[1], "rope")
    expectEqual(spawn(Holder).bag.items[1], "rope")
end)

test("what cannot be stored is an error that names its path and changes nothing", function()
    local Holder = define({ gold = 3 })
    local holder, cycle = spawn(Holder), { a = {} }
    cycle.a.back = cycle
    local refused = {
        { { items = { 1, { use = print } } }, "at bag.items[2].use: a function cannot be stored" },
        { cycle, "at bag.a.back: the table contains itself, and a cycle" },
        { nest(65), "at bag.inner.inner", "too deep; the depth limit is 64" },
        { nest(5000), "too deep" },
        { { ["two words"] = { [true] = 0 / 0 } }, 'at bag["two words"][true]: NaN is not a finite' },
        { { text = "\255" }, "at bag.text: the text is not valid UTF-8" },
        { { a = { [{}] = 1 } }, "in a key of bag.a: a table or a sequence cannot be a key" },
        { { [print] = 1 }, "in a key of bag: a function" },
        { { coroutine.create(print) }, "at bag[1]: a thread cannot be stored" },
        { { buffer.create(1) }, "at bag[1]: a buffer cannot be stored" },
        { { kind = Holder }, "at bag.kind: a class cannot be stored" },
        { { curve = { __h = 13 } }, "at bag.curve: `__h` is not the handle of a sequence" },
        { print, "a function cannot be stored" },
    }
    for _, case in refused do
        expectError(function()
            holder.bag = case[1]
        end, 'game.holder.bag on "hero"', table.unpack(case, 2))
        expectEqual(holder.bag.gold, 3)
    end
    holder.bag = nest(64)
    expectError(function()
        Field.table({ a = { print } })
    end, "Field.table: at default.a[1]: a function")
end)

test("a value beyond the size limit is refused, also one that is small by sharing", function()
    local holder, doubled = spawn(define({})), { string.rep("x", 1000) }
    for _ = 1, 60 do
        doubled = { doubled, doubled }
    end
    expectError(function()
        holder.bag = doubled
    end, "beyond the size limit, 16777216 bytes")
end)

test("a fault found at write-back is logged once and the field keeps its last good value", function()
    local Holder = define({ gold = 0 })
    function Holder:Update()
        self.count += 1
        self.bag.gold += 1
        if self.count == 2 then
            self.bag.items = { { use = print } }
        end
    end
    local holder = spawn(Holder)
    Host.step(3)
    expectText(Host.logs(), 'game.holder.bag on "hero"', "at bag.items[1].use: a function", "last good")
    expectEqual(holder.bag.gold, 2)
    expectEqual(holder.bag.items, nil)

    holder.bag.self = holder.bag
    Host.checksum()
    expectText(Host.logs(), "at bag.self", "cycle")
    Host.save()
    expectEqual(Host.logs(), "")
end)

test("a fault that is made in every frame does not bury the log", function()
    local Holder = define({})
    function Holder:Update()
        self.bag.use = print
    end
    spawn(Holder)
    Host.step(100)
    local log = Host.logs()
    expectEqual(select(2, string.gsub(log, "cannot write back", "")), 16)
    expectText(log, "not logged until a reload")
end)

test("changes made before an error are kept, as those to other fields are", function()
    local Holder = define({ gold = 0 })
    function Holder:Update()
        self.bag.gold += 1
        error("dropped the purse")
    end
    function Holder:OnDisable()
        self.bag.gold += 10
        error("lost the key")
    end
    local first, second = spawn(Holder), spawn(Holder)
    second.gameObject:setActive(false)
    Host.step()
    expectText(Host.logs(), "dropped the purse", "lost the key")
    expectEqual(first.bag.gold, 1)
    expectEqual(second.bag.gold, 10)
end)

test("a destroyed component's table reaches nobody", function()
    local Holder, seen = define({ gold = 0 }), nil
    function Holder:OnDestroy()
        seen = self.bag.gold
    end
    local holder = spawn(Holder)
    local bag = holder.bag
    bag.gold = 7
    holder.gameObject:destroy()
    expectEqual(seen, 7)
    local heir = spawn(Holder)
    bag.gold = print
    Host.step()
    expectEqual(heir.bag.gold, 0)
    expectEqual(Host.logs(), "")
    expectError(function()
        return holder.bag
    end, "destroyed")
end)

test("a change in place is in the next checksum, save and snapshot", function()
    local holder = spawn(define({ gold = 0 }))
    local before = Host.checksum()
    holder.bag.gold = 1
    assert(Host.checksum() ~= before)
    holder.bag.gold = 4242
    expectText(Host.save(), '"gold": 4242')
    holder.bag.gold = 2
    local snapshot = Host.snapshot()
    local kept = holder.bag
    kept.gold = 3
    Host.restore(snapshot)
    kept.gold = 4
    expectEqual(holder.bag.gold, 2)
    holder.bag.gold = 0
    expectEqual(Host.checksum(), before)
end)

test("equal tables have equal checksums, in whatever order they were filled", function()
    local holder, forward, backward = spawn(define({})), {}, {}
    for index = 1, 50 do
        forward[index], forward["k" .. index] = index, index
        backward["k" .. 51 - index], backward[51 - index] = 51 - index, 51 - index
    end
    holder.bag = forward
    local checksum = Host.checksum()
    holder.bag = backward
    expectEqual(Host.checksum(), checksum)
end)

test("a snapshot keeps its tables while the unused ones are freed", function()
    local Holder = define({ text = "first" })
    local holder = spawn(Holder)
    holder.bag.text = "second"
    local snapshot = Host.snapshot()
    function Holder:Update()
        self.bag.text = string.rep("x", 10000) .. Time.tick
    end
    Host.step(100)
    expectEqual(holder.bag.text, string.rep("x", 10000) .. 100)
    Host.restore(snapshot)
    expectEqual(holder.bag.text, "second")
    expectEqual(spawn(Holder).bag.text, "first")
end)

test("a reference whose target is gone reads as nil, and reading it changes nothing", function()
    local holder, friend = spawn(define({})), GameObject.spawn("friend")
    holder.bag = { friend = friend, [friend] = true, body = friend:get(Transform), gold = 1 }
    local snapshot = Host.snapshot()
    friend:destroy()
    local checksum = Host.checksum()
    expectEqual(next(holder.bag), "gold")
    expectEqual(next(holder.bag, "gold"), nil)
    expectEqual(Host.checksum(), checksum)
    Host.restore(snapshot)
    expectEqual(holder.bag.friend, friend)
    expectEqual(holder.bag.body, friend:get(Transform))
end)

test("references to the destroyed do not pile up in a table that changes", function()
    local holder = spawn(define({}))
    for _ = 1, 20 do
        local visitor = GameObject.spawn("visitor")
        holder.bag[visitor] = true
        Host.step()
        visitor:destroy()
    end
    expectEqual(select(2, string.gsub(Host.save(), "%$object", "")), 1)
end)

test("a reload keeps the value, with what was changed in place before it", function()
    local source = 'Component.define("game.holder", { %s = Field.table({ gold = %d }, { %s }) })'
    expectLoad("holder", source:format("bag", 0, ""))
    local Holder = Component.find("game.holder")
    local changed, untouched = spawn(Holder), spawn(Holder)
    local kept = changed.bag
    kept.gold = 5
    expectLoad("holder", source:format("bag", 0, ""))
    kept.gold = 6
    expectEqual(changed.bag.gold, 5)
    expectLoad("holder", source:format("purse", 9, 'was = "bag", tuning = true'))
    expectEqual(changed.purse.gold, 5)
    expectEqual(untouched.purse.gold, 9)
    expectLoad("holder", source:format("purse", 1, ""))
    expectEqual(untouched.purse.gold, 9)
    expectLoad("holder", source:format("other", 2, ""))
    expectEqual(changed.other.gold, 2)
end)

test("migrate sees old tables and may change new ones in place", function()
    expectLoad("holder", 'Component.define("game.holder", { gold = 4, bag = Field.table({ rope = 1 }) })')
    local holder = spawn(Component.find("game.holder"))
    local source = [[Component.define("game.holder", { bag = Field.table({}) }, {
        version = 1,
        migrate = function(new, old) new.bag.gold = %s end,
    })]]
    expectLoadError("holder", source:format("print"), "at bag.gold: a function")
    expectLoad("holder", source:format("old.gold + old.bag.rope"))
    expectEqual(holder.bag.gold, 5)
    expectEqual(holder.bag.rope, 1)
end)

test("each element of an array of tables is a table of its own", function()
    local Holder = Component.define("game.holder", { bags = Field.table({ gold = 0 }, { count = 2 }) })
    local holder = spawn(Holder)
    holder.bags[2].gold = 5
    Host.step()
    expectEqual(holder.bags[1].gold, 0)
    expectEqual(holder.bags[2].gold, 5)
    holder.bags[1].gold = 1
    holder.bags = { { gold = 0 }, "none" }
    expectEqual(holder.bags[1].gold, 0)
    expectEqual(holder.bags[2], "none")
end)

test("copying a large table again and again runs out of steps", function()
    local Holder = define({})
    local large = table.create(1000, string.rep("x", 1000))
    function Holder:Update()
        while true do
            self.bag = large
            self.count += 1
        end
    end
    local holder = spawn(Holder)
    Host.step()
    expectText(Host.logs(), "Update of game.holder")
    assert(holder.count > 10 and holder.count < 1000, tostring(holder.count))
end)

test("a bare-name field is a table field, and a constructed value is copied for each use", function()
    local Holder = Component.define({ name = "game.holder", fields = { "bag" }, defaults = { { gold = 1 } } })
    local value = Holder({ gold = 5 })
    local first = GameObject.spawn("first", value):get(Holder)
    local second = GameObject.spawn("second", value):get(Holder)
    first.bag.gold += 1
    Host.step()
    expectEqual(first.bag.gold, 6)
    expectEqual(second.bag.gold, 5)
    expectEqual(spawn(Holder).bag.gold, 1)
    expectError(function()
        return Holder({ items = { print } })
    end, "at bag.items[1]: a function")
end)

test("a timer's method is a callback of its own, and so is a coroutine's resumer", function()
    local Holder, kept = define({ gold = 0 }), {}
    function Holder:Earn()
        kept.gold = 99
        coroutine.wrap(function()
            kept = self.bag
            kept.gold += 1
        end)()
    end
    local holder = spawn(Holder)
    holder:every(0, "Earn")
    holder:every(0, "Earn")
    Host.step(2)
    expectEqual(holder.bag.gold, 4)
end)
