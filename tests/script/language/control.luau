test("continue works in every loop", function()
    local seen = ""
    for n = 1, 4 do
        if n % 2 == 0 then continue end
        local text = `a{n}`
        seen ..= text
    end
    for _, n in { 1, 2 } do
        if n == 1 then continue end
        seen ..= `b{n}`
    end
    local n = 0
    while n < 2 do
        n += 1
        do do if n == 2 then continue; end end end
        seen ..= `c{n}`
    end
    repeat
        n += 1
        local done = n == 4
        if n == 3 then continue end
        local text = `d{n}`
        seen ..= text
    until done
    equal(seen, "a1a3b2c1d4")
end)

test("continue in repeat still tests the condition", function()
    local turns = 0
    repeat
        turns += 1
        continue
    until turns == 3
    equal(turns, 3)
end)

test("continue and break belong to the innermost loop", function()
    local seen = ""
    for a = 1, 3 do
        if a == 1 then continue end
        for b = 1, 4 do
            if b == 1 then continue elseif b == 3 then break end
            seen ..= `{a}{b} `
        end
        if a == 2 then continue end
        seen ..= "end"
    end
    equal(seen, "22 32 end")
end)

test("a loop with continue may end in return or break", function()
    local function firstEven(list)
        for _, n in list do
            if n % 2 == 1 then continue end
            return n
        end
        return
    end
    equal(firstEven({ 1, 3, 4, 6 }), 4)
    local n = 0
    repeat
        n += 1
        if n < 3 then continue end
        break
    until false
    equal(n, 3)
end)

test("each turn has its own locals, also when it continues", function()
    local getters, n = {}, 0
    repeat
        n += 1
        local before = n
        table.insert(getters, function() return before end)
        if n % 2 == 0 then continue end
        local after = -n
        table.insert(getters, function() return after end)
        if n == 1 then continue end
    until (function() return before end)() == 3
    local values = {}
    for index, get in getters do values[index] = get() end
    equal(table.concat(values, " "), "1 -1 2 3 -3")
end)

test("a table can be iterated directly", function()
    local seen = ""
    for key, value in { "a", "b", x = "c" } do seen ..= `{key}{value}` end
    for key, value in next, { "d" } do seen ..= `{key}{value}` end
    for word in string.gmatch("e f", "%a") do seen ..= word end
    for _ in {} do seen ..= "never" end
    equal(seen, "1a2bxc1def")
end)

test("__iter comes before __call and the table's own entries", function()
    local function countdown(_, n) return if n > 1 then n - 1 else nil end
    local seen = ""
    local iterable = setmetatable({ "own" }, { __iter = function() return countdown, nil, 4 end, __call = error })
    for n in iterable do seen ..= n end
    for n in setmetatable({}, { __call = function(_, ...) return countdown(...) end }), nil, 3 do seen ..= n end
    equal(seen, "32121")
    fails("attempt to iterate over a nil value", function() for _ in nil do end end)
end)

test("returning a call keeps all its values", function()
    local function pass(...) return select(1, ...) end
    local function nothing() return (function() end)() end
    equal(select("#", pass(1, nil, nil)), 3)
    equal(select("#", nothing()), 0)
    local resumed = coroutine.wrap(function() return coroutine.yield(1) end)
    equal(resumed(), 1)
    equal(select(2, resumed("a", "b")), "b")
end)

test("a coroutine can yield inside an if-expression or an operator", function()
    local run = coroutine.wrap(function()
        return `{if coroutine.yield() then coroutine.yield() else 0}` .. 7 // coroutine.yield()
    end)
    run()
    run(true)
    run(false)
    equal(run(2), "false3")
end)

test("erasing a type does not join two statements", function()
    local calls = 0
    local function count() calls += 1 return count end
    local alias = count
    type Between = number
    (alias)()
    equal(calls, 1)
end)

test("a call may go on over several lines", function()
    local function same(value) return value end
    local text = same
        "a"
        :rep(2)
        :upper()
    equal(text, "AA")
    equal(same(
        same
    )([[
b]]), "b")
end)

test("the first true branch of an if is taken", function()
    local function name(n)
        if n == 1 then return "one" elseif n == 2 then return "two" else return "many" end
    end
    equal(name(1) .. name(2) .. name(3), "onetwomany")
end)
