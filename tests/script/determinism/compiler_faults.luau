-- Programs that Debian 12's LuaJIT gets wrong once it has compiled them.

local HOT = 300

test("varargs keep their places in a loop inside their function", function()
    local function check(...)
        for _ = 1, HOT do
            local a, b, c, d = ...
            local e, f
            e, f = 0, ...
            equal(a * 100 + b * 10 + c, 123)
            equal(d, nil)
            equal((...) + f + e, 2)
        end
    end
    check(1, 2, 3)
end)

test("missing varargs are nil, and the last in a list gives them all", function()
    local function spread(...)
        local a, b = ...
        return a, b, #{ ..., ... }, select("#", ...), ...
    end
    equal(select("#", spread()), 4)
    equal(spread(), nil)
    equal(table.concat({ spread(7, 8, 9) }, " "), "7 8 4 3 7 8 9")
end)

-- In the next three, the only turn that the compiler can start on is the one with the first table.

test("a table from the turn before has its own types", function()
    for _ = 1, HOT do
        local previous, seen = { valid = false }, 0
        for turn = 1, 3 do
            if turn > 1 then
                seen += if previous.valid then 1 else 0
                previous = { valid = true }
            end
        end
        equal(seen, 1)
    end
end)

test("a table from the turn before has its own keys", function()
    for _ = 1, HOT do
        local previous, sum = { old = 1 }, 0
        for turn = 1, 3 do
            if turn > 1 then
                sum += previous.old or 10
                previous = { new = turn }
            end
        end
        equal(sum, 11)
    end
end)

test("an array from the turn before has its own bounds", function()
    local long = table.create(100, 1)
    local function sumOf(turns)
        local row, sum = long, 0
        for turn = 1, turns do
            if turn > 1 then
                sum += row[turn + 20] or 10
                row = { turn, turn }
            end
        end
        return sum
    end
    for _ = 1, HOT do
        equal(sumOf(3), 11)
    end
end)

test("a value read before table.clear survives it", function()
    local list, holder, sum = { 0.5 }, {}, 0
    for turn = 1, HOT do
        list[1], holder[1] = 0.5, list
        local value = holder[1][1]
        table.clear(list)
        sum += value
    end
    equal(sum, HOT / 2)
end)

test("NaN is refused as a key", function()
    fails("index is NaN", function()
        local t = {}
        for i = HOT, 0, -1 do
            t[i * 0.37 / (i * i)] = true
        end
    end)
    fails("index is NaN", function()
        local t, keys = {}, {}
        for i = 1, HOT do
            keys[i] = if i < HOT then i + 0.5 else math.nan
        end
        for i = 1, HOT do
            t[keys[i]] = true
        end
    end)
end)

test("select takes an index from a function that is not compiled", function()
    local function pick(...)
        for _ = 1, HOT do
            local value = select(utf8.len("ab"), ...)
            equal(value, "second")
        end
    end
    pick("first", "second")
end)
