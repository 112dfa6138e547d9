local traversals = {
    function(t, visit) for key, value in t do visit(key, value) end end,
    function(t, visit) for key, value in pairs(t) do visit(key, value) end end,
    function(t, visit) for key, value in next, t do visit(key, value) end end,
    function(t, visit)
        local key, value = next(t)
        while key ~= nil do
            visit(key, value)
            key, value = next(t, key)
        end
    end,
}

local function keysOf(traverse, t, visit)
    local keys = {}
    traverse(t, function(key, value)
        equal(value, t[key])
        table.insert(keys, tostring(key))
        if visit then visit(key) end
    end)
    return table.concat(keys, " ")
end

local ORDER = { 1, 2, 3, 5, 6, 1e9, -math.huge, -1, 0, 0.5, math.huge, "", "A", "a", "ab", "b", false, true, vector.zero, vector.one }

test("the order depends on the keys alone", function()
    for round = 1, 400 do
        local chosen, expected, t = {}, {}, {}
        for _, key in ORDER do
            if math.random(4) > round % 4 then
                table.insert(chosen, math.random(#chosen + 1), key)
                table.insert(expected, tostring(key))
            end
        end
        for _, key in chosen do
            t[key] = round % 2 == 0
        end
        for _, traverse in traversals do
            equal(keysOf(traverse, t), table.concat(expected, " "))
        end
    end
end)

test("a long array's other keys follow it", function()
    for _, other in { 0, -1, 0.5, 42, 1000, "n", true } do
        for _, t in { table.create(40, 1), table.move(table.create(40, 1), 1, 40, 1, table.create(64)) } do
            t[other] = 1
            for _, traverse in traversals do
                equal(keysOf(traverse, t):match(" 39 (.*)"), `40 {other}`)
            end
        end
    end
end)

test("entries may be changed and cleared on the way", function()
    for _, traverse in traversals do
        local t = { 1, 2, 3, 4, a = 1, b = 2, c = 3, d = 4 }
        equal(keysOf(traverse, t, function(key)
            t.d = t.d and 0
            t[key], t[2], t.b = nil, nil, nil
            collectgarbage()
        end), "1 3 4 a c d")
        equal(next(t), nil)
    end
end)

test("a traversal survives others of the same table, and a freeze", function()
    for _, traverse in traversals do
        local t = { 1, a = 1, b = 2, c = 3, [true] = 4 }
        equal(keysOf(traverse, t, function(key)
            t[key] = nil
            keysOf(traverse, t)
            next(t)
        end), "1 a b c true")
        t = { 1, 2, a = 1, b = 2 }
        equal(keysOf(traverse, t, function() pcall(table.freeze, t) end), "1 2 a b")
    end
end)

test("a traversal that was left does not hide later keys", function()
    for _, traverse in traversals do
        local t = { 1, a = 1, c = 1 }
        pcall(traverse, t, function(key) assert(key == 1) end)
        t.b = 1
        equal(keysOf(traverse, t), "1 a b c")
        t.a, t.d = nil, 1
        equal(keysOf(traverse, t), "1 b c d")
    end
end)

test("tables as keys are each visited once", function()
    for _, traverse in traversals do
        local t, sum = {}, 0
        for index = 1, 100 do
            t[{}] = index
        end
        traverse(t, function(key, value)
            sum += value
            t[key] = nil
            next(t)
        end)
        equal(sum, 5050)
    end
end)

-- Quadratic work would be 400 million keys looked at, which is past the step budget.
test("a long traversal takes steps in proportion", function()
    local t = {}
    for index = 1, 20000 do
        t["key" .. index], t[index * 2] = 1, 1
    end
    for _, traverse in traversals do
        local count = 0
        traverse(t, function() count += 1 end)
        equal(count, 40000)
    end
end)
