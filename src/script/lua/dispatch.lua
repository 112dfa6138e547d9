-- The loop that calls one callback for all of a class's instances. It is Lua, so that it compiles
-- together with the callback. Rows do not move while it runs, and new ones come after its end.

local behaviours = require("native.behaviours")
local bindings = require("bindings")
local budget = require("budget")
local proxies = require("proxies")
local sandbox = require("sandbox")
local storage = require("storage")
local tables = require("native.tables")

local constants = storage.constants

---It uses no upvalues, so that it can be copied.
---@param parts table
---@return fun(callback: function, seconds: number)
local function makeLoop(parts)
    local band, rshift, xpcall = bit.band, bit.rshift, xpcall
    local pool, pinned, which, proxyAt = parts.pool, parts.pinned, parts.which, parts.proxyAt
    local steps, limit, traceback, fail = parts.steps, parts.limit, parts.traceback, parts.fail
    local loanCount, endLoans = parts.loanCount, parts.endLoans
    local SLOT_BITS, SLOT_MASK = parts.slotBits, 2 ^ parts.slotBits - 1
    local RUNNING, STATE_MASK = parts.running, parts.running + parts.failed

    -- The FFI is slow to interpret. Apart, this is compiled even when the callback cannot be.
    local function runningAt(row)
        -- The previous instance's tables. The last one's go back when the loop returns to C.
        if loanCount[0] ~= 0 then
            endLoans()
        end
        local slotAndState = pool.links[row].slotAndState
        if band(rshift(slotAndState, SLOT_BITS), STATE_MASK) == RUNNING then
            local slot = band(slotAndState, SLOT_MASK)
            return proxyAt(pinned, slot, pool.slots[slot].stamp)
        end
        return nil
    end

    return function(callback, seconds)
        for row = 0, pool.rowCount - 1 do
            local instance = runningAt(row)
            if instance then
                steps.left = limit
                local succeeded, problem = xpcall(callback, traceback, instance, seconds)
                if not succeeded then
                    fail(instance, which, problem)
                end
            end
        end
    end
end

local LOOP_BYTECODE = string.dump(makeLoop)

---Traces belong to a piece of bytecode, so each class and callback gets a copy of the loop.
---@param binding Binding
---@param which integer
---@return function
local function newLoop(binding, which)
    return assert(load(LOOP_BYTECODE, "=instar:dispatch", "b"))({
        pool = bindings.poolOf(binding),
        pinned = binding.pinned,
        which = which,
        proxyAt = proxies.at,
        steps = budget.steps,
        limit = budget.limit,
        traceback = sandbox.traceback,
        fail = behaviours.fail,
        loanCount = ffi.cast("const int32_t *", tables.loanCount),
        endLoans = tables.endLoans,
        slotBits = constants.SLOT_BITS,
        running = constants.ROW_RUNNING,
        failed = constants.ROW_FAILED,
    })
end

local dispatch = {}

---@param binding Binding
---@param which integer
---@param callback function
---@param seconds number
function dispatch.runAll(binding, which, callback, seconds)
    local loop = binding.loops[which]
    if not loop then
        loop = newLoop(binding, which)
        binding.loops[which] = loop
    end
    loop(callback, seconds)
end

-- It runs once for each class, so a trace of it would only collect a branch for each.
jit.off(dispatch.runAll)

return dispatch
