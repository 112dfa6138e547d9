-- `Event`, and the events that it gives. An event is a token for its name, so one that a script
-- holds stays valid across reloads. src/script/event_access.c does the sending.

local fieldList = require("field_list")
local journal = require("journal")
local native = require("native.events")
local observers = require("observers")
local options = require("options")
local sandbox = require("sandbox")
local schemas = require("native.schemas")
local text = require("library.text")
local typeof = require("library.types").typeof

local expect, format, raise = options.expect, string.format, sandbox.raise

---@class EventDefinition
---@field name string
---@field place string the script's file and line
---@field schema userdata? none if the event is taken away
---@field method string?
---@field route integer? an instar_event_route

local OPTIONS = { description = expect.text, method = expect.text, to = expect.text }
local ROUTES = { server = 1, clients = 2 }

---@type table<string, string|false> the script that defines each event
local owners = {}

---@type table<userdata, string>, table<string, userdata>
local names, tokens = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" })

local prototype = newproxy(true)
local metatable = getmetatable(prototype)

---@param event any
---@param method string
---@return string
local function nameOf(event, method)
    local problem = "call %s on an event with a colon, as in Hit:%s(...); it got %s"
    return names[event] or raise(format(problem, method, method, typeof(event)))
end

local methods = {}

function methods.send(event, target, values)
    native.send(nameOf(event, "send"), target, values)
end

function methods.broadcast(event, values)
    native.broadcast(nameOf(event, "broadcast"), values)
end

function methods.sendTo(event, player, values)
    native.sendTo(nameOf(event, "sendTo"), player, values)
end

function metatable.__index(event, key)
    if key == "name" then
        return names[event]
    elseif not methods[key] then
        local problem = 'an event has no "%s"; it has send, broadcast, sendTo and name'
        raise(format(problem, text.tostring(key)))
    end
    return methods[key]
end

function metatable.__tostring(event)
    return format('Event "%s"', names[event])
end

sandbox.declareType(metatable, "Event")

---@param name string
---@return userdata
local function tokenFor(name)
    local token = tokens[name] or newproxy(prototype)
    names[token] = name
    tokens[name] = token
    return token
end

---@param name any
---@return userdata?
local function find(name)
    options.check(name, expect.text, "Event.find: the name")
    return (owners[name] or native.isNative(name)) and tokenFor(name) or nil
end

---@return EventDefinition
local function readDefinition(name, fields, given)
    options.check(name, expect.text, "Event.define: the name")
    local place = format('cannot define the event "%s"', name)
    local read = options.read(given, OPTIONS, place)
    options.check(fields == nil and {} or fields, expect.table, place .. ": its fields")
    read.name, read.fields = name, fieldList.fromMap(fields or {}, place)
    read.route = ROUTES[read.to]
    if read.to and not read.route then
        raise(format('%s: `to` is "server" or "clients", not "%s"', place, read.to))
    end
    read.schema = schemas.check(read)
    return read
end

---@param change Transaction
---@param definition EventDefinition
---@param script string
local function add(change, definition, script)
    local name = definition.name
    local owner = change.eventOwners[name] or change.sources[owners[name]] == nil and owners[name]
    if owner then
        raise(format('cannot define the event "%s": it is already defined by %s', name, owner))
    end
    change.eventOwners[name] = script
    table.insert(change.events, definition)
    journal.set(owners, name, script)
end

local events = { methods = methods }

---Runs `action` as part of the load in progress, or raises if there can be none.
---@alias Declare fun(what: string, action: fun(change: Transaction, script: string, place: string))

---One script's `Event`.
---@param declare Declare
---@return table
function events.newLibrary(declare)
    local library = { find = find }

    function library.define(name, fields, given)
        local definition = readDefinition(name, fields, given)
        declare("Event.define", function(change, script, place)
            definition.place = place
            add(change, definition, script)
        end)
        return (tokenFor(name))
    end

    function library.observe(class, given)
        local observer = observers.read(class, given)
        declare("Event.observe", function(change, script)
            observers.add(change, observer, script)
        end)
    end

    return sandbox.readOnly(library, "Event")
end

---Once the change's scripts have run: what they no longer declare goes.
---@param change Transaction
function events.finish(change)
    for _, name in ipairs(options.sortedKeys(owners)) do
        if change.sources[owners[name]] ~= nil and not change.eventOwners[name] then
            table.insert(change.events, { name = name, place = owners[name] })
            journal.set(owners, name, false)
        end
    end
    observers.finish(change)
end

return events
