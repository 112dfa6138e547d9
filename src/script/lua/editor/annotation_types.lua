-- Rewrites the Luau types that the declarations use as lua-language-server's annotations.

local concat = table.concat

local OPENS, CLOSES = { ["("] = true, ["{"] = true }, { [")"] = true, ["}"] = true }

---@class Signature
---@field generics string?
---@field parameters { name: string, type: string? }[]
---@field results string[]

local annotationTypes = {}

---Splits at a character wherever it stands outside brackets and quotes.
---@param text string
---@param separator string
---@return string[]
local function split(text, separator)
    local parts, start, depth, isQuoted = {}, 1, 0, false
    for position, character in string.gmatch(text .. separator, '()([(){}",|])') do
        if character == '"' or isQuoted then
            isQuoted = isQuoted ~= (character == '"')
        elseif character == separator and depth == 0 then
            parts[#parts + 1] = string.match(string.sub(text, start, position - 1), "%S.*")
            start = position + 1
        else
            depth = depth + (OPENS[character] and 1 or CLOSES[character] and -1 or 0)
        end
    end
    return parts
end

---@param signature Signature
---@return string
function annotationTypes.inline(signature)
    local parameters = {}
    for position, parameter in ipairs(signature.parameters) do
        parameters[position] = parameter.name .. (parameter.type and ": " .. parameter.type or "")
    end
    local results = concat(signature.results, ", "):gsub("%.%.%.", "...: ")
    return "fun(" .. concat(parameters, ", ") .. ")" .. (results ~= "" and ": " .. results or "")
end

---@param text string
---@return string
local function convert(text)
    text = string.gsub(text, " $", "")
    local signature, choices = annotationTypes.signature(text), split(text, "|")
    if signature then
        return annotationTypes.inline(signature)
    elseif #choices > 1 then
        for position, choice in ipairs(choices) do
            choices[position] = convert(choice)
        end
        return concat(choices, "|")
    elseif string.find(text, "%?$") then
        return convert(string.sub(text, 1, -2)) .. "?"
    elseif string.find(text, "^%(") then
        return "(" .. convert(string.sub(text, 2, -2)) .. ")"
    elseif string.find(text, "^{ %[") then
        local key, value = string.match(text, "^{ %[(.-)%]: (.*)}$")
        return "table<" .. convert(key) .. ", " .. convert(value) .. ">"
    elseif string.find(text, "^{") then
        local element = convert(string.sub(text, 3, -3))
        return (string.find(element, "^[%w_]+$") and element or "(" .. element .. ")") .. "[]"
    end
    -- A class has the type of its instances, which is what gives `self` its fields.
    return string.match(text, "^Class%a*<(.*)>$") or text
end
annotationTypes.convert = convert

---@param text string
---@return { name: string, type: string? }
local function readParameter(text)
    local name, kind = string.match(text, "^([%w_]+): (.*)$")
    if not name then
        name, kind = string.match(text, "^(%.%.%.)(.*)$")
    end
    if not name then
        return { name = text }
    end
    local required = string.match(kind, "^(.*)%?$")
    return { name = required and name .. "?" or name, type = convert(required or kind) }
end

---@param text string
---@return Signature? signature nil unless it is a function's type
function annotationTypes.signature(text)
    local generics, rest = string.match(text, "^<(.-)>(.*)$")
    local parameters, results = string.match(rest or text, "^(%b()) %-> (.*)$")
    if not parameters then
        return nil
    end
    local signature = { generics = generics, parameters = {}, results = {} }
    for position, parameter in ipairs(split(string.sub(parameters, 2, -2), ",")) do
        signature.parameters[position] = readParameter(parameter)
    end
    local list = string.find(results, "^%b()$") and split(string.sub(results, 2, -2), ",")
    for position, result in ipairs(list or { results }) do
        signature.results[position] = convert(result)
    end
    return signature
end

return annotationTypes
