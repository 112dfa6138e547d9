-- Finds variables that scripts change outside their components: upvalues, globals, and what the
-- tables in them hold. A rollback does not put those back.

local bindings = require("bindings")
local frozen = require("library.frozen")
local loader = require("loader")
local systems = require("systems")

local format = string.format

local MOST_WATCHED, DEEPEST, MOST_LISTED = 100000, 8, 10

-- What begins the translator's own names. In a long script, one holds the top-level locals.
local HIDDEN = "\194\183"

---@class Watched
---@field label string
---@field read fun(): any
---@field first any

---@class Search
---@field seen table<any, true>
---@field watched Watched[]

---@type Watched[]
local watched = {}

---@type fun(search: Search, value: any, label: string, depth: integer)
local visit

---@param search Search
---@param label string
---@param read fun(): any
---@param depth integer
local function watch(search, label, read, depth)
    if #search.watched < MOST_WATCHED then
        search.watched[#search.watched + 1] = { label = label, read = read, first = read() }
        visit(search, read(), label, depth + 1)
    end
end

---@param t table
---@return integer
local function countEntries(t)
    local count = 0
    for _ in next, t do
        count = count + 1
    end
    return count
end

---@param search Search
---@param t table
---@param label string
---@param prefix string of its members' labels
---@param depth integer
local function visitTable(search, t, label, prefix, depth)
    search.seen[t] = true
    t = frozen.contents(t)
    watch(search, label .. " (its size)", function()
        return countEntries(t)
    end, depth)
    for key in next, t do
        local isName = type(key) == "string"
        local shown = type(key) == "number" and format("[%g]", key) or "[...]"
        watch(search, isName and prefix .. key or label .. shown, function()
            return (rawget(t, key))
        end, depth)
    end
end

---@param search Search
---@param f function
local function visitFunction(search, f)
    local info = debug.getinfo(f, "Su")
    local script = string.sub(info.source, 2)
    if not loader.isLoaded(script) then
        return
    end
    local prefix = script .. ": the upvalue "
    for index = 1, info.nups do
        local cell, name, value = debug.upvalueid(f, index), debug.getupvalue(f, index)
        if name == HIDDEN .. "shared" and not search.seen[value] then
            visitTable(search, value, script .. ": the top-level locals", prefix, 0)
        elseif not search.seen[cell] and not string.find(name, "^" .. HIDDEN) then
            search.seen[cell] = true
            watch(search, prefix .. name, function()
                return (select(2, debug.getupvalue(f, index)))
            end, 0)
        end
    end
    local globals = debug.getfenv(f)
    if not search.seen[globals] then
        local label = script .. ": the table of globals"
        visitTable(search, globals, label, script .. ": the global ", 0)
    end
end

function visit(search, value, label, depth)
    if type(value) == "function" and not search.seen[value] then
        search.seen[value] = true
        visitFunction(search, value)
    elseif type(value) == "table" and not search.seen[value] and depth < DEEPEST then
        visitTable(search, value, label, label .. ".", depth)
    end
end

---@param value any
---@return string
local function show(value)
    local kind = type(value)
    if kind == "number" or kind == "boolean" or kind == "nil" then
        return tostring(value)
    end
    return kind == "string" and format("%q", string.sub(value, 1, 40)) or "another value"
end

local hiddenState = {}

function hiddenState.watch()
    local search = { seen = {}, watched = {} }
    for name, binding in pairs(bindings.byName) do
        if binding and binding.owner then
            visit(search, binding.methods, format("%s: the class %s", binding.owner, name), 0)
        end
    end
    for name, system in pairs(systems.byName) do
        visit(search, system and system.run, name, 0)
    end
    watched = search.watched
end

---@return string lines one for each variable that has changed since `watch`
function hiddenState.list()
    local lines = {}
    for _, variable in ipairs(watched) do
        local first, now = variable.first, variable.read()
        if not rawequal(first, now) and (type(first) ~= "number" or show(first) ~= show(now)) then
            local line = format("%s went from %s to %s", variable.label, show(first), show(now))
            lines[#lines + 1] = string.gsub(line, "%c", " ") .. "\n"
        end
    end
    table.sort(lines)
    return table.concat(lines, "", 1, math.min(#lines, MOST_LISTED))
end

return hiddenState
