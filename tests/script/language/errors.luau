-- Errors name the user's own line, and nothing that the translator made up.

-- The line of the call to this function.
local function here(): number
    local _, problem = pcall(error, "", 3)
    return tonumber(string.match(problem, ":(%d+): $"))
end

local function failsOn(line: number, message: string, action: () -> ())
    equal(select(2, pcall(action)), `tests/script/language/errors.luau:{line}: {message}`)
end

test("lines survive comments, types and long strings", function()
    --[[ one
    two ]]
    type Wide = {
        a: number,
    }
    local _ = [[
        text
    ]] .. "a\z
        b\
c" .. `{
        1
    }`
    equal(here(), 26)
end)

test("a call in a long expression keeps its line", function()
    local start = here()
    local lines = {
        if start then
            here()
        else 0,
        0 +
            here() // 1,
        `{
            here()
        }`,
    }
    equal(table.concat(lines, " "), `{start + 3} {start + 6} {start + 8}`)
end)

test("an operator's error is on the script's line", function()
    failsOn(here(), "attempt to concatenate nil with string", function() return nil .. "" end)
    failsOn(here(), "attempt to get length of a nil value", function() return #nil end)
    failsOn(here(), "attempt to iterate over a number value", function() for _ in 1 do end end)
    failsOn(here(), "attempt to perform arithmetic (pow) on nil", function() return nil ^ nil end)
end)

test("a failed compound assignment shows no hidden name", function()
    local t = { number = 1, flag = false, inner = {} }
    failsOn(here(), "attempt to index nil with 'x'", function() t.missing.x += 1 end)
    failsOn(here(), "attempt to index boolean with number", function() t.flag[1] += 1 end)
    failsOn(here(), "attempt to index a number value", function() t.number.x += 1 end)
    failsOn(here(), "attempt to index a number value", function() t.a, t.number.x = 1, 2 end)
    failsOn(here(), "attempt to index nil with 'x'", function() t.missing.x, t.a = 1, 2 end)
    failsOn(here(), "attempt to perform arithmetic on field 'x' (a nil value)", function() t.inner.x += 1 end)
    failsOn(here(), "attempt to perform arithmetic on a nil value", function() t.inner[nil] += 1 end)
    failsOn(here() + 1, "table index is nil", function()
        setmetatable(t.inner, { __index = function() return 1 end }) t.inner[nil] += 1
    end)
end)

test("a method added to nil fails on the line that names it", function()
    failsOn(here() + 1, "attempt to index global 'Missing' (a nil value)", function()
        function Missing:update()
            print("never")
        end
    end)
end)

test("a returned call keeps its caller in the traceback", function()
    local start = here()
    local function inner() return debug.traceback() end
    local function outer() return inner() end
    local trace = outer()
    assert(string.find(trace, `:{start + 1} function inner\n`, 1, true), trace)
    assert(string.find(trace, `:{start + 2} function outer\n`, 1, true), trace)
end)

test("a metamethod is not named after an operator", function()
    local traces = {}
    local function trace()
        table.insert(traces, debug.traceback())
        return 1
    end
    local object = setmetatable({}, {
        __len = trace, __idiv = trace, __pow = trace, __concat = trace, __tostring = trace,
        __iter = function() return next, { trace() } end,
    })
    local _ = { #object, object // 1, object ^ 1, object .. 1, object .. 1 .. 2, `{object}` }
    for _ in object do end
    equal(#traces, 7)
    for _, text in traces do
        assert(not string.find(text, "[\128-\255]") and not string.find(text, "concat"), text)
    end
end)

test("an error can blame the user of a metamethod", function()
    local object = setmetatable({}, { __idiv = function() error("no", 2) end })
    failsOn(here(), "no", function() return object // 2 end)
end)
