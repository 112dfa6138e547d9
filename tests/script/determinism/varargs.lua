-- Debian 12's LuaJIT compiles `(...)` and `local a = ...` from the wrong slots when a trace starts
-- inside the function. None starts before the first instruction, so only there is it safe.

local sources = ...
local util = require("jit.util")
local translate = require("native.translator").translate

local function opcodeOf(instruction)
    return bit.band(instruction, 0xFF)
end

local VARARGS = opcodeOf(util.funcbc(load("return ..."), 1))

local function findFixedVarargs(prototype)
    local info = util.funcinfo(prototype)
    for position = 2, info.bytecodes - 1 do
        local instruction = util.funcbc(prototype, position)
        if opcodeOf(instruction) == VARARGS and bit.rshift(instruction, 24) ~= 0 then
            return util.funcinfo(prototype, position).currentline
        end
    end
    for index = 1, info.gcconsts do
        local constant = util.funck(prototype, -index)
        local line = type(constant) == "proto" and findFixedVarargs(constant)
        if line then
            return line
        end
    end
    return nil
end

local function check(name, lua)
    local line = findFixedVarargs(assert(load(lua, name)))
    if line then
        error(name .. ":" .. line .. ": write select(n, ...) for each value wanted from '...'", 0)
    end
end

assert(findFixedVarargs(load("return function(...)\nprint()\nreturn (...) end")) == 3)
assert(sources["library/table.lua"])

for path, source in pairs(sources) do
    check(path, source)
end

check("translation", (translate([[
    local a, b, c = ...
    local d = 1, ...
    local e, f = ..., ...
    a = ...
    a, b.x, c[...] = 1, ...
    a += ...
    a ..= ...
    a = { ..., [...] = ..., x = ..., (...) }
    a = -... + #... * ... // ... ^ ... .. ...
    a = not ... and ... or ... == ...
    a = if ... then ... elseif ... then ... else ...
    a = `{...} {...}`, `{...} {f(...)}`, ... :: any;
    (...).x = (...)(..., (...))
    Component.define(..., {}, ...)
    if ... then elseif ... then end
    while ... do end
    repeat until ...
    for i = ..., ..., ... do end
    for k in ..., ... do end
    return ..., (...)
]])))
