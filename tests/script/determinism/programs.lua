-- Makes up programs with hot loops, and runs each interpreted and compiled. The results and the
-- steps used must be the same. For a long run, set the globals FIRST_SEED and LAST_SEED.

local budget, sandbox = require("budget"), require("sandbox")

local DEEPEST = 4

-- In a rule, <name> stands for a choice from the rule of that name. The first `ends` choices are
-- those that lead no deeper. A list never has holes, since its length would be unspecified.
local GRAMMAR = {
    N = { "n1", "n2", "n3" },
    A = { "a1", "a2" },
    S = { "s1", "s2" },
    V = { "v1", "v2" },
    L = { "l1", "l2", "box.list" },
    D = { "d1", "d2", "d3", "box.map" },
    small = { "0", "1", "2", "3", "5", "7" },
    field = { "x", "y", "z" },
    literal = { "true", "false", "nil", "1", "2.5", "'x'", "'7'" },
    number = {
        ends = 6, "<N>", "<N>", "i", "j", "<small>", "(i % 4)",
        "(<number> + <number>)", "(<number> - <number>)", "(<number> * <number>)", "(- <number>)",
        "(<number> / <number>)", "(<number> // 2)", "(<number> % <small>)", "(<number> ^ 2)",
        "0.5", "2147483647", "(#<L>)", "(#<S>)", "(<L>[<index>] or 9)",
        "(tonumber(<any>) or 4)",
        "math.min(<number>, <number>)", "math.floor(<number>)", "math.abs(<number>)", "<V>.<field>",
        "bit32.bxor(i, <small>)", "bit32.lshift(i, j)", "(string.byte(<S>, <index>) or 0)",
        "select('#', ...)", "count(<values>)", "bump(<number>)", "vector.dot(<V>, <V>)",
        "(if <test> then <number> else <number>)", "(table.find(<L>, <number>) or 0)",
    },
    index = { "1", "2", "j", "j + 1", "i", "i % 3 + 1", "i % 5 - 1" },
    key = { ends = 4, "<index>", "<index>", "'<field>'", "names[i % 3 + 1]", "<number>", "<S>" },
    any = {
        ends = 5, "<A>", "<literal>", "<D>.<field>", "<D>[<index>]", "(...)",
        "<number>", "<number>", "<string>", "<test>", "<vector>", "<D>[<key>]", "<D>.<field>",
        "(select(j, ...))", "(select(utf8.len('ab'), ...))", "(second(<values>))", "(next(<D>))",
        "(<any> or <any>)", "(if <test> then <any> else <any>)", "rawget(<D>, <key>)",
    },
    values = { ends = 2, "...", "<A>, ...", "<any>, <any>", "<any>, ...", "table.unpack(<L>)" },
    test = {
        ends = 5, "(i % 2 == 0)", "(i % 7 == <small>)", "(i > 60)", "(j > 1)", "(not <A>)",
        "(<number> < <number>)", "(<any> == <any>)", "(<test> and <test>)", "(not <any>)",
    },
    string = {
        ends = 3, "<S>", "'ab'", "''",
        "(<string> .. <string>)", "(<string> .. i .. <string>)", "`{<any>}-{j}`", "type(<any>)",
        "string.sub(<string>, <index>, <index>)", "string.upper(<string>)", "(<string>):reverse()",
        "string.rep(<string>, j)", "string.format('%d%s', i, <string>)", "table.concat(<L>)",
        "(string.match(<string>, '%a+') or 'q')",
    },
    vector = {
        ends = 2, "<V>", "vector.one", "vector.create(<number>, i, <number>)",
        "(<vector> + <vector>)", "(<vector> * <number>)", "(- <vector>)",
    },
    list = { "<L>", "{}", "{ 1, 2, 3 }", "{ i, j }", "{ <number> }", "table.create(j, i)" },
    map = {
        "<D>", "{}", "{ <literal>, <literal> }", "{ <field> = <literal> }", "{ <any>, <any> }",
        "{ x = <literal>, y = <any> }", "{ <any>, z = <any> }", "{ ... }", "table.clone(<D>)",
        "setmetatable({}, fallback)",
    },
    statement = {
        ends = 23, "<N> = <number>", "<N> += <number>", "<A> = <any>", "a1, a2 = <values>",
        "<S> = string.sub(<string>, -12)", "<V> = <vector>", "<L> = <list>", "<D> = <map>",
        "<D> = <map>", "<D>.<field> = <any>", "<D>[<index>] = <any>", "<D>[<index>] = nil",
        "note(<any>)", "note(<any>)", "note(<number>)", "table.clear(<D>)", "table.clear(<L>)",
        "if #<L> < 9 then table.insert(l1, <number>) end if #l1 > 20 then l1 = {} end",
        "note(table.remove(<L>))", "note((pcall(put, <D>, <key>, <any>)))",
        "do local t = <map> t.<field> = <any> note(t[<key>]) if <test> then <D> = t end end",
        "note((pcall(check, <test>)))", "note(resume(<any>))",
        "if <test> then <block> end", "if <test> then <block> else <block> end",
        "for j = 1, <small> do <block> end", "for j = 3, 1, -1 do <block> end",
        "for j = 1, 4 do if <test> then continue end <block> if <test> then break end end",
        "do local j = 0 while j < 3 do j += 1 <block> end end",
        "for k, v in <D> do note(k) note(v) end", "for k, v in ipairs(<L>) do <N> += v end",
        "for k, v in <L> do note(v) end", "for j = 1, #l2 do l2[j] += 1 end",
        "do local kept = <any> local function get() return kept end kept = <any> note(get()) end",
        "note((pcall(function(...) <block> end, <values>)))",
    },
    block = { "<statement>", "<statement> <statement>", "<statement> <statement> <statement>" },
    state = {
        [[local n1, n2, n3, a1, a2, s1, s2 = 0, 1, 2.5, true, 3, "a", "bc"
        local v1, v2, l1, l2 = vector.zero, vector.one, { 1, 2, 3, 4, 5 }, {}
        local d1, d2, d3 = { x = 1, y = true }, { 1, "x", false }, {}
        local box = { list = l1, map = d1 }
        local function bump(n) n1 += 1 return n end]],
    },
}

local PROGRAM = [[
local sum, names = 0, { "x", "y", "z" }
local fallback = { __index = function(_, key) return key end }
local function note(value)
    local code = #type(value) + (if value then 1 else 0)
    if type(value) == "number" then
        code = if math.abs(value) < 1e9 then value * 8 // 1 + math.sign(1 / value) else 77
    elseif type(value) == "string" then
        code = #value + (string.byte(value, -1) or 0)
    end
    sum = (sum * 31 + code) % 1000000007
end
local function count(...) return select("#", ...) end
local function second(...) local _, value = ... return value end
local function put(t, key, value) t[key] = value end
local function check(fine) if not fine then error("no") end end
local resume = coroutine.wrap(function(v) while true do v = coroutine.yield(v) end end)
local function run(...)
    <state>
    local j = 1
    for i = 1, 130 do
        <block>
        <block>
    end
    for _, t in { d1, d2, d3, l1, l2, { n1, n2, n3, a1, a2, s1, s2, `{v1} {v2}` } } do
        for key, value in t do note(key) note(value) end
    end
end
run(1, "b", 3.5)
run(false)
return sum
]]

local function generate(seed)
    local state = seed
    local function choose(count)
        state = state * 48271 % 2147483647
        return math.floor(state / 7) % count + 1
    end
    local function expand(text, depth)
        return (string.gsub(text, "<(%a+)>", function(name)
            local rule = GRAMMAR[name]
            local count = depth >= DEEPEST and rule.ends or #rule
            return expand(rule[choose(count)], rule.ends and depth + 1 or depth)
        end))
    end
    return expand(PROGRAM, choose(3))
end
jit.off(generate, true)

local function outcome(source)
    local main = assert(sandbox.compile("made_up.luau", source, sandbox.newGlobals()))
    budget.steps.left = budget.limit
    local succeeded, result = pcall(main)
    assert(succeeded, tostring(result) .. "\n" .. source)
    return string.format("%.0f in %.0f steps", result, budget.limit - budget.steps.left)
end

-- How soon a loop is compiled decides which of its turns the compiler sees.
local THRESHOLDS = { 56, 1, 2, 5 }

for seed = rawget(_G, "FIRST_SEED") or 1, rawget(_G, "LAST_SEED") or 100 do
    local source = generate(seed)
    jit.off()
    jit.flush()
    local expected = outcome(source)
    jit.on()
    for _, threshold in ipairs(THRESHOLDS) do
        jit.flush()
        require("jit.opt").start("hotloop=" .. threshold)
        local actual = outcome(source)
        if actual ~= expected then
            local problem = "seed %d, hotloop=%d: %s compiled, %s interpreted\n%s"
            error(string.format(problem, seed, threshold, actual, expected, source), 0)
        end
    end
end
