-- `World.query`: loops over the objects that have some components.
--
-- A loop runs over a list of handles from when it began. Once the structure has changed, it asks
-- core whether each match still holds. Core keeps nothing open for it, so `break` and errors need
-- no care. A loop that ends gives its cursor and its list back, so a steady one makes no garbage.

local budget = require("budget")
local native = require("native.queries")
local proxies = require("proxies")
local queryTerms = require("query_terms")
local sandbox = require("sandbox")
local storage = require("storage")

local cast, concat, format, raise = ffi.cast, table.concat, string.format, sandbox.raise
local select, shapes, targets = select, queryTerms.shapes, queryTerms.targets

ffi.cdef(format(
    [[
typedef struct { uint32_t query[2]; int32_t targets[%d], handles[?]; } match_list;
typedef struct {
    double (*version)(void *engine, void *list);
    int32_t (*mostMatches)(void *engine, void *list);
    int32_t (*collect)(void *engine, void *list);
    int32_t (*skipLapsed)(void *engine, void *list, int32_t position, int32_t end);
    int32_t (*count)(void *engine, uint32_t tag);
} query_calls;
]],
    native.MAX_TERMS * 2
))

---@type any
local calls = cast("const query_calls *", native.calls)
local versionOf, mostMatches, collect = calls.version, calls.mostMatches, calls.collect
local changeCount = cast("const int32_t *", native.changeCount)
local engine, isLoading, Handle = storage.engine, storage.isLoading, storage.Handle
local MatchMemory, Words = ffi.typeof("match_list"), ffi.typeof("int32_t *")

local MATCHES_LISTED_IN_A_STEP = 4

---@class MatchList
---@field memory any a match_list, in which a handle is two words: its slot and its stamp
---@field words any its handles
---@field targetWords any
---@field capacity integer in matches
---@field length integer in words
---@field version number
---@field readers integer loops that have begun on it and not ended
---@field nextSpare MatchList|false

---@class Cursor
---@field query Query
---@field list MatchList|false
---@field at integer
---@field changes integer core's count when the loop began
---@field nextSpare table|false a token

---@class Query
---@field slot integer
---@field stamp integer
---@field width integer words for each match
---@field targeted { term: integer, argument: integer }[]|false
---@field step function
---@field list MatchList the latest
---@field spareList MatchList|false
---@field spareToken table|false of a cursor that no loop is using

-- A script holds a token and not the cursor, whose list would give it raw memory.
---@type table<table, Cursor>
local cursors = setmetatable({}, { __mode = "k" })

---@param token table
local function finish(token)
    local cursor = cursors[token]
    local query, list = cursor.query, cursor.list --[[@as MatchList]]
    cursor.list, cursor.nextSpare, query.spareToken = false, query.spareToken, token
    list.readers = list.readers - 1
    if list.readers == 0 and list ~= query.list then
        list.nextSpare, query.spareList = query.spareList, list
    end
end

-- Each query gets its own text, for the same reason as each class gets its own accessors.
local STEP = [=[
local query, cursors, finish, proxyAt, proxiesAt, skipLapsed, engine, changeCount, pins = ...
$locals

return function(token)
    local cursor = cursors[token]
    local list = cursor and cursor.query == query and cursor.list
    if not list then
        return nil
    end
    local at = cursor.at
    if changeCount[0] ~= cursor.changes then
        at = skipLapsed(engine, list.memory, at / 2, list.length / 2) * 2
    end
    if at >= list.length then
        finish(token)
        return nil
    end
    cursor.at = at + $width
    $giveMatch
end
]=]

---@param query Query
---@param terms TermShape[]
---@return function
local function generateStep(query, terms)
    ---@type (table|false)[] for each handle of a match; false where the loop is not given it
    local pins = { proxies.objects.pinned }
    local locals = { "local objects = pins[1]" }
    local results = { "(proxyAt(objects, match[0], match[1]))" }
    for position, term in ipairs(terms) do
        local stamp = format("match[%d]", position * 2 + 1)
        local proxy = format("(proxyAt(pinned%d, match[%d], %s))", position, position * 2, stamp)
        pins[position + 1] = not term.excluded and term.binding.pinned
        if not term.excluded then
            locals[#locals + 1] = format("local pinned%d = pins[%d]", position, position + 1)
            results[#results + 1] = term.optional and format("%s ~= 0 and %s or nil", stamp, proxy)
                or proxy
        end
    end
    local source = STEP:gsub("%$(%a+)", {
        locals = concat(locals, "\n"),
        giveMatch = storage.isCompiled
            and "local match = list.words + at return " .. concat(results, ", ")
            or "return proxiesAt(list.memory, at / 2, pins)",
        width = query.width,
    })
    return assert(load(source, "=instar:query", "t"))(query, cursors, finish, proxies.at,
        native.proxiesAt, calls.skipLapsed, engine, changeCount, pins)
end

---@param list MatchList
---@param query Query
---@param capacity integer
local function allocate(list, query, capacity)
    local memory = MatchMemory(capacity * query.width)
    local words, targetWords = cast(Words, memory.handles), cast(Words, memory.targets)
    memory.query[0], memory.query[1] = query.slot, query.stamp
    if list.memory then
        ffi.copy(targetWords, list.targetWords, ffi.sizeof(memory.targets))
    end
    list.memory, list.words, list.targetWords, list.capacity = memory, words, targetWords, capacity
end

---@param query Query
---@return MatchList
local function newList(query)
    local list = { memory = false, length = 0, version = -1, readers = 0, nextSpare = false }
    allocate(list, query, 0)
    return list
end

---@return Query
local function newQuery(...)
    local terms, targeted, includesInactive = {}, {}, false
    for argument = 1, select("#", ...) do
        local given = select(argument, ...)
        local shape = shapes[given] or { binding = queryTerms.checkClass(given, "World.query") }
        includesInactive = includesInactive or not shape.binding
        terms[#terms + 1] = shape.binding and shape
        targeted[#targeted + 1] = shape.hasTarget and { term = #terms, argument = argument } or nil
    end
    if #terms == 0 or #terms > native.MAX_TERMS then
        raise(format("World.query takes from 1 to %d classes, got %d", native.MAX_TERMS, #terms))
    end
    local query = { spareList = false, spareToken = false }
    query.width, query.targeted = 2 + #terms * 2, #targeted > 0 and targeted
    query.slot, query.stamp = native.create(terms, includesInactive)
    query.list, query.step = newList(query), generateStep(query, terms)
    return query
end

-- A tree of classes and shapes, in which a node's [QUERY] is the query for those on the way to it.
local known, QUERY = {}, {}

local function lookUp(node, given, ...)
    node = node[shapes[given] or given]
    if not node or select("#", ...) == 0 then
        return node and node[QUERY]
    end
    return lookUp(node, ...)
end

---@return Query
local function remember(...)
    native.checkScene("World.query")
    local query, node = newQuery(...), known
    for argument = 1, select("#", ...) do
        local given = select(argument, ...)
        local key = shapes[given] or given
        node[key] = node[key] or {}
        node = node[key]
    end
    node[QUERY] = query
    return query
end

---Makes the query's latest list one that no loop is reading, and that counts as out of date.
---@param query Query
---@return MatchList
local function takeIdleList(query)
    local list = query.list
    if list.readers > 0 then
        list = query.spareList or newList(query)
        query.list, query.spareList, list.nextSpare = list, list.nextSpare, false
    end
    list.version = -1
    return list
end

---@param query Query
local function aim(query, ...)
    local list = takeIdleList(query)
    for _, place in ipairs(query.targeted --[[@as table]]) do
        local target = targets[select(place.argument, ...)]
        local handle, word = cast(Handle, target), (place.term - 1) * 2
        list.targetWords[word], list.targetWords[word + 1] = handle[0], handle[1]
    end
end

---@param query Query
---@param version number
local function relist(query, version)
    local list = takeIdleList(query)
    local most = mostMatches(engine, list.memory)
    budget.charge(most / MATCHES_LISTED_IN_A_STEP)
    if list.capacity < most then
        allocate(list, query, most + math.ceil(most / 4))
    end
    list.length, list.version = collect(engine, list.memory) * query.width, version
end

---@param query Query
---@return table token
local function openCursor(query)
    local token = query.spareToken
    if not token then
        token = {}
        cursors[token] = { query = query, list = false, at = 0, changes = 0, nextSpare = false }
    end
    local cursor, list = cursors[token], query.list
    query.spareToken, list.readers = cursor.nextSpare, list.readers + 1
    cursor.list, cursor.at, cursor.changes, cursor.nextSpare = list, 0, changeCount[0], false
    return token
end

local library = {}

function library.query(...)
    local query = not isLoading[0] and lookUp(known, ...) or remember(...)
    if query.targeted then
        aim(query, ...)
    end
    local version = versionOf(engine, query.list.memory)
    if query.list.version ~= version then
        relist(query, version)
    end
    return query.step, openCursor(query)
end

---How many instances of a class there are, on active and inactive objects.
function library.count(class)
    if isLoading[0] then
        native.checkScene("World.count")
    end
    return calls.count(engine, queryTerms.checkClass(class, "World.count").tag)
end

return library
