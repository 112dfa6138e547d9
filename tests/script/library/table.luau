local function joined(list)
    return table.concat(list, " ")
end

test("insert and remove shift their neighbours", function()
    local list = { "b" }
    table.insert(list, "d")
    table.insert(list, 1, "a")
    table.insert(list, 3, "c")
    equal(joined(list), "a b c d")
    equal(table.remove(list, 2), "b")
    equal(table.remove(list), "d")
    equal(select("#", table.remove(list, 9)), 0)
    equal(joined(list), "a c")
    fails("wrong number of arguments", table.insert, list)
    fails("no integer representation", table.insert, list, 0 / 0, 1)
end)

test("the length follows writes through another variable", function()
    local COUNT = 3000
    local list = {}
    local holder = { list = list }
    local steps = {
        function() list[#list + 1] = {} end,
        function() holder.list[#list + 1] = true end,
        function() holder.list[rawlen(list) + 1] = true end,
        function() table.insert(list, 1) table.insert(holder.list, 2) table.remove(list) end,
    }
    local function repeated(step, count)
        for _ = 1, count do
            step()
        end
    end
    for index, step in steps do
        repeated(step, COUNT)
        equal(#list, index * COUNT)
    end
    local function append()
        for _ = 1, COUNT do
            list[#list + 1] = {}
        end
    end
    local function drain()
        for _ = 1, 5 * COUNT do
            holder.list[#list] = nil
        end
    end
    append()
    equal(#list, 5 * COUNT)
    drain()
    equal(next(list), nil)
end)

test("move copes with overlap in both directions", function()
    equal(joined(table.move({ 1, 2, 3, 4 }, 1, 3, 2)), "1 1 2 3")
    equal(joined(table.move({ 1, 2, 3, 4 }, 2, 4, 1)), "2 3 4 4")
    equal(joined(table.move({ 1, 2 }, 1, 2, 2, { 0 })), "0 1 2")
    fails("too many elements", table.move, {}, 1, 2 ^ 40, 1)
end)

test("pack and unpack keep nils", function()
    local packed = table.pack(nil, 2, nil)
    equal(packed.n, 3)
    equal(select("#", table.unpack(packed, 1, packed.n)), 3)
    equal(select("#", unpack({})), 0)
    fails("too many results", table.unpack, {}, 1, 1e7)
    fails("too many results", table.unpack, {}, -2 ^ 31, 2 ^ 31)
end)

test("create, find, clear, clone and concat", function()
    equal(joined(table.create(3, "x")), "x x x")
    equal(#table.create(3), 0)
    fails("size out of range", table.create, -1)
    equal(table.find({ 5, 6, 5 }, 5, 2), 3)
    equal(table.find({ 5, nil, 6 }, 6), nil)
    equal(table.find({ false }, false), 1)
    equal(table.find({ vector.zero, vector.one }, vector.create(1, 1, 1)), 2)
    local metatable = {}
    local original = setmetatable({ 1, key = 2 }, metatable)
    local copy = table.clone(original)
    table.clear(original)
    equal(next(original), nil)
    equal(copy[1] + copy.key, 3)
    equal(getmetatable(copy), metatable)
    fails("protected metatable", table.clone, setmetatable({}, { __metatable = 1 }))
    equal(table.concat({ 1, 2, 3 }, ",", 2, 3), "2,3")
    fails("invalid value (table) at index 2", table.concat, { 1, {} })
    equal(table.maxn({ [7.5] = 1, 1 }), 7.5)
end)

test("sort is stable at every length", function()
    for count = 0, 70 do
        local list = {}
        for index = 1, count do
            list[index] = { rank = math.random(5), index = index }
        end
        table.sort(list, function(a, b) return a.rank < b.rank end)
        equal(#list, count)
        for index = 2, count do
            local a, b = list[index - 1], list[index]
            assert(a.rank < b.rank or (a.rank == b.rank and a.index < b.index))
        end
    end
end)

test("a bad comparator loses no element", function()
    local list, sorted = {}, {}
    for index = 1, 100 do
        list[index], sorted[index] = index, index
    end
    table.sort(list, function() return true end)
    table.sort(list, function() return math.random(2) == 1 end)
    table.sort(list, function() table.remove(list) end)
    fails("gave up", table.sort, list, function(a) return assert(a ~= 50, "gave up") end)
    table.sort(list)
    equal(joined(list), joined(sorted))
    fails("attempt to compare", table.sort, { 1, "a" })
end)

test("a frozen table refuses every write", function()
    local t = table.freeze({ 3, 1, key = true })
    local writes = {
        function() t[1] = 0 end, function() t.key = nil end, function() t.new = 1 end,
        function() rawset(t, 1, 0) end, function() setmetatable(t, {}) end,
        function() table.insert(t, 1) end, function() table.remove(t) end,
        function() table.sort(t) end, function() table.clear(t) end,
        function() table.move({ 9 }, 1, 1, 1, t) end,
        function() select(2, pairs(t))[1] = 0 end, function() select(2, ipairs(t))[1] = 0 end,
    }
    for _, write in writes do
        fails("attempt to modify a readonly table", write)
    end
    equal(joined(t), "3 1")
    fails("already frozen", table.freeze, t)
    fails("protected metatable", table.freeze, setmetatable({}, { __metatable = 1 }))
end)

test("a frozen table reads like any other", function()
    local t = table.freeze({ "a", "b", key = false })
    assert(table.isfrozen(t) and not table.isfrozen(table.clone(t)))
    equal(#t + rawlen(t) + table.getn(t) + table.maxn(t) + table.find(t, "b"), 10)
    equal(t.key, false)
    equal(rawget(t, 2), "b")
    equal(getmetatable(t), nil)
    equal(joined({ table.unpack(t) }), "a b")
    equal(joined(table.move(t, 1, 2, 1, {})), "a b")
    equal(string.gsub("x", "x", table.freeze({ x = "y" })), "y")
    local keys = {}
    local function note(key)
        table.insert(keys, key)
    end
    for key in t do note(key) end
    for key in pairs(t) do note(key) end
    for key in ipairs(t) do note(key) end
    table.foreach(t, note)
    table.foreachi(t, note)
    note((next(t, 2)))
    equal(joined(keys), "1 2 key 1 2 key 1 2 1 2 key 1 2 key")
end)

test("frozen objects and frozen classes keep working", function()
    local Class = {}
    Class.__index = Class
    Class.__add = function(a, b) return a.value + b.value end
    Class.__eq = function(a, b) return a.value == b.value end
    Class.__len = function() return 42 end
    function Class:double() return self.value * 2 end
    local early = setmetatable({ value = 1 }, Class)
    table.freeze(Class)
    local late = table.freeze(setmetatable({ value = 1 }, Class))
    equal(early:double() + late:double() + (early + late) + #late, 48)
    assert(early == late)
    equal(getmetatable(late), Class)

    local seen
    local lazy = table.freeze(setmetatable({}, { __index = function(self) seen = self end }))
    equal(lazy.missing, nil)
    assert(rawequal(seen, lazy))
end)
