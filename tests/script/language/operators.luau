-- Runs a check often enough that the JIT compiles it.
local function hot(title: string, body: (number) -> ())
    test(title, function()
        for turn = 1, 200 do
            body(turn)
        end
    end)
end

local function recorder()
    local log = {}
    return function(name: string, value: any)
        table.insert(log, name)
        return value
    end, function()
        return table.concat(log, " ")
    end
end

hot("precedence and grouping", function()
    equal(2 ^ 3 ^ 2, 512)
    equal(-2 ^ 2, -4)
    equal(2 ^ -1 * 4, 2)
    equal(1 + 7 // 2 * 2, 7)
    equal(2 * 7 // 4 % 2, 1)
    equal(1 .. 2 + 3 .. 4 == "154", true)
    equal(not nil == true, true)
    equal(#"abc" + 1, 4)
    equal(1 < 2 and 2 < 1 or 5, 5)
end)

hot("every compound assignment", function()
    local n, s = 10, "a"
    n += 5; n -= 1; n *= 1 + 2; n /= 2; n //= 2; n %= 7; n ^= 2
    s ..= n .. "b"
    equal(s, "a9b")
    total = 1
    total -= 2 - 3
    equal(total, 2)
end)

hot("a compound target is evaluated once, before the value", function()
    local note, order = recorder()
    local t = { inner = { k = 1 } }
    note("object", t.inner)[note("key", "k")] += note("value", 2)
    note("again", t).inner.k ^= 2
    equal(t.inner.k, 9)
    equal(order(), "object key value again")
end)

hot("a compound assignment reads once and writes once", function()
    local note, order = recorder()
    local proxy = setmetatable({}, {
        __index = function(_, key) return note(`get {key}`, 4) end,
        __newindex = function(_, key, value) note(`set {key}={value}`) end,
    })
    proxy.a += 1;
    ({ proxy })[1][1 + 1] ..= "x"
    equal(order(), "get a set a=5 get 2 set 2=4x")
end)

hot("compound assignments nest", function()
    local t = { a = { n = 1 }, b = { n = 10 } }
    t.a.n += (function()
        t.b.n += 1
        return t.b.n, 100
    end)()
    equal(t.a.n, 12)
end)

hot("several targets are evaluated, then their values, then stored from the left", function()
    local note, order = recorder()
    local proxy = setmetatable({}, { __newindex = function(_, key, value) note(`{key}={value}`) end })
    note("a", proxy).x, proxy[note("b", "y")], proxy.z = note("c", 1), note("d", 2)
    equal(order(), "a b c d x=1 y=2 z=nil")

    local list, last = { "a", "b" }, 2
    list[last], list[#list] = list[#list], nil
    equal(#list, 1)

    local index, node = 1, list
    index, list[index], node, node.mark = 2, "first", nil, true, "extra"
    equal(`{index} {list[1]} {list[2]} {list.mark}`, "2 first nil true")
    index, last = last + 1, index
    equal(index * 10 + last, 32)
end)

hot("floor division rounds down", function(turn)
    equal(turn // 1, turn)
    equal(-7 // 2, -4)
    equal(7.5 // -2, -4)
    equal(1 // 0, math.huge)
    equal("9" // "2", 4)
    equal(vector.create(5, -5, 4) // 2, vector.create(2, -3, 2))
    equal(7 // vector.create(2, 3, 4), vector.create(3, 2, 1))
    equal(vector.create(5, 6, 7) // vector.create(2, 4, 8), vector.create(2, 1, 0))
end)

hot("operators use the metamethod of either operand", function()
    local function describe(a, b) return `{type(a)} {type(b)}`, "dropped" end
    local object = setmetatable({}, { __idiv = describe, __pow = describe, __concat = describe })
    equal(object // 1, "table number")
    equal("1" // object, "string table")
    equal(2 ^ object, "number table")
    equal(object .. 1, "table number")
    equal(1.5 .. object, "number table")
    equal(select("#", object // 1), 1)
    equal("<" .. 1 .. object, "<number table")
    equal(object .. 1 .. 2 .. 3, "table string")
    equal("a" .. "b" .. "c" .. "d" .. object .. 1, "abcdtable number")
end)

test("an operator refuses what it cannot take", function()
    fails("attempt to perform arithmetic (idiv) on nil and number", function() return nil // 1 end)
    fails("attempt to perform arithmetic (pow) on string", function() return "a" ^ "b" end)
    fails("(idiv) on vector and table", function() return vector.one // {} end)
    fails("attempt to concatenate string with nil", function() return "a" .. "b" .. nil end)
    fails("attempt to concatenate boolean with string", function() return 1 .. 2 .. true .. 3 .. 4 end)
    fails("attempt to get length of a number value", function() return #5 end)
end)

hot("numbers join as Luau prints them", function(turn)
    equal(0.1 + 0.2 .. "", "0.30000000000000004")
    equal(2 ^ 53 .. "|" .. 1e15, "9007199254740992|1000000000000000")
    equal(turn .. "" .. -0 .. "", tostring(turn) .. "-0")
    equal(1 .. 2 .. 3 .. 4 .. 1 / 3, "12340.3333333333333333")
end)

hot("a long chain joins from the right, one value an operand", function()
    local function two() return "x", "y" end
    local object, n = setmetatable({}, { __concat = function(_, rest) return `[{rest}]` end }), 1
    equal(1 .. 2 .. 3 .. 4 .. two(), "1234x")
    equal(n..n..n..n..n..n..n..n..n..n..n..n..n..n..n..n..n..two(), "11111111111111111x")
    equal(n..n..n..n..n..n..n..n..n..n..n..n..n..n..n..object..n..two(), "111111111111111[1x]")
end)

test("a power has the same bits in every form", function()
    local digest = 0
    for step = 1, 5000 do
        local x = step * 0.0137
        equal(x ^ 2, x * x)
        equal(x ^ 3, math.pow(x, 3))
        equal(2 ^ x, math.pow(2, x))
        digest = (digest * 3 + (x ^ 3 + x ^ 0.5 + x ^ -2) * 2 ^ 40 % 1024) % 1000003
    end
    print(digest)
    equal(2 ^ 1024, math.huge)
    equal("2" ^ 2, 4)
end)

hot("length honours __len", function(turn)
    equal(#setmetatable({ 1 }, { __len = function() return turn end }), turn)
    equal(#setmetatable({ 1, 2 }, {}), 2)
    equal(#table.freeze({ 1, 2, 3 }), 3)
end)

hot("an if-expression keeps false and nil", function(turn)
    local yes, no = turn > 0, turn < 0
    equal(if yes then false else 1, false)
    equal(if yes then nil else 1, nil)
    equal(if no then 1 else false, false)
    equal(if no then no else nil, nil)
    equal(if no then 1 elseif yes then no else 3, false)
    equal(if nil then 1 elseif 0 then "zero" else 3, "zero")
    equal(if yes then vector.one else nil, vector.one)
    equal(if yes then (if no then 1 else nil) else 2, nil)
    equal(if if yes then no else yes then 1 else 2, 2)
end)

hot("an if-expression evaluates only what it needs, in place", function()
    local note, order = recorder()
    local t = {
        note("a", 1),
        if note("b", false) then note("skipped") elseif note("c", true) then note("d", nil) else note("skipped"),
        [note("e", "k")] = note("f", false) and (if note("skipped") then 1 else 2),
    }
    equal(order(), "a b c d e f")
    equal(t.k, false)
end)

hot("an if-expression stands wherever an expression may", function()
    local function two() return 1, 2 end
    local function last(...) return if true then ... else ... end
    equal(select("#", if true then two() else two()), 1)
    equal(select("#", if false then 0 else two()), 1)
    equal(select("#", last(1, 2)), 1)
    equal(select("#", last()), 1)
    equal(1 + if false then 1 else 2 + 3, 6)
    equal(if true then 1 else nil or 2, 1)
    local turns = 0
    while if turns < 3 then true else nil do turns += 1 end
    repeat turns += 1 until if turns < 5 then false else true
    equal(turns, 5)
end)

local laterFalse = 1
local function pickLater() return if true then laterFalse else "wrong" end
laterFalse = false

test("a local that stops being a number is not taken for one", function()
    local n = 1
    local function pick() return if true then n else "wrong" end
    n = false
    equal(pick(), false)
    equal(pickLater(), false)
    for index = 1, 1 do
        index = nil
        equal(if true then index else "wrong", nil)
    end
end)

hot("equal vectors are one key", function(turn)
    local grid = { [vector.create(turn, 0, 0)] = 1 }
    grid[vector.create(turn, -0, 0)] += 1
    grid[vector.create(turn - 1, 0, 0) + vector.create(1, 0, 0)] += 1
    equal(grid[vector.create(turn, 0, 0)], 3)
    equal(rawget(grid, vector.create(turn, 0, 0)), 3)
    equal(grid[vector.create(turn, 0, 1)], nil)
    rawset(grid, vector.create(turn, 0, 0), nil)
    equal(next(grid), nil)
end)

test("vector keys outlive a collection, and keep to their type", function()
    local t = { [vector.create(1, 2, 3)] = "vector", [Color.new(1, 2, 3, 0)] = "color" }
    collectgarbage()
    local key = 1
    key *= vector.create(1, 2, 3)
    equal(t[key], "vector")
    equal(t[Color.new(1, 2, 3, 0)], "color")
    equal(t[Vector4.new(1, 2, 3, 0)], nil)
    equal(t[vector.create(0 / 0, 0, 0)], nil)
    fails("NaN", function() t[vector.create(0 / 0, 0, 0)] = 1 end)
end)
