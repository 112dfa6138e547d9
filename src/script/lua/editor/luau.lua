-- A definition file for luau-lsp.

local format, insert = string.format, table.insert

local HEADER = [[
-- Written by `instar types`, for luau-lsp. Run it again after changing a component.

--- A component's class. Call it, or its `new`, to construct a value.
export type Class<T> = { new: (fields: any) -> T, [string]: any } & ((...any) -> T)
export type ClassOrValue<T> = Class<T> | T]]

local KEYWORDS = {}
for word in string.gmatch("and break do else elseif end false for function if in local nil not or "
    .. "repeat return then true until while", "%a+") do
    KEYWORDS[word] = true
end

---@param signatures string[]
---@param owner string?
---@return string
local function typeOf(signatures, owner)
    local parts = {}
    for position, signature in ipairs(signatures) do
        parts[position] = signature:gsub('^([^"]-%(self)([,)])', "%1: " .. (owner or "any") .. "%2")
    end
    return #parts == 1 and parts[1] or "(" .. table.concat(parts, ")\n        & (") .. ")"
end

---@param declaration Declaration
---@return string opening, string member, string closing
local function shapeOf(declaration)
    if declaration.type then
        return format("declare extern type %s with", declaration.type), "    %s: %s", "end"
    elseif declaration.global then
        return format("declare %s: {", declaration.global), "    %s: %s,", "}"
    end
    local name = declaration.record or declaration.component
    return format("export type %s = {", name), "    %s: %s,", "}"
end

---@param lines string[]
---@param declaration Declaration
---@param signaturesOf fun(member: Member): string[]
local function writeBlock(lines, declaration, signaturesOf)
    local opening, pattern, closing = shapeOf(declaration)
    local owner = declaration.type or declaration.component
    insert(lines, format("\n--- %s\n%s", declaration.doc, opening))
    for _, member in ipairs(declaration.members) do
        local key = KEYWORDS[member[1]] and '["' .. member[1] .. '"]' or member[1]
        lines[#lines + 1] = member[3] and "    --- " .. member[3]
        insert(lines, format(pattern, key, typeOf(signaturesOf(member), owner)))
    end
    insert(lines, closing)
end

---@param declarations Declaration[]
---@param signaturesOf fun(member: Member): string[]
---@return string[] lines
return function(declarations, signaturesOf)
    local lines = { HEADER }
    for _, declaration in ipairs(declarations) do
        if declaration.global == "_G" and not declaration.inLuau then
            for _, member in ipairs(declaration.members) do
                insert(lines, format("\n--- %s\ndeclare %s: %s", member[3], member[1], member[2]))
            end
        elseif not declaration.inLuau then
            writeBlock(lines, declaration, signaturesOf)
        end
    end
    return lines
end
