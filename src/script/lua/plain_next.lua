-- Replaces `next` and `pairs` for the internal modules, before any of them loads.
--
-- LuaJIT has a special instruction for a loop over the built-in `next`. In Debian 12's version,
-- compiled code can leave and re-enter such a loop for ever without advancing, for instance while
-- memory is short. A loop over any other function is safe, and still compiles.

local builtInNext = next

local function plainNext(t, key)
    return builtInNext(t, key)
end

rawset(_G, "next", plainNext)
rawset(_G, "pairs", function(t)
    return plainNext, t, nil
end)
