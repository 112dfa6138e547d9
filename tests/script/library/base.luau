test("numbers print with the fewest digits that read back", function()
    local texts = {
        ["0.1"] = 0.1, ["0.30000000000000004"] = 0.1 + 0.2, ["-2.5"] = -2.5, ["100"] = 100,
        ["9007199254740992"] = 2 ^ 53, ["100000000000000000000"] = 1e20, ["1e+21"] = 1e21,
        ["0.000001"] = 1e-6, ["1.5e-07"] = 1.5e-7, ["5e-324"] = 5e-324, ["1e+100"] = 1e100,
        ["inf"] = 1 / 0, ["-inf"] = -1 / 0, ["nan"] = 0 / 0, ["-0"] = -1 / math.huge,
    }
    for text, number in texts do
        equal(tostring(number), text)
        equal(string.format("%s", number), text)
        equal(table.concat({ number }), text)
        equal(string.rep(number, 1), text)
        equal(string.match(number, ".*"), text)
        equal(string.len(number), #text)
    end
end)

test("tonumber reads what Luau reads", function()
    equal(tonumber(" 0x0b "), 11)
    equal(tonumber("1e2"), 100)
    equal(tonumber("zz", 36), 1295)
    equal(tonumber(101, 2), 5)
    for _, value in { "0b11", "1LL", "1i", "", "1 2", {}, true, vector.one } do
        equal(tonumber(value), nil)
    end
end)

test("type and typeof name every kind of value", function()
    local kinds = {
        { vector.one, "vector", "vector" }, { buffer.create(1), "buffer", "buffer" },
        { Vector4.one, "userdata", "Vector4" }, { Color.new(0, 0, 0), "userdata", "Color" },
        { Quaternion.identity, "userdata", "Quaternion" }, { newproxy(), "userdata", "userdata" },
        { setmetatable({}, { __type = "vector" }), "table", "table" }, { nil, "nil", "nil" },
    }
    for _, kind in kinds do
        equal(type(kind[1]), kind[2])
        equal(typeof(kind[1]), kind[3])
    end
end)

test("tostring asks __tostring, also behind a protected metatable", function()
    local function named(result)
        return setmetatable({}, { __metatable = false, __tostring = function() return result end })
    end
    equal(tostring(named("it")), "it")
    equal(string.format("%s %*", named("a"), named("b")), "a b")
    equal(getmetatable(named("it")), false)
    fails("must return a string", tostring, named({}))
end)

test("raw functions pass metamethods by", function()
    local t = setmetatable({ 1, 2 }, { __len = function() return 9 end, __index = error })
    equal(#t, 9)
    equal(rawlen(t), 2)
    equal(rawlen("abc"), 3)
    equal(rawget(t, 3), nil)
    equal(rawequal(vector.create(1, 1, 1), vector.one), true)
    fails("table or string expected", rawlen, 5)
end)

test("a proxy follows its metatable but cannot pose as a type", function()
    local proxy = newproxy(true)
    fails("attempt to index", function() return proxy.x end)
    local metatable = getmetatable(proxy)
    metatable.__index, metatable.__type = { x = 1 }, "buffer"
    metatable.__tostring = function() return "symbol" end
    metatable.__add = function() return 7 end
    metatable.__len = function() return 3 end
    equal(`{proxy} {proxy.x} {1 + proxy} {#proxy} {typeof(proxy)}`, "symbol 1 7 3 userdata")
    fails("buffer expected", buffer.len, proxy)
    equal(getmetatable(newproxy()), nil)
end)

test("coroutines pass values both ways and yield through pcall", function()
    local thread = coroutine.create(function(a)
        local _, b = pcall(coroutine.yield, a + 1)
        return b, nil
    end)
    equal(select(2, coroutine.resume(thread, 1)), 2)
    equal(select("#", coroutine.resume(thread, 5)), 3)
    equal(coroutine.status(thread), "dead")
    equal(select(2, coroutine.resume(thread)), "cannot resume dead coroutine")
end)

test("closing a coroutine ends it and reports its error once", function()
    local waiting = coroutine.create(coroutine.yield)
    coroutine.resume(waiting)
    equal(coroutine.close(waiting), true)
    equal(coroutine.status(waiting), "dead")
    equal(coroutine.resume(waiting), false)

    local problem = {}
    local failed = coroutine.create(error)
    coroutine.resume(failed, problem)
    equal(select(2, coroutine.close(failed)), problem)
    equal(coroutine.close(failed), true)
    fails("cannot close running", coroutine.wrap(function() coroutine.close(coroutine.running()) end))
end)

test("a collection empties a weak cache, even one that was traversed", function()
    local cache = setmetatable({}, { __mode = "k" })
    local function fill()
        for index = 1, 3 do
            cache[{}] = index
        end
        for _ in cache do
            break
        end
    end
    coroutine.wrap(fill)()
    collectgarbage("collect")
    equal(next(cache), nil)
    assert(collectgarbage("count") > 0 and gcinfo() > 0)
    fails('only "collect" and "count"', collectgarbage, "stop")
end)
