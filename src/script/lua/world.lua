-- `World`: loops over the objects that have some components.
--
-- A loop runs over a list of handles from when it began, and skips those that have since died or
-- been deactivated. Core holds nothing open for it, so `break` and errors need no care. The list
-- is shared until the structure changes, and a loop that ends gives its cursor back, so a steady
-- loop makes no garbage.

local bindings = require("bindings")
local budget = require("budget")
local native = require("native.queries")
local proxies = require("proxies")
local sandbox = require("sandbox")
local storage = require("storage")
local typeof = require("library.types").typeof

local byClass, concat, format, raise = bindings.byClass, table.concat, string.format, sandbox.raise

ffi.cdef([[
typedef struct {
    double (*version)(void *engine, uint64_t query);
    int32_t (*mostMatches)(void *engine, uint64_t query);
    int32_t (*collect)(void *engine, uint64_t query, int32_t *handles);
    int32_t (*count)(void *engine, uint32_t tag);
} query_calls;
]])

---@type any
local calls = ffi.cast("const query_calls *", native.calls)
local engine, isLoading = storage.engine, storage.isLoading
local Words = ffi.typeof("int32_t[?]")

local MATCHES_LISTED_IN_A_STEP = 4

---@class MatchList
---@field words any for each match, the slot and stamp of its object and then of each component
---@field capacity integer
---@field length integer in words
---@field version number
---@field readers integer loops that have begun on it and not ended

---@class Cursor
---@field list MatchList|false
---@field at integer

---@class Query
---@field handle any
---@field width integer words for each match
---@field step function
---@field list MatchList
---@field spare table|false the token of a cursor that no loop is using

-- A script holds a token and not the cursor, whose list would give it raw memory.
---@type table<table, Cursor>
local cursors = setmetatable({}, { __mode = "k" })

-- Each query gets its own text, for the same reason as each class gets its own accessors.
local STEP = [=[
local query, cursors, proxyAt, objects, inactiveCount, pinnedObjects, terms = ...
local band = bit.band
$locals

local function survives(words, at)
    return $alive
        and (inactiveCount[0] == 0 or band(objects.records[words[at]].flags, $active) ~= 0)
end

local function skip(list, at)
    repeat
        at = at + $width
    until at >= list.length or survives(list.words, at)
    return at
end

return function(token)
    local cursor = cursors[token]
    local list = cursor and cursor.query == query and cursor.list
    if not list then
        return nil
    end
    local words, at = list.words, cursor.at
    if at < list.length and not survives(words, at) then
        at = skip(list, at)
    end
    if at >= list.length then
        list.readers, cursor.list, query.spare = list.readers - 1, false, token
        return nil
    end
    cursor.at = at + $width
    return proxyAt(pinnedObjects, words[at], words[at + 1]), $results
end
]=]

---@param query Query
---@param terms Binding[]
---@return function
local function generateStep(query, terms)
    local locals, alive, results = {}, {}, {}
    for term = 1, #terms do
        local parts = { n = term, slot = format("words[at + %d]", term * 2), stamp = format("words[at + %d]", term * 2 + 1) }
        locals[term] = ("local pool$n, pinned$n = terms[$n].pool, terms[$n].pinned"):gsub("%$(%a+)", parts)
        alive[term] = ("$slot < pool$n.slotCount and pool$n.slots[$slot].stamp == $stamp"):gsub("%$(%a+)", parts)
        results[term] = ("(proxyAt(pinned$n, $slot, $stamp))"):gsub("%$(%a+)", parts)
    end
    local source = STEP:gsub("%$(%a+)", {
        locals = concat(locals, "\n"),
        alive = concat(alive, " and "),
        results = concat(results, ", "),
        active = storage.constants.OBJECT_ACTIVE,
        width = query.width,
    })
    return assert(load(source, "=instar:query", "t"))(
        query, cursors, proxies.at, storage.objects, storage.inactiveCount, proxies.objects.pinned, terms
    )
end

---@param class any
---@param functionName string
---@return Binding
local function checkClass(class, functionName)
    local binding = byClass[class]
    if isLoading[0] then
        native.checkScene(functionName)
    elseif not binding then
        raise(format("%s expects component classes, got %s", functionName, typeof(class)))
    end
    return binding --[[@as Binding]]
end

---@return Query
local function newQuery(...)
    local count, terms, tags = select("#", ...), {}, {}
    if count == 0 or count > native.MAX_TERMS then
        raise(format("World.query takes from 1 to %d classes, got %d", native.MAX_TERMS, count))
    end
    for term = 1, count do
        terms[term] = checkClass(select(term, ...), "World.query")
        tags[term] = terms[term].tag
        bindings.poolOf(terms[term])
    end
    local index, stamp = native.create(tags)
    local query = {
        handle = ffi.new("uint64_t", stamp) * 2 ^ 32 + index,
        width = 2 + count * 2,
        list = { words = Words(0), capacity = 0, length = 0, version = -1, readers = 0 },
        spare = false,
    }
    query.step = generateStep(query, terms)
    return query
end

-- A tree of classes, in which a node's [true] is the query for the classes on the way to it.
local known = {}

local function lookUp(node, class, ...)
    if not node or select("#", ...) == 0 then
        return node and node[class] and node[class][true]
    end
    return lookUp(node[class], ...)
end

---@return Query
local function remember(...)
    local query, node = newQuery(...), known
    for term = 1, select("#", ...) do
        local class = select(term, ...)
        node[class] = node[class] or {}
        node = node[class]
    end
    node[true] = query
    return query
end

---@param query Query
---@param version number
---@return MatchList
local function relist(query, version)
    local list, most = query.list, calls.mostMatches(engine, query.handle)
    budget.charge(most / MATCHES_LISTED_IN_A_STEP)
    if list.readers > 0 or list.capacity < most then
        local capacity = most + math.ceil(most / 4)
        list = { words = Words(capacity * query.width), capacity = capacity, readers = 0 }
    end
    list.length, list.version = calls.collect(engine, query.handle, list.words) * query.width, version
    query.list = list
    return list
end

local library = {}

function library.query(...)
    local query = not isLoading[0] and lookUp(known, ...) or remember(...)
    local version, list = calls.version(engine, query.handle), query.list
    if list.version ~= version then
        list = relist(query, version)
    end
    local token = query.spare
    if token then
        cursors[token].list, cursors[token].at, query.spare = list, 0, false
    else
        token = {}
        cursors[token] = { query = query, list = list, at = 0 }
    end
    list.readers = list.readers + 1
    return query.step, token
end

---How many instances of a class there are, on active and inactive objects.
function library.count(class)
    return calls.count(engine, checkClass(class, "World.count").tag)
end

return sandbox.readOnly(library, "World")
