-- Steers clear of faults in LuaJIT's compiler that were mended between 2022 and 2024. Debian 12's
-- version has them. tests/script/determinism/compiler_faults.luau shows each one.

-- Since 2023 the last part of the version is the time of the commit.
local START_OF_2025 = 1735689600
local commitTime = tonumber(string.match(jit.version, "^LuaJIT 2%.1%.(%d+)$")) or 0
local arePresent = jit.status() and commitTime < START_OF_2025

local faults = {}

if arePresent then
    -- "abc" drops a bounds check from a loop although the array differs from turn to turn.
    -- "fuse" delays a load until after table.clear or a rehash.
    require("jit.opt").start("-abc", "-fuse")
end

-- One table under two names, which the compiler does not know to be the same.
---@type { passing: any }
local entrance = { passing = false }
local exit = entrance

---Returns a new table so that compiled code cannot tell which constructor made it. If it can, and
---a later turn of a loop reads the table, it assumes the types and keys of the one it saw first.
---@param t table
---@return table
function faults.hideOrigin(t)
    if arePresent then
        entrance.passing = t
        t = exit.passing
        exit.passing = false
    end
    return t
end

return faults
