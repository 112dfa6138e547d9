-- Undo for the VM's half of a load. While a journal is open, every change to a class or to the
-- tables of scripts goes through `set`, so that a failed load leaves no trace.
--
-- What is removed is set to false and not to nil, so that undoing never has to allocate.

local journal = {}

---A chain and not a list: LuaJIT can lose the entries of a list that fails to grow.
---@class JournalEntry
---@field earlier JournalEntry? nil in the first, which records nothing
---@field target table?
---@field key any
---@field old any
---@field undo function? in place of the three above

---@type JournalEntry?
local latest

---@param target table
---@param key any
---@param value any
function journal.set(target, key, value)
    if latest then
        latest = { earlier = latest, target = target, key = key, old = target[key] }
    end
    target[key] = value
end

---@param undo function it should not allocate
function journal.onUndo(undo)
    if latest then
        latest = { earlier = latest, undo = undo }
    end
end

function journal.open()
    latest = {}
end

---Stops recording, and returns what `undo` takes.
---@return JournalEntry?
function journal.close()
    local recorded = latest
    latest = nil
    return recorded
end

---@param entry JournalEntry?
function journal.undo(entry)
    while entry do
        if entry.undo then
            entry.undo()
        elseif entry.target and not rawequal(entry.target[entry.key], entry.old) then
            entry.target[entry.key] = entry.old
        end
        entry = entry.earlier
    end
end

return journal
