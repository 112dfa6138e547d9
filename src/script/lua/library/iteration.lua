-- next, pairs, ipairs and the generic for, in the order of key_order.lua.
--
-- From index i the next key is i + 1 if that is present, so an array needs no state. Where that
-- fails, the keys still to come are sorted into a route, which the table keeps until the traversal
-- ends or another starts. A key that is cleared meanwhile is skipped.

local arraySlots = require("native.layout").arraySlots
local budget = require("budget")
local frozen = require("library.frozen")
local keyOrder = require("library.key_order")
local raise = require("native.errors").raise
local types = require("library.types")

local floor, getmetatable, next, rawget, type = math.floor, getmetatable, next, rawget, type
local tobit = bit.tobit
local before, contents, isIndex = keyOrder.before, frozen.contents, keyOrder.isIndex

-- Looking through this many keys costs a step.
local KEYS_PER_STEP = 4

-- From this length, asking C about an array is quicker than looking through it.
local LONG_ARRAY = 16

local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }

---@class Route
---@field keys any[] sorted
---@field places table<any, integer> where each key is in `keys`
---@field count integer
---@field passed number indices up to this one are left out

---@type table<table, Route>
local activeRoutes = setmetatable({}, WEAK_KEYS)

-- Saves sorting again. The collector empties it at will, so nothing may depend on what it holds.
---@type table<table, Route>
local recentRoutes = setmetatable({}, { __mode = "kv" })

local iteration = {}

local function isAhead(key, passed)
    return type(key) ~= "number" or key > passed or not isIndex(key)
end

---True only if the table has no key but indices up to `passed`.
local function isPlainArray(t, passed)
    if passed >= LONG_ARRAY and passed < arraySlots(t) then
        -- LuaJIT's own order is the array part, from index zero, and then the rest.
        return next(t, passed) == nil and rawget(t, 0) == nil
    end
    local count = 0
    for key in next, t do
        count = count + 1
        if key ~= count then
            return false
        end
    end
    return count == passed
end

local function stillFits(route, t, passed)
    local places, count = route.places, 0
    for key in next, t do
        if isAhead(key, passed) then
            if not places[key] then
                return false
            end
            count = count + 1
        end
    end
    return count == route.count
end

---@return Route
local function planRoute(t, passed)
    local keys, places, count = {}, {}, 0
    for key in next, t do
        if isAhead(key, passed) then
            count = count + 1
            keys[count] = key
        end
    end
    local collectable = keyOrder.sort(keys)
    for place = 1, count do
        places[keys[place]] = place
    end
    if collectable then
        setmetatable(keys, WEAK_VALUES)
        setmetatable(places, WEAK_KEYS)
    end
    return { keys = keys, places = places, count = count, passed = passed }
end

---@return Route
local function startRoute(t, passed)
    local route = recentRoutes[t]
    if not (route and route.passed == passed and stillFits(route, t, passed)) then
        route = planRoute(t, passed)
        recentRoutes[t] = route
    end
    budget.charge(route.count)
    activeRoutes[t] = route
    return route
end

---How many of the route's keys come before one that is not among them.
local function placeOfAbsent(route, key)
    local low, high = 0, route.count
    while low < high do
        local middle = floor((low + high) / 2) + 1
        local probe = middle
        while probe > low and route.keys[probe] == nil do
            probe = probe - 1
        end
        if probe == low or before(route.keys[probe], key) then
            low = middle
        else
            high = probe - 1
        end
    end
    return low
end

local function follow(t, route, place)
    local key = route.keys[place + 1]
    local value = rawget(t, key)
    if value ~= nil then
        return key, value
    end
    -- The loop is kept off the usual path, which then compiles into the script's own loop.
    for later = place + 2, route.count do
        key = route.keys[later]
        value = rawget(t, key)
        if value ~= nil then
            return key, value
        end
    end
    activeRoutes[t] = nil
    return nil
end

---The entry after `key`, or the first if that is nil, when it is not simply at the next index.
local function nextOnRoute(t, key)
    t = contents(t) -- the loop's body may have frozen it
    local route = activeRoutes[t]
    local place = route and route.places[key]
    if place then
        return follow(t, route, place)
    end
    local passed = key == nil and 0 or isIndex(key) and key or math.huge
    if isPlainArray(t, passed) then
        return nil
    end
    route = startRoute(t, passed)
    place = passed == math.huge and (route.places[key] or placeOfAbsent(route, key)) or 0
    return follow(t, route, place)
end

local function step(t, key)
    -- tobit lets the compiler keep the index as an integer. A larger one is found on a route.
    local index = type(key) == "number" and tobit(key) or 0
    if key == nil or index == key and index > 0 then
        local value = rawget(t, index + 1)
        if value ~= nil then
            return index + 1, value
        end
    end
    return nextOnRoute(t, key)
end

local function forgetRoute(t)
    if activeRoutes[t] then
        activeRoutes[t] = nil
    end
end

---Finds the first key without sorting, since `next(t)` mostly asks whether a table is empty.
local function firstEntry(t)
    local first, count = nil, 0
    for key in next, t do
        if count == 0 or before(key, first) then
            first = key
        end
        count = count + 1
    end
    if count == 0 then
        return nil
    end
    budget.charge(floor(count / KEYS_PER_STEP))
    return first, rawget(t, first)
end

---@param t table
---@param key any
---@return any key
---@return any value
local function orderedNext(t, key)
    types.check(t, 1, "next", "table")
    t = contents(t)
    if key == nil then
        forgetRoute(t)
        if rawget(t, 1) == nil then
            return firstEntry(t)
        end
    end
    return step(t, key)
end
iteration.next = orderedNext

---@param t table
function iteration.pairs(t)
    types.check(t, 1, "pairs", "table")
    return orderedNext, t, nil
end

local nextIndex = ipairs({})

local function nextFrozenIndex(t, index)
    return nextIndex(contents(t), index)
end

---@param t table
function iteration.ipairs(t)
    types.check(t, 1, "ipairs", "table")
    return frozen.isFrozen(t) and nextFrozenIndex or nextIndex, t, 0
end

local function traverse(t, key)
    t = contents(t)
    forgetRoute(t)
    return step, t, key
end

---What a generic `for` runs on. The results may hold a frozen table's contents, so they must go to
---the loop and nowhere else.
---@param subject any
---@param state any
---@param control any
function iteration.iterate(subject, state, control)
    local kind = type(subject)
    if kind == "table" and getmetatable(subject) == nil then
        return traverse(subject, nil)
    elseif kind ~= "function" then
        local method = types.metamethod(subject, "__iter")
        if method then
            subject, state, control = method(subject)
        elseif not types.metamethod(subject, "__call") then
            if kind ~= "table" then
                raise("attempt to iterate over a " .. types.typeof(subject) .. " value")
            end
            return traverse(subject, nil)
        end
    end
    if subject == orderedNext and type(state) == "table" then
        return traverse(state, control)
    end
    return subject, state, control
end

return iteration
