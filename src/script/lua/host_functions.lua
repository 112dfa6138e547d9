-- The host's functions as globals. Each script has its own table of those, so one that is
-- registered late is added to all of them.

local frozen = require("library.frozen")
local leafCalls = require("leaf_calls")
local native = require("native.functions")
local sandbox = require("sandbox")

---@class HostFunction
---@field name string
---@field description string
---@field isLeaf boolean
---@field isSideEffect boolean
---@field arguments HostValue[]
---@field results HostValue[]
---@field record lightuserdata
---@field call function through the classic C interface

---@class HostValue: FieldLayout
---@field kindNumber integer
---@field isOptional boolean
---@field default any

local hostFunctions = {}

---By full name. False where scripts cannot reach it.
---@type table<string, HostFunction|false>
local known = {}
hostFunctions.known = known

---Functions, and tables of them, by the name of the global.
---@type table<string, function|table>
local provided = {}

---@type table<table, true>
local allGlobals = setmetatable({}, { __mode = "k" })

---@param globals table
local function fill(globals)
    local entries = frozen.contents(globals)
    for name, value in pairs(provided) do
        if rawget(entries, name) == nil then
            rawset(entries, name, value)
        end
    end
end

---@param globals table a new script's
function hostFunctions.addTo(globals)
    allGlobals[globals] = true
    fill(globals)
end

---@param word string
---@return boolean
local function isKeyword(word)
    return word ~= "" and word ~= "goto" and not load("local " .. word)
end

---@param name string
---@param builtIn table
local function bind(name, builtIn)
    local head, member = string.match(name, "^([^.]+)%.?(.*)$")
    local cause = (isKeyword(head) or isKeyword(member)) and "its name has a keyword"
        or builtIn[head] ~= nil and not provided[head] and string.format('"%s" is built in', head)
    if cause then
        known[name] = false
        native.reportHidden(name, cause)
        return
    end
    local described = native.describe(name)
    local call = leafCalls.generate(described) or described.call
    if member == "" then
        provided[head] = call
    else
        provided[head] = provided[head] or sandbox.readOnly({}, head)
        frozen.contents(provided[head] --[[@as table]])[member] = call
    end
    known[name] = described
end

---Catches up with registrations. If memory runs out, the next call goes on from there.
---@param builtIn table all the globals that a script may get
function hostFunctions.refresh(builtIn)
    for _, name in ipairs(native.names()) do
        if known[name] == nil then
            bind(name, builtIn)
        end
    end
    for globals in pairs(allGlobals) do
        fill(globals)
    end
end

return hostFunctions
