-- Making a script's own table the class, for `container`.
--
-- A class is an empty table that reads from its binding's methods, so the entries move there.
-- A reload brings a new table. The old one stays a class too, for those who hold it.

local bindings = require("bindings")
local frozen = require("library.frozen")
local journal = require("journal")
local options = require("options")
local raise = require("sandbox").raise

local format = string.format

local DEEPEST_INHERITANCE = 100

---The table's entries, and those that it inherits through `__index`.
---@param t table
---@param place string
---@return table
local function flatten(t, place)
    local entries = {}
    for _ = 1, DEEPEST_INHERITANCE do
        local inherited = bindings.byClass[t]
        for key, value in next, inherited and inherited.methods or frozen.contents(t) do
            if entries[key] == nil and not (inherited and key == "new") then
                entries[key] = value
            end
        end
        local metatable = not inherited and frozen.metatable(t)
        local base = metatable and rawget(frozen.contents(metatable), "__index")
        if not base then
            return entries
        elseif type(base) ~= "table" then
            raise(place .. ": its `container` may inherit from a table, but not through a function")
        end
        t = base
    end
    raise(format("%s: its `container` inherits more than %d deep", place, DEEPEST_INHERITANCE))
    return entries
end

---@param t table
---@param binding Binding
local function becomeClass(t, binding)
    local metatable, own = debug.getmetatable(t), {}
    for key, value in next, t do
        own[key] = value
    end
    journal.onUndo(function()
        debug.setmetatable(t, metatable)
        for key, value in next, own do
            rawset(t, key, value)
        end
    end)
    journal.set(bindings.byClass, t, binding)
    for key in next, own do
        rawset(t, key, nil)
    end
    debug.setmetatable(t, binding.classMetatable)
end

local container = {}

---Call it before the binding's methods are cleared.
---@param t table
---@param binding Binding
---@return table methods what the class starts with
function container.adopt(t, binding)
    local place = format('cannot define "%s"', binding.name)
    local owner = bindings.byClass[t]
    if owner and owner ~= binding then
        raise(format("%s: its `container` is already the class of %s", place, owner.name))
    elseif not owner and getmetatable(t) ~= debug.getmetatable(t) then
        raise(place .. ": its `container` is frozen or has a locked metatable")
    end
    local methods = flatten(t, place)
    if not owner then
        becomeClass(t, binding)
    end
    journal.set(binding, "class", t)
    return methods
end

---@param methods table
---@param binding Binding
---@param definition Definition whose `init` and `new` come before the table's
function container.fill(methods, binding, definition)
    for _, key in ipairs(options.sortedKeys(methods)) do
        if not ((key == "init" or key == "new") and definition[key]) then
            binding.class[key] = methods[key]
        end
    end
end

return container
