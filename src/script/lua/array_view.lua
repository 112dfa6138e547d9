-- What an array field reads as: a view, through which elements are read and written in place.

local fields = require("native.fields")
local frozen = require("library.frozen")
local sandbox = require("sandbox")

---@type table<userdata, { instance: userdata, name: string }>
local targets = setmetatable({}, { __mode = "k" })

local prototype = newproxy(true)
local metatable = getmetatable(prototype)

---@param view userdata
---@return integer
local function length(view)
    return (fields.arrayLength(targets[view].instance, targets[view].name))
end
metatable.__len = length

function metatable.__index(view, position)
    return (fields.arrayGet(targets[view].instance, targets[view].name, position))
end

function metatable.__newindex(view, position, value)
    fields.arraySet(targets[view].instance, targets[view].name, position, value)
end

local function nextElement(view, position)
    if position < length(view) then
        return position + 1, view[position + 1]
    end
end

function metatable.__iter(view)
    return nextElement, view, 0
end

sandbox.declareType(metatable, "Array")

local arrayView = {}

---@param instance userdata
---@param name string
---@return userdata
function arrayView.new(instance, name)
    local view = newproxy(prototype)
    targets[view] = { instance = instance, name = name }
    return view
end

---The elements of a table or a view, and how many there are. Nothing for any other value.
---@param value any
---@return table?, integer?
function arrayView.listOf(value)
    if type(value) == "table" then
        local list = frozen.contents(value)
        return list, table.maxn(list)
    elseif targets[value] then
        local list = {}
        for position = 1, length(value) do
            list[position] = value[position]
        end
        return list, length(value)
    end
end

return arrayView
