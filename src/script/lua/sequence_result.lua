-- Takes what a function of native.sequences gave: charges for a result, and raises a refusal.

local charge = require("budget").charge
local raise = require("sandbox").raise

---@param place string
---@param result table?
---@param costOrProblem any
---@return table
return function(place, result, costOrProblem)
    if not result then
        raise(place .. ": " .. costOrProblem)
    end
    charge(costOrProblem)
    return result --[[@as table]]
end
