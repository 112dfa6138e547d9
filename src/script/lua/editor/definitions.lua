-- Definitions for editors. The API is described once, and each format is generated from that.
-- tests/script/declarations_test.c fails if they and what scripts can reach differ.

local registered = require("editor.registered")

---A name, its type as Luau writes it (or a list of overloads), and a line of documentation.
---A method's first parameter is a bare `self`, and an operator is named as its metamethod.
---@class Member
---@field [1] string
---@field [2] string|string[]
---@field [3] string?
---@field afterName string? it takes a component's name and these parameters, and gives its class

---It has one of the first four keys.
---@class Declaration
---@field global string? a library; the members of "_G" are themselves globals
---@field type string? something that the engine makes
---@field record string? a plain table that a script writes
---@field component string? the type of a component's instances
---@field name string? the component's own
---@field literal string? that name in quotes, if it can be written without escapes
---@field doc string
---@field members Member[]
---@field inLuau boolean? Luau's checker has it built in
---@field inLua string? the names of further members, which both checkers have built in

local PARTS = {
    "standard_api",
    "value_api",
    "component_api",
    "world_api",
    "event_api",
    "input_api",
    "prefab_api",
    "net_api",
}

-- In the order of instar_definitions_format.
local GENERATORS = { "editor.luau", "editor.luau_documentation", "editor.lua_language_server" }

---@param member Member
---@param declarations Declaration[]
---@return string[]
local function signaturesOf(member, declarations)
    local signatures, general = {}, member[2]
    for _, known in ipairs(member.afterName and declarations or {}) do
        if known.literal then
            local parameters = "(name: " .. known.literal .. member.afterName .. ")"
            signatures[#signatures + 1] = parameters .. " -> Class<" .. known.component .. ">"
        end
    end
    for _, signature in ipairs(type(general) == "table" and general or { general }) do
        signatures[#signatures + 1] = signature
    end
    return signatures
end

---@param format integer
---@param tags integer[]
---@return string
return function(format, tags)
    local declarations = {}
    for _, part in ipairs(PARTS) do
        for _, declaration in ipairs(require("editor." .. part)) do
            declarations[#declarations + 1] = declaration
        end
    end
    registered.addTo(declarations, tags)
    local lines = require(GENERATORS[format + 1])(declarations, function(member)
        return signaturesOf(member, declarations)
    end)
    return table.concat(lines, "\n") .. "\n"
end
