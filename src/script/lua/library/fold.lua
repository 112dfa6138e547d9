-- For the functions that take any number of operands, such as math.max.

local select = select

---Combines one or more operands from the left. Up to three take no loop, so that a call compiles
---into the caller's trace.
---@generic T
---@param combine fun(a: T, b: T): T
---@param check fun(value: any, position: integer, functionName: string): T
---@param functionName string
---@return T
return function(combine, check, functionName, ...)
    local a, b, c = ...
    local count = select("#", ...)
    local result = check(a, 1, functionName)
    if count >= 2 then
        result = combine(result, check(b, 2, functionName))
    end
    if count >= 3 then
        result = combine(result, check(c, 3, functionName))
    end
    if count >= 4 then
        local operands = { ... }
        for position = 4, count do
            result = combine(result, check(operands[position], position, functionName))
        end
    end
    return result
end
