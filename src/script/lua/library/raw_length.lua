-- The length of a script's table, without metamethods. Use it in place of `#`.
--
-- Debian 12's LuaJIT may keep a length that it has compiled, although the table has since been
-- written through another variable. An append would then overwrite the last element. It does track
-- the elements themselves, so looking at the two around the border exposes a stale length, and
-- leaves the compiled code.

local rawget = rawget

---@param t table
---@return integer
return function(t)
    local length = #t
    if rawget(t, length + 1) == nil and (length == 0 or rawget(t, length) ~= nil) then
        return length
    end
    return #t
end
