-- Undo for the VM's half of a load. While a journal is open, every change to a class or to the
-- tables of scripts goes through `set`, so that a failed load leaves no trace.
--
-- What is removed is set to false and not to nil, so that undoing never has to allocate.

local journal = {}

---Triples of table, key and old value, or of a function and two gaps.
---@type table?
local entries

---@param target table
---@param key any
---@param value any
function journal.set(target, key, value)
    if entries then
        local count = entries.count
        entries[count + 1], entries[count + 2], entries[count + 3] = target, key, target[key]
        entries.count = count + 3
    end
    target[key] = value
end

---@param undo function it should not allocate
function journal.onUndo(undo)
    if entries then
        entries[entries.count + 1], entries.count = undo, entries.count + 3
    end
end

function journal.open()
    entries = { count = 0 }
end

---Stops recording, and returns what `undo` takes.
---@return table?
function journal.close()
    local recorded = entries
    entries = nil
    return recorded
end

---@param recorded table?
function journal.undo(recorded)
    if recorded then
        for last = recorded.count, 1, -3 do
            local target = recorded[last - 2]
            if type(target) == "function" then
                target()
            else
                target[recorded[last - 1]] = recorded[last]
            end
        end
    end
end

return journal
