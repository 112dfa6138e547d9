-- The step budget. Translated code counts `steps.left` down at each loop turn and call.
--
-- An overrun leaves the count below zero, so every later check fails too, until the engine starts
-- the next callback by storing `limit` again. Whatever catches errors for a script looks at the
-- count, and passes an overrun on.

local host = require("native.host")
local raise = require("native.errors").raise

local floor = math.floor

-- Copying or comparing this many bytes costs a step.
local BYTES_PER_STEP = 256

-- A named field: the compiler must assume that any store to an array changes another array.
local steps = { left = host.stepBudget }
local budget = { steps = steps, limit = host.stepBudget }

local OVERRUN = string.format(
    "the step budget of %.0f loop turns and calls ran out; look for an endless loop, "
        .. "spread the work over several ticks, or raise the step budget",
    budget.limit
)

function budget.overrun()
    raise(OVERRUN)
end

---Raises again an error that was caught with no steps left. An overrun keeps its first position.
---@param problem any
function budget.passOn(problem)
    if type(problem) == "string" and string.find(problem, OVERRUN, 1, true) then
        error(problem, 0)
    end
    raise(OVERRUN)
end

---Counts work that the library does for a script. Call it before the work.
---@param count number
local function charge(count)
    if count >= 1 then
        local left = steps.left - count
        steps.left = left
        if left < 0 then
            raise(OVERRUN)
        end
    end
end
budget.charge = charge

---@param count number
function budget.chargeBytes(count)
    charge(floor(count / BYTES_PER_STEP))
end

return budget
