-- From a script's text to its main function: translates it, and has LuaJIT load the result.

local operators = require("operators")
local translate = require("native.translator").translate

-- LuaJIT's limits, by a piece of its message. That message would quote the translated text.
local LIMITS = {
    {
        "more than 200 local variables",
        "this function has too many locals in scope at once: the limit is 200, of which each "
            .. "'for' takes 3; put some in a table or in a do block",
    },
    {
        "local variables",
        "this function and those around it declare too many locals: the limit is about 65,000; "
            .. "split it",
    },
    {
        "upvalues",
        "this function uses too many locals of the functions around it: the limit is 48, besides "
            .. "those at the top of the file; put some in a table",
    },
    {
        "syntax levels",
        "this is nested too deeply: the limit is 200 levels, of which a call or an operator takes "
            .. "up to 5; move a part into a function or a local",
    },
    {
        "too complex",
        "this needs too many values at once: the limit is 250, counting locals, arguments and "
            .. "unfinished calls; pass a table, or move a part into a function",
    },
    {
        "too long",
        "this loop, branch or function is too long: the limit is 32,767 instructions, about 3,000 "
            .. "lines; move a part into a function",
    },
    {
        "constants",
        "this function has too many different strings, numbers, tables or functions: the limit is "
            .. "65,536; move a part into another function",
    },
}

---Loads the text again without a name, so that nothing of the user's stands before the line.
---@param name string
---@param lua string
---@return string?
local function explainRefusal(name, lua)
    local _, problem = load(lua, "=", "t")
    local line, cause = string.match(problem or "", "^:(%d+): ([^']*)")
    for _, limit in ipairs(LIMITS) do
        if cause and string.find(cause, limit[1], 1, true) then
            return name .. ":" .. line .. ":1: " .. limit[2]
        end
    end
    return nil
end

local compiler = {}

---@param name string
---@param source string
---@param globals table
---@return function? main
---@return string? problem
function compiler.compile(name, source, globals)
    local lua, line, column, message = translate(source)
    if not lua then
        return nil, name .. ":" .. line .. ":" .. column .. ": " .. message
    end
    local chunk, problem = load(lua, "@" .. name, "t", globals)
    if not chunk then
        return nil, explainRefusal(name, lua) or problem
    end
    return chunk(operators)
end

return compiler
