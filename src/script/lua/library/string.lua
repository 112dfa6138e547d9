-- Luau's string library. Work that grows with the text is charged to the step budget.

local budget = require("budget")
local formatting = require("native.format")
local packing = require("native.pack")
local raise = require("native.errors").raise
local search = require("native.search")
local text = require("library.text")
local types = require("library.types")

local byte, rawFind, rep, sub, type = string.byte, string.find, string.rep, string.sub, type
local chargeBytes, checkInteger, checkText = budget.chargeBytes, types.checkInteger, text.check
local scan = search.scan

local LONGEST_STRING = 2 ^ 30

-- A plain search for a text up to this long cannot take long, so LuaJIT's compiled one may do it.
local SHORT_NEEDLE = 32

local library = {
    char = string.char,
    match = search.match,
    pack = packing.pack,
    packsize = packing.packsize,
    unpack = packing.unpack,
}

function library.len(subject)
    return #checkText(subject, 1, "len")
end

---LuaJIT takes positions as 32 bits, and would wrap one that is larger.
local function checkPosition(value, position, functionName, default)
    if default and value == nil then
        return default
    end
    local number = types.checkNumber(value, position, functionName)
    if number > LONGEST_STRING or number < -LONGEST_STRING then
        return number > 0 and LONGEST_STRING or -LONGEST_STRING
    end
    return checkInteger(number, position, functionName)
end

function library.byte(subject, first, last)
    subject, first = checkText(subject, 1, "byte"), checkPosition(first, 2, "byte", 1)
    return byte(subject, first, checkPosition(last, 3, "byte", first))
end

function library.sub(subject, first, last)
    subject, first = checkText(subject, 1, "sub"), checkPosition(first, 2, "sub")
    local result = sub(subject, first, checkPosition(last, 3, "sub", -1))
    chargeBytes(#result)
    return result
end

for _, name in ipairs({ "lower", "upper", "reverse" }) do
    local transform = string[name]
    library[name] = function(subject)
        subject = checkText(subject, 1, name)
        chargeBytes(#subject)
        return (transform(subject))
    end
end

function library.rep(subject, count)
    subject, count = checkText(subject, 1, "rep"), checkInteger(count, 2, "rep")
    local size = #subject * count
    if size <= 0 then
        return ""
    elseif size > LONGEST_STRING then
        raise("resulting string too large (the limit is 1 GiB)")
    end
    chargeBytes(size)
    return (rep(subject, count))
end

local function findPlain(subject, needle, from)
    if #needle > SHORT_NEEDLE or from < 1 or from > #subject then
        return search.find(subject, needle, from, true)
    end
    local first, last = rawFind(subject, needle, from, true)
    chargeBytes((last or #subject) - from)
    if first then
        return first, last
    end
    return nil
end

function library.find(subject, pattern, from, plain)
    subject, pattern = checkText(subject, 1, "find"), checkText(pattern, 2, "find")
    from = checkPosition(from, 3, "find", 1)
    if plain then
        return findPlain(subject, pattern, from)
    end
    return search.find(subject, pattern, from)
end

function library.split(subject, separator)
    subject = checkText(subject, 1, "split")
    separator = separator == nil and "," or checkText(separator, 2, "split")
    local pieces = {}
    if separator == "" then
        budget.charge(#subject)
        for index = 1, #subject do
            pieces[index] = sub(subject, index, index)
        end
        return pieces
    end
    local from, count = 1, 0
    repeat
        budget.charge(1)
        local first, last = findPlain(subject, separator, from)
        count = count + 1
        pieces[count] = sub(subject, from, first and first - 1 or -1)
        from = (last or 0) + 1
    until not first
    return pieces
end

function library.format(...)
    local format = formatting.format
    local result = format(...)
    if result then
        return result
    end
    local arguments, count = { ... }, select("#", ...)
    for index = 2, count do
        if type(arguments[index]) ~= "number" then
            arguments[index] = text.tostring(arguments[index])
        end
    end
    return (format(unpack(arguments, 1, count)))
end

---After an empty match the search moves on by one byte.
local function nextStart(first, last)
    return last < first and first + 1 or last + 1
end

function library.gmatch(subject, pattern)
    subject, pattern = checkText(subject, 1, "gmatch"), checkText(pattern, 2, "gmatch")
    local from = 1
    local function advance(first, last, ...)
        if first then
            from = nextStart(first, last)
            return ...
        end
    end
    return function()
        return advance(scan(subject, pattern, from))
    end
end

---Asks a function or a table what replaces a match. Nil keeps the match.
local function lookUp(replacer, first, last, ...)
    if not first then
        return nil
    end
    local replacement
    if type(replacer) == "function" then
        replacement = replacer(...)
    else
        replacement = replacer[select(1, ...)]
    end
    if type(replacement) == "number" then
        replacement = text.number(replacement)
    elseif replacement and type(replacement) ~= "string" then
        raise("invalid replacement value (a " .. types.typeof(replacement) .. ")")
    end
    return first, last, replacement
end

local function replaceEach(subject, pattern, replacer, limit)
    local pieces, copied, from, count = {}, 0, 1, 0
    if sub(pattern, 1, 1) == "^" then
        limit = math.min(limit, 1)
    end
    while count < limit do
        budget.charge(1)
        local first, last, replacement = lookUp(replacer, scan(subject, pattern, from, true))
        if not (first and last) then
            break
        elseif replacement then
            chargeBytes(#replacement)
            pieces[#pieces + 1] = sub(subject, copied + 1, first - 1)
            pieces[#pieces + 1] = replacement
            copied = last
        end
        from, count = nextStart(first, last), count + 1
    end
    chargeBytes(#subject)
    pieces[#pieces + 1] = sub(subject, copied + 1)
    return table.concat(pieces), count
end

function library.gsub(subject, pattern, replacer, limit)
    subject, pattern = checkText(subject, 1, "gsub"), checkText(pattern, 2, "gsub")
    limit = checkPosition(limit, 4, "gsub", #subject + 1)
    local kind = type(replacer)
    if kind == "string" or kind == "number" then
        return search.replace(subject, pattern, replacer, limit)
    elseif kind ~= "function" and kind ~= "table" then
        types.wrongType(replacer, 3, "gsub", "string, function or table")
    end
    return replaceEach(subject, pattern, replacer, limit)
end

return library
