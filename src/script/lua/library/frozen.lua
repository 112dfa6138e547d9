-- Frozen tables, which LuaJIT lacks.
--
-- Only a write to an absent key can be intercepted. So freezing moves a table's entries to a hidden
-- table, its contents, and gives it a shell: a metatable that reads from there and refuses writes.
-- Whatever reads a script's table raw asks `contents` first. No script may ever get hold of a
-- shell or of the contents.

local raise = require("native.errors").raise
local clear = require("table.clear")

local getmetatable, rawMetatable, rawget, type = getmetatable, debug.getmetatable, rawget, type

-- Keys of a shell. vm.c knows the first.
local CONTENTS, ORIGINAL, NAME = "frozen contents", "frozen metatable", "frozen name"

-- The VM looks these up raw, so they also stay in a frozen table, which may be a metatable.
local METAMETHODS = {
    "__index", "__newindex", "__call", "__concat", "__unm", "__add", "__sub", "__mul", "__div",
    "__idiv", "__mod", "__pow", "__eq", "__lt", "__le", "__len", "__iter", "__tostring", "__mode",
    "__metatable",
}

-- A metatable with this key refuses raw writes to its table, with the value as the message.
local RAW_REFUSAL = "raw write refusal"

local frozen = { ORIGINAL = ORIGINAL, RAW_REFUSAL = RAW_REFUSAL }

---@param t table
---@return table
function frozen.contents(t)
    if getmetatable(t) == nil then
        return t
    end
    return rawget(rawMetatable(t), CONTENTS) or t
end

---@param t table
---@return boolean
local function isFrozen(t)
    return getmetatable(t) ~= nil and rawget(rawMetatable(t), CONTENTS) ~= nil
end
frozen.isFrozen = isFrozen

---The metatable that a value was given, protected or not. For a proxy, that is its stand-in.
---@param value any
---@return table?
function frozen.metatable(value)
    local metatable = rawMetatable(value)
    local original = metatable and rawget(metatable, ORIGINAL)
    if original == nil then
        return metatable
    end
    return original or nil
end

---@param t table
local function refuseWrite(t)
    local name = rawget(rawMetatable(t), NAME)
    raise("attempt to modify a readonly table" .. (name and " (" .. name .. ")" or ""))
end

---@param t table
function frozen.checkWritable(t)
    if isFrozen(t) then
        refuseWrite(t)
    elseif getmetatable(t) ~= nil and rawget(rawMetatable(t), RAW_REFUSAL) then
        raise(rawget(rawMetatable(t), RAW_REFUSAL))
    end
end

local function indexWithOriginal(t, key)
    local shell = rawMetatable(t)
    local value = shell[CONTENTS][key]
    if value ~= nil then
        return value
    end
    local index = rawget(shell[ORIGINAL], "__index")
    if type(index) == "function" then
        return (index(t, key))
    end
    return index and index[key]
end

local function copyMetamethods(from, to)
    for _, name in ipairs(METAMETHODS) do
        local method = rawget(from, name)
        if method ~= nil then
            to[name] = method
        end
    end
end

---@param t table not frozen yet
---@param name string? what to call it in an error
---@return table t
function frozen.freeze(t, name)
    local original = rawMetatable(t)
    local contents, shell = {}, {}
    for key, value in next, t do
        contents[key] = value
    end
    if original then
        copyMetamethods(original, shell)
        setmetatable(contents, shell.__mode and { __mode = shell.__mode })
    end
    shell[CONTENTS], shell[ORIGINAL], shell[NAME] = contents, original or false, name
    shell.__index = original and indexWithOriginal or contents
    shell.__newindex = refuseWrite
    shell.__metatable = "The metatable is locked"

    -- Nothing is allocated from here on, so running out of memory cannot lose the entries.
    debug.setmetatable(t, nil)
    clear(t)
    copyMetamethods(contents, t)
    debug.setmetatable(t, shell)
    return t
end

return frozen
