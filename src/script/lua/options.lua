-- Reading a script's table of options, with errors that name the key.

local frozen = require("library.frozen")
local raise = require("sandbox").raise
local suggest = require("native.schemas").suggest
local text = require("library.text")
local typeof = require("library.types").typeof

local format = string.format

local LONGEST_LIST = 2 ^ 20

local options = {}

---A table's keys, sorted by their text, so that errors are the same on every run.
---@param t table
---@return any[]
function options.sortedKeys(t)
    local keys, count = {}, 0
    for key in next, t do
        count = count + 1
        keys[count] = key
    end
    table.sort(keys, function(a, b)
        return text.tostring(a) < text.tostring(b)
    end)
    return keys
end

---@param typed any
---@param known string[]
---@return string hint empty if nothing is close
function options.didYouMean(typed, known)
    local meant = type(typed) == "string" and suggest(typed, known)
    return meant and format('; did you mean "%s"?', meant) or ""
end

---@param value any
---@param min number
---@param max number
---@return boolean
local function isWhole(value, min, max)
    return type(value) == "number" and value >= min and value <= max and value % 1 == 0
end

local function ofType(name)
    return function(value)
        return type(value) == name
    end
end

---@alias Expectation { [1]: string, [2]: fun(value: any): boolean }

---@type table<string, Expectation>
options.expect = {
    boolean = { "true or false", ofType("boolean") },
    number = { "a number", ofType("number") },
    table = { "a table", ofType("table") },
    callable = { "a function", ofType("function") },
    text = {
        "a string",
        function(value)
            return type(value) == "string" and not string.find(value, "\0", 1, true)
        end,
    },
}

options.expect.names = {
    "a name, or a list of names without commas",
    function(value)
        if type(value) ~= "table" then
            return options.expect.text[2](value)
        end
        local list, count = frozen.contents(value), 0
        for _ in next, list do
            count = count + 1
            local name = rawget(list, count)
            if not options.expect.text[2](name) or string.find(name, ",", 1, true) then
                return false
            end
        end
        return count > 0
    end,
}

---@param min integer
---@param max integer
---@return Expectation
function options.wholeNumber(min, max)
    return {
        format("a whole number from %d to %d", min, max),
        function(value)
            return isWhole(value, min, max)
        end,
    }
end

---@param value any
---@param expectation Expectation
---@param what string
function options.check(value, expectation, what)
    if not expectation[2](value) then
        local got = type(value) == "number" and text.tostring(value) or typeof(value)
        if got == "string" and string.find(value, "\0", 1, true) then
            got = "one with a zero byte"
        end
        raise(format("%s must be %s, got %s", what, expectation[1], got))
    end
end

---Refuses any key but 1, 2, 3 and so on. Gaps are allowed.
---@param list table
---@param what string
function options.checkList(list, what)
    for _, key in ipairs(options.sortedKeys(list)) do
        if not isWhole(key, 1, LONGEST_LIST) then
            raise(format('%s is a list, and cannot have the key "%s"', what, text.tostring(key)))
        end
    end
end

---Returns a checked copy.
---@param given any
---@param allowed table<string, Expectation>
---@param place string
---@return table<string, any>
function options.read(given, allowed, place)
    local copy = {}
    if given == nil then
        return copy
    end
    options.check(given, options.expect.table, place .. ": the options")
    given = frozen.contents(given)
    for _, key in ipairs(options.sortedKeys(given)) do
        if not allowed[key] then
            local known = options.sortedKeys(allowed)
            local hint = options.didYouMean(key, known)
            hint = hint ~= "" and hint or "; there are " .. table.concat(known, ", ")
            raise(format('%s: there is no option "%s"%s', place, text.tostring(key), hint))
        end
        options.check(given[key], allowed[key], format("%s: `%s`", place, key))
        copy[key] = given[key]
        if allowed[key] == options.expect.names and type(given[key]) == "table" then
            copy[key] = table.concat(frozen.contents(given[key]), ", ") -- as core takes them
        end
    end
    return copy
end

return options
