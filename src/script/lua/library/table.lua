-- Luau's table library, and its length operator.

local budget = require("budget")
local frozen = require("library.frozen")
local hideOrigin = require("jit_faults").hideOrigin
local iteration = require("library.iteration")
local raise = require("native.errors").raise
local rawLength = require("library.raw_length")
local sort = require("library.sort")
local text = require("library.text")
local types = require("library.types")
local clear, newTable = require("table.clear"), require("table.new")

local getmetatable, rawget, rawset, select, type = getmetatable, rawget, rawset, select, type
local concat, floor, unpack = table.concat, math.floor, unpack
local charge, check, checkInteger = budget.charge, types.check, types.checkInteger

-- Luau's limit on the size of an array.
local LARGEST_ARRAY = 2 ^ 26

-- Moving this many elements costs a step.
local MOVES_PER_STEP = 8

local library = {}

---Luau's `#`.
---@param value any
---@return number
local function length(value)
    local kind = type(value)
    if kind == "table" and getmetatable(value) == nil then
        return rawLength(value)
    elseif kind == "string" then
        return #value
    end
    local method = types.metamethod(value, "__len")
    if method then
        local result = method(value)
        if type(result) ~= "number" then
            raise("'__len' must return a number")
        end
        return result
    elseif kind ~= "table" then
        raise("attempt to get length of a " .. types.typeof(value) .. " value")
    end
    return rawLength(frozen.contents(value))
end

local function readable(t, position, functionName)
    check(t, position, functionName, "table")
    return frozen.contents(t)
end

local function checkWritable(t, position, functionName)
    check(t, position, functionName, "table")
    frozen.checkWritable(t)
end

local function chargeMoves(count)
    charge(floor(count / MOVES_PER_STEP))
end

local function copyRange(from, first, last, to, destination)
    chargeMoves(last - first + 1)
    local shift = destination - first
    if shift > 0 and destination <= last then
        for index = last, first, -1 do
            rawset(to, index + shift, rawget(from, index))
        end
    else
        for index = first, last do
            rawset(to, index + shift, rawget(from, index))
        end
    end
end

function library.insert(t, ...)
    checkWritable(t, 1, "insert")
    local count, last = select("#", ...), rawLength(t)
    if count == 1 then
        rawset(t, last + 1, (select(1, ...)))
        return
    elseif count ~= 2 then
        raise("wrong number of arguments to 'insert'")
    end
    local position, value = select(1, ...), (select(2, ...))
    position = checkInteger(position, 2, "insert")
    if position >= 1 and position <= last then
        copyRange(t, position, last, t, position + 1)
    end
    rawset(t, position, value)
end

function library.remove(t, position)
    checkWritable(t, 1, "remove")
    local last = rawLength(t)
    position = checkInteger(position, 2, "remove", last)
    if position < 1 or position > last then
        return
    end
    local value = rawget(t, position)
    if position < last then
        copyRange(t, position + 1, last, t, position)
    end
    rawset(t, last, nil)
    return value
end

function library.move(from, first, last, destination, to)
    local source = readable(from, 1, "move")
    first, last = checkInteger(first, 2, "move"), checkInteger(last, 3, "move")
    destination = checkInteger(destination, 4, "move")
    if to == nil then
        to = from
    end
    checkWritable(to, 5, "move")
    if last - first >= LARGEST_ARRAY then
        types.badArgument(3, "move", "too many elements to move")
    end
    copyRange(source, first, last, to, destination)
    return to
end

function library.concat(t, separator, first, last)
    t = readable(t, 1, "concat")
    separator = separator == nil and "" or text.check(separator, 2, "concat")
    local count = rawLength(t)
    first, last = checkInteger(first, 3, "concat", 1), checkInteger(last, 4, "concat", count)
    local pieces, size = newTable(math.max(0, math.min(last - first + 1, count)), 0), 0
    for index = first, last do
        local piece = rawget(t, index)
        if type(piece) == "number" then
            piece = text.number(piece)
        elseif type(piece) ~= "string" then
            local problem = "invalid value (%s) at index %d in table for 'concat'"
            raise(string.format(problem, types.typeof(piece), index))
        end
        pieces[index - first + 1] = piece
        size = size + #piece + #separator
    end
    chargeMoves(#pieces)
    budget.chargeBytes(size)
    return (concat(pieces, separator))
end

function library.pack(...)
    return hideOrigin({ n = select("#", ...), ... })
end

function library.unpack(t, first, last)
    t = readable(t, 1, "unpack")
    first, last = checkInteger(first, 2, "unpack", 1), checkInteger(last, 3, "unpack", rawLength(t))
    if first > last then
        return
    elseif first <= -2 ^ 31 or last >= 2 ^ 31 or last - first >= LARGEST_ARRAY then
        raise("too many results to unpack")
    end
    return unpack(t, first, last)
end

function library.create(count, value)
    count = checkInteger(count, 1, "create")
    if count < 0 or count > LARGEST_ARRAY then
        types.badArgument(1, "create", "size out of range")
    end
    chargeMoves(count)
    local t = newTable(count, 0)
    if value ~= nil then
        for index = 1, count do
            t[index] = value
        end
    end
    return t
end

function library.find(t, wanted, first)
    t = readable(t, 1, "find")
    first = checkInteger(first, 3, "find", 1)
    if first < 1 then
        types.badArgument(3, "find", "index out of range")
    end
    local index, value = first, rawget(t, first)
    while value ~= nil and value ~= wanted do
        index = index + 1
        value = rawget(t, index)
    end
    chargeMoves(index - first)
    return value ~= nil and index or nil
end

function library.clear(t)
    checkWritable(t, 1, "clear")
    clear(t)
end

local function checkUnprotected(t, functionName)
    if types.metamethod(t, "__metatable") ~= nil then
        types.badArgument(1, functionName, "table has a protected metatable")
    end
end

function library.clone(t)
    local source = readable(t, 1, "clone")
    checkUnprotected(t, "clone")
    local copy, count = newTable(#source, 0), 0
    for key, value in next, source do
        copy[key] = value
        count = count + 1
    end
    chargeMoves(count)
    return (setmetatable(copy, frozen.metatable(t)))
end

function library.freeze(t)
    check(t, 1, "freeze", "table")
    if frozen.isFrozen(t) then
        types.badArgument(1, "freeze", "table is already frozen")
    end
    checkUnprotected(t, "freeze")
    return frozen.freeze(t)
end

function library.isfrozen(t)
    check(t, 1, "isfrozen", "table")
    return frozen.isFrozen(t)
end

local function ascending(a, b)
    return a < b
end

-- Sorts a copy, so a comparator that fails or meddles cannot lose an element.
function library.sort(t, before)
    checkWritable(t, 1, "sort")
    if before ~= nil then
        check(before, 2, "sort", "function")
    end
    local count = rawLength(t)
    local list = newTable(count, 0)
    charge(count * select(2, math.frexp(count)))
    copyRange(t, 1, count, list, 1)
    sort(list, count, before or ascending)
    frozen.checkWritable(t)
    copyRange(list, 1, count, t, 1)
end

function library.getn(t)
    return rawLength(readable(t, 1, "getn"))
end

function library.maxn(t)
    return (table.maxn(readable(t, 1, "maxn")))
end

function library.foreach(t, visit)
    check(t, 1, "foreach", "table")
    check(visit, 2, "foreach", "function")
    for key, value in iteration.iterate(iteration.next, t) do
        charge(1)
        local result = visit(key, value)
        if result ~= nil then
            return result
        end
    end
end

function library.foreachi(t, visit)
    t = readable(t, 1, "foreachi")
    check(visit, 2, "foreachi", "function")
    for index = 1, rawLength(t) do
        charge(1)
        local result = visit(index, rawget(t, index))
        if result ~= nil then
            return result
        end
    end
end

return { library = library, length = length }
