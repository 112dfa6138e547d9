-- A definition file for lua-language-server.

local types = require("editor.annotation_types")

local format, insert = string.format, table.insert

local HEADER = [[
---@meta
-- Written by `instar types`, for lua-language-server. Run it again after changing a component.]]

-- After `@field`, these would be taken for the field's scope.
local SCOPES = { package = true, private = true, protected = true, public = true }

---@param lines string[]
---@param pattern string
local function add(lines, pattern, ...)
    insert(lines, format(pattern, ...))
end

---@param lines string[]
---@param prefix string what comes before the function's name
---@param member Member
---@param signatures string[] the last of which is the most general
local function writeFunction(lines, prefix, member, signatures)
    insert(lines, "\n---" .. member[3])
    for position = 1, #signatures - 1 do
        insert(lines, "---@overload " .. types.convert(signatures[position]))
    end
    local signature, names = assert(types.signature(signatures[#signatures])), {}
    lines[#lines + 1] = signature.generics and "---@generic " .. signature.generics
    for _, parameter in ipairs(signature.parameters) do
        if parameter.type then
            add(lines, "---@param %s %s", parameter.name, parameter.type)
            insert(names, (parameter.name:gsub("%?", "")))
        end
    end
    for _, result in ipairs(signature.results) do
        insert(lines, "---@return " .. result:gsub("^%.%.%.(.*)", "%1 ..."))
    end
    add(lines, "function %s%s(%s) end", prefix, member[1], table.concat(names, ", "))
end

---@param lines string[]
---@param member Member
---@param signatures string[]
local function writeOperator(lines, member, signatures)
    for _, text in ipairs(signatures) do
        local signature = assert(types.signature(text))
        local operand = signature.parameters[2] and "(" .. signature.parameters[2].type .. ")" or ""
        add(lines, "---@operator %s%s: %s", member[1]:sub(3), operand, signature.results[1])
    end
end

---@param lines string[]
---@param declaration Declaration
---@param signaturesOf fun(member: Member): string[]
local function writeClass(lines, declaration, signaturesOf)
    local global, component, functions = declaration.global, declaration.component, {}
    -- The server's own classes for Lua's libraries are named so, and these add to them.
    local class = global and global .. "lib" or declaration.type or declaration.record or component
    add(lines, "\ndo\n---%s\n---@class %s", declaration.doc, class)
    for _, member in ipairs(declaration.members) do
        local signatures = signaturesOf(member)
        if not member[3] then
            writeOperator(lines, member, signatures)
        elseif types.signature(signatures[1]) then
            insert(functions, member)
        else
            local name = SCOPES[member[1]] and "public " .. member[1] or member[1]
            add(lines, "---@field %s %s # %s", name, types.convert(signatures[1]), member[3])
        end
    end
    if component then
        add(lines, "---@field new fun(fields?: table): %s # Constructs a value.", component)
        insert(lines, "---@overload fun(...: any): " .. component)
    end
    if global then
        add(lines, "%s = {}", global)
    elseif #functions > 0 then
        add(lines, "local _%s = {}", class)
    end
    local prefix = global and global .. "." or "_" .. class .. ":"
    for _, member in ipairs(functions) do
        writeFunction(lines, prefix, member, signaturesOf(member))
    end
    insert(lines, "end")
end

---@param lines string[]
---@param declaration Declaration
local function writeGlobals(lines, declaration)
    for _, member in ipairs(declaration.members) do
        local text = member[2] --[[@as string]]
        if types.signature(text) then
            writeFunction(lines, "", member, { text })
        else
            add(lines, "\n---%s\n---@type %s", member[3], types.convert(text))
            add(lines, "%s = nil", member[1])
        end
    end
end

---@param declarations Declaration[]
---@param signaturesOf fun(member: Member): string[]
---@return string[] lines
return function(declarations, signaturesOf)
    local lines = { HEADER }
    for _, declaration in ipairs(declarations) do
        if declaration.inLua then
            add(lines, "\n-- As in Lua, %s has: %s", declaration.global, declaration.inLua)
        end
        if declaration.global == "_G" then
            writeGlobals(lines, declaration)
        else
            writeClass(lines, declaration, signaturesOf)
        end
    end
    return lines
end
