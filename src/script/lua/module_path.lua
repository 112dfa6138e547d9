-- Which scripts a `require` may mean. Script names are paths with forward slashes.

local raise = require("sandbox").raise

local format = string.format

local ENDINGS = { ".luau", ".lua", "/init.luau", "/init.lua", "" }

-- Where a path that is not relative is looked for, after the requiring script's own folder.
local ROOTS = { "scripts/", "" }

---@param path string
---@return string? normal nil if it climbs above its start
local function normalise(path)
    local parts = {}
    for part in string.gmatch(path, "[^/]+") do
        if part == ".." and not table.remove(parts) then
            return nil
        elseif part ~= ".." and part ~= "." then
            parts[#parts + 1] = part
        end
    end
    return (string.sub(path, 1, 1) == "/" and "/" or "") .. table.concat(parts, "/")
end

---@param from string
---@param path string
---@return string[]
local function places(from, path)
    local folder = string.match(from, "^(.*/)") or ""
    if string.find(path, "^@self/") then
        return { folder .. string.sub(path, #"@self/" + 1) }
    elseif string.find(path, "^%.%.?/") then
        return { folder .. path }
    end
    local slashed = (string.find(path, "/") or string.find(path, "%.luau?$")) and path
        or string.gsub(path, "%.", "/")
    return { folder .. slashed, ROOTS[1] .. slashed, ROOTS[2] .. slashed }
end

local modulePath = {}

---@param from string the requiring script's name
---@param path string
---@return string[] names in the order to try them
function modulePath.candidates(from, path)
    if
        path == ""
        or string.find(path, "^/")
        or string.find(path, "[%z\\]")
        or string.find(path, "^%a:")
    then
        raise(
            format('cannot require "%s": write a path within the project, such as "./enemy"', path)
        )
    end
    local names = {}
    for _, place in ipairs(places(from, path)) do
        local normal = normalise(place)
        for _, ending in ipairs(normal and ENDINGS or {}) do
            names[#names + 1] = normal .. ending
        end
    end
    if #names == 0 then
        raise(format('cannot require "%s": it leads out of the project', path))
    end
    return names
end

return modulePath
