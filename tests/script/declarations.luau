-- Compares the names in the generated definitions with those that a script can reach.
--
-- Userdata cannot be listed, so each sample is asked for every word in Instar's source.
-- When this fails, mend the declarations in src/script/lua/editor.

local inputs = require("./inputs")

type Names = { [string]: true }
type Scopes = { [string]: Names } -- "global World", "type GameObject", and "global _G"

local words: Names = {}
for word in inputs.words:gmatch("[%a_][%w_]*") do
    words[word] = true
end
for letter in ("RGBAXYZW"):gmatch(".") do
    words[letter] = true
end
words.jump, words.weight = true, true

local function reach(value): Names
    local names = {}
    local function read(key)
        return value[key]
    end
    -- What refuses an unknown key may well hold nil under a known one.
    local isStrict = not pcall(read, "no such key")
    for word in words do
        local succeeded, found = pcall(read, word)
        names[word] = succeeded and (isStrict or found ~= nil) or nil
    end
    for key in next, if type(value) == "table" then value else {} do
        names[key] = true
    end
    return names
end

local function readLua(text: string): Scopes
    local scopes, class = { ["global _G"] = {} }, nil
    local function add(scope, name)
        scopes[scope] = scopes[scope] or {}
        scopes[scope][name] = true
    end
    for line in text:gmatch("[^\n]+") do
        local library, names = line:match("^%-%- As in Lua, (%S+) has: (.*)")
        for name in (names or ""):gmatch("%S+") do
            add(`global {library}`, name)
        end
        local opened = line:match("^%-%-%-@class (%S+)")
        if opened then
            class = if opened:find("lib$") then `global {opened:sub(1, -4)}` else `type {opened}`
            scopes[class] = scopes[class] or {}
        end
        local member = line:match("^%-%-%-@field (%S+)") or line:match("^function [%w_]+[.:]([%w_]+)")
        local global = line:match("^([%w_]+) = ") or line:match("^function ([%w_]+)%(")
        if member or global then
            add(if member then class else "global _G", member or global)
        end
    end
    return scopes
end

local OPERATORS = { __add = true, __sub = true, __mul = true, __div = true, __unm = true }

local function readLuau(text: string): Scopes
    local scopes, scope = { ["global _G"] = {} }, nil
    for line in text:gmatch("[^\n]+") do
        local global = line:match("^declare ([%w_]+):")
        local named = line:match("^declare extern type ([%w_]+)") or line:match("^export type ([%w_]+) =")
        local member = line:match("^    ([%w_]+):")
        if global or named then
            scope = {}
            scopes[if global then `global {global}` else `type {named}`] = scope
            scopes["global _G"][global or "_G"] = true
        elseif member and not OPERATORS[member] then
            scope[member] = true
        end
    end
    return scopes
end

-- Scripts have no `declare`, but as aliases the types must parse.
local aliases = inputs.luau
    :gsub("\ndeclare extern type ([%w_]+) with(.-)\nend", function(name, members)
        return `\ntype {name} = \{{members:gsub("\n    ([%w_]+):", "\n, %1:"):gsub("\n,", "\n", 1)}\n}`
    end)
    :gsub("\ndeclare ([%w_]+):", "\ntype %1Global =")
assert(Host.load("aliases.luau", aliases))

local lua, luau = readLua(inputs.lua), readLuau(inputs.luau)
local problems = {}

local function compare(dialect: string, scope: string, declared: Names?, reached: Names)
    for name in reached do
        if not (declared and declared[name]) then
            table.insert(problems, `{scope}: {name} is not declared for {dialect}`)
        end
    end
    for name in declared or {} do
        if not reached[name] then
            table.insert(problems, `{scope}: {name} is declared for {dialect}, but is not there`)
        end
    end
end

local function setOf(text: string): Names
    local names = {}
    for name in text:gmatch("%S+") do
        names[name] = true
    end
    return names
end

-- From Luau's documentation: its checker needs no declaration of these.
local IN_LUAU = setOf([[
    _VERSION assert bit32 buffer collectgarbage coroutine debug error gcinfo getmetatable ipairs math
    newproxy next pairs pcall print rawequal rawget rawlen rawset require select setmetatable string
    table tonumber tostring type typeof unpack utf8 vector xpcall
]])

local globals, ownGlobals, classes = {}, {}, {}
for name, value in next, _G do
    globals[name], ownGlobals[name] = true, not IN_LUAU[name] or nil
    if Component.find(name) == value then
        classes[name] = value
    elseif type(value) == "table" and name ~= "_G" then
        local scope, reached = `global {name}`, reach(value)
        compare("Lua", scope, lua[scope], reached)
        compare("Luau", scope, luau[scope], if IN_LUAU[name] then {} else reached)
    end
end
compare("Lua", "globals", lua["global _G"], globals)
compare("Luau", "globals", luau["global _G"], ownGlobals)

local object = GameObject.spawn("sample")
local samples = {
    buffer = buffer.create(1),
    vector = vector.one,
    Color = Color.new(1, 1, 1),
    ColorSequence = ColorSequence.new(Color.new(1, 1, 1)),
    Edge = object:add(Component.find("edge")(GameObject.spawn("target"))),
    Event = Event.define("sample"),
    Field = Field.f64(0),
    GameObject = object,
    NumberSequence = NumberSequence.new(1),
    Plain = object:add(Component.find("plain")),
    Quaternion = Quaternion.identity,
    Snapshot = Host.snapshot(),
    Vector4 = Vector4.one,
}
for name, class in classes do
    samples[name] = object:get(class) or object:add(class)
    for member in reach(class) do
        if not lua[`type {name}`][member] then
            table.insert(problems, `class {name}: {member} is not declared`)
        end
    end
end

for name, sample in samples do
    local scope, reached = `type {name}`, reach(sample)
    compare("Lua", scope, lua[scope], reached)
    -- For Luau, a component's `new` is declared on its class.
    reached.new = nil
    compare("Luau", scope, luau[scope], if IN_LUAU[name] then {} else reached)
    lua[scope] = nil
end

-- The other types are tables. Those that a script writes must have the keys that are accepted.
local count = 0
local function unique(): string
    count += 1
    return `probe{count}`
end
local ACCEPTORS = {
    ComponentDefinition = function(options)
        options.name = options.name or unique()
        Component.define(options)
    end,
    ComponentOptions = function(options) Component.define(unique(), {}, options) end,
    EventOptions = function(options) Event.define(unique(), {}, options) end,
    FieldOptions = function(options) Field.f64(0, options) end,
    Observer = function(observer) Event.observe(Transform, observer) end,
    RelationshipOptions = function(options) Component.define(unique(), {}, { relationship = options }) end,
    SystemDefinition = System.define,
}
for name, accept in ACCEPTORS do
    local accepted, wrongForAll = {}, coroutine.create(print)
    for word in words do
        local _, problem = pcall(accept, { [word] = wrongForAll })
        accepted[word] = problem:find("got thread", 1, true) and true
    end
    compare("Lua", `type {name}`, lua[`type {name}`], accepted)
    compare("Luau", `type {name}`, luau[`type {name}`], accepted)
    lua[`type {name}`] = nil
end

local payload = samples.NumberSequence:serialize()
for scope, sample in { ["type SequencePayload"] = payload, ["type Keypoint"] = payload.keypoints[1] } do
    compare("Lua", scope, lua[scope], reach(sample))
    compare("Luau", scope, luau[scope], reach(sample))
    lua[scope] = nil
end

for scope in lua do
    if scope:find("^type") then
        table.insert(problems, `{scope} is declared, but this test has no sample of it`)
    end
end
assert(#problems == 0, table.concat(problems, "\n"))
