-- Compares our pattern matching with LuaJIT's own, on random patterns. Runs outside the sandbox.

local ours = require("sandbox").newGlobals()
local random = ours.math.random

local ITEMS = {
    "a", "b", ".", "%a", "%D", "%s", "%p", "%w", "%u", "%x", "%c", "%(", "[ab]", "[^a]", "[%d-]",
    "[]a]", "[a-c1]", "*", "+", "-", "?", "*", "-", "(", ")", "(.)", "(a*)", "()", "%1", "%b()",
    "%f[%w]", "%f[%W]", "^", "$",
}
local BYTES = { "a", "a", "b", "B", "1", " ", "(", ")", "-", "]", "\n", "\200" }

local function randomText(pieces, most)
    local chosen = {}
    for index = 1, random(0, most) do
        chosen[index] = pieces[random(#pieces)]
    end
    return table.concat(chosen)
end

local function describe(succeeded, ...)
    return succeeded and table.concat({ ... }, "|") or "error"
end

local function collect(library, subject, pattern)
    local found = {}
    for first, second in library.gmatch(subject, pattern) do
        found[#found + 1] = first .. "," .. (second or "")
    end
    return unpack(found)
end

local function replace(first)
    return ({ a = "A", [1] = 1, [""] = "_" })[first]
end

local function results(library, subject, pattern, from)
    return table.concat({
        describe(pcall(library.find, subject, pattern, from)),
        describe(pcall(library.match, subject, pattern, from)),
        describe(pcall(library.gsub, subject, pattern, "<%0>", 3)),
        describe(pcall(library.gsub, subject, pattern, replace)),
        describe(pcall(collect, library, subject, pattern)),
    }, " / ")
end

for _ = 1, 20000 do
    local subject, pattern = randomText(BYTES, 9), randomText(ITEMS, 5)
    local from = random(-#subject, #subject + 1)
    local actual = results(ours.string, subject, pattern, from)
    local expected = results(string, subject, pattern, from)
    if actual ~= expected then
        error(string.format("%q, %q, %d: %s, not %s", pattern, subject, from, actual, expected))
    end
end
