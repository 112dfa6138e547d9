-- A documentation file for luau-lsp, which looks up what it shows on hovering by these keys.

local ENTRY = '  "@instar/%s": { "documentation": "%s" }'

---@param entries string[]
---@param key string
---@param doc string?
local function add(entries, key, doc)
    if doc then
        local escaped = string.gsub(doc, '["\\]', "\\%0")
        table.insert(entries, string.format(ENTRY, key, escaped))
    end
end

---@param declarations Declaration[]
---@return string[] lines
return function(declarations)
    local entries = {}
    for _, declaration in ipairs(declarations) do
        local prefix = "global/"
        if not declaration.inLuau and declaration.global ~= "_G" then
            local name = declaration.type or declaration.record or declaration.component
            local key = name and "globaltype/" .. name or "global/" .. declaration.global
            add(entries, key, declaration.doc)
            prefix = key .. "."
        end
        for _, member in ipairs(declaration.inLuau and {} or declaration.members) do
            add(entries, prefix .. member[1], member[3])
        end
    end
    return { "{", table.concat(entries, ",\n"), "}" }
end
