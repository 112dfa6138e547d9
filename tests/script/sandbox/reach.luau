test("the dangerous parts of LuaJIT are absent", function()
    for name in ("io os ffi jit bit package load loadstring loadfile dofile getfenv setfenv module"):gmatch("%a+") do
        equal(_G[name], nil)
    end
    equal(string.dump or ("").dump, nil)
    equal(next(debug), "traceback")
    equal(next(debug, "traceback"), nil)
end)

test("every table that scripts share is read-only", function()
    local count = 0
    for name, library in _G do
        if type(library) == "table" and name ~= "_G" then
            count += 1
            local key, value = next(library)
            fails(`readonly table ({name})`, function() library[key] = nil end)
            fails("readonly", rawset, library, key, 1)
            fails("readonly", setmetatable, library, {})
            fails("readonly", table.clear, library)
            fails("readonly", table.insert, library, 1)
            table.clone(library)[key] = nil
            equal(library[key], value)
            equal(getmetatable(library), nil)
            for _, member in library do
                assert(type(member) ~= "table")
            end
        end
    end
    equal(count, 12)
end)

test("no shared metatable can be had", function()
    for _, value in { "", vector.one, buffer.create(0) } do
        equal(getmetatable(value), "The metatable is locked")
        fails("table expected", setmetatable, value, {})
    end
end)

test("text shows no address", function()
    local values = { {}, print, coroutine.create(print), buffer.create(1), newproxy() }
    for index, value in values do
        equal(tostring(value), string.format("%s: 0x%016x", typeof(value), index))
        equal(string.format("%s", value), `{value}`)
    end
end)

test("a script's __gc never runs", function()
    local ran = false
    local function note() ran = true end
    coroutine.wrap(function()
        getmetatable(newproxy(true)).__gc = note
        setmetatable({}, { __gc = note })
    end)()
    collectgarbage()
    collectgarbage()
    equal(ran, false)
end)

test("every kind of endless recursion is a stack overflow", function()
    local function plain() return 1 + plain() end
    local function throughGsub() string.gsub("a", "a", throughGsub) end
    local function throughSort() table.sort({ 1, 2 }, throughSort) end
    local function throughWrap() coroutine.wrap(throughWrap)() end
    local function throughPcall() error(select(2, pcall(throughPcall)), 0) end
    local recursions = {
        plain, throughGsub, throughSort, throughWrap, throughPcall, coroutine.wrap(plain),
        function() tostring(setmetatable({}, { __tostring = function(t) return ("%s"):format(t) end })) end,
        function() return setmetatable({}, { __index = function(t, key) return t[key + 1] end })[1] end,
        function() return vector.one * setmetatable({}, { __mul = function(a, b) return a * b end }) end,
    }
    for _, recurse in recursions do
        local problem = fails("stack overflow", recurse)
        assert(problem:match("^tests/script/sandbox/reach.luau:%d+: stack overflow"), problem)
    end
end)

test("any function takes any arguments without showing our files", function()
    local samples = table.pack(
        nil, true, -1, 0.5, 3, 2 ^ 40, 0 / 0, "", "%s", "i4", { 1, "a" }, table.freeze({ 1 }), print,
        vector.one, Quaternion.identity, Color.new(0, 0, 0), buffer.create(4), newproxy(true),
        coroutine.create(print)
    )
    local function pick() return samples[math.random(samples.n)] end
    local skipped = { print = true, collectgarbage = true, yield = true, test = true, fails = true, equal = true }
    for _, library in table.clone(_G) do
        for name, action in if type(library) == "table" then library else {} do
            for _ = 1, if type(action) == "function" and not skipped[name] then 60 else 0 do
                samples[11], samples[13] = { 1, "a" }, type
                local succeeded, problem = pcall(action, pick(), pick(), pick(), pick())
                if not succeeded and type(problem) == "string" then
                    assert(not problem:find("instar") and not problem:find("builtin"), problem)
                    assert(not problem:find("cdata") and not problem:find("struct"), problem)
                end
            end
        end
    end
end)
