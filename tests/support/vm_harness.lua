-- Runs one script for vm_fixture.c, as the engine would, with a few more globals to test with.

local name, source = ...
local budget, sandbox = require("budget"), require("sandbox")
local standard = sandbox.newGlobals()

local extra = {}

-- test(title, body): runs the body with a full budget, and names it if it fails.
function extra.test(title, body)
    budget.steps.left = budget.limit
    local succeeded, problem = xpcall(body, sandbox.traceback)
    if not succeeded then
        error(title .. ": " .. problem, 0)
    end
end

-- equal(actual, expected)
function extra.equal(actual, expected)
    if actual ~= expected then
        sandbox.raise(standard.string.format("expected %*, got %*", expected, actual))
    end
end

-- fails(part, action, ...): the call must raise an error with this text in it. Returns that.
function extra.fails(part, action, ...)
    local succeeded, problem = standard.pcall(action, ...)
    if succeeded or not string.find(problem, part, 1, true) then
        local outcome = succeeded and "none" or problem
        sandbox.raise('expected an error with "' .. part .. '", got ' .. outcome)
    end
    return problem
end

budget.steps.left = budget.limit
local main, problem = sandbox.compile(name, source, sandbox.newGlobals(extra))
if not main then
    error(problem, 0)
end
local succeeded, failure = xpcall(main, sandbox.traceback)
if not succeeded then
    sandbox.recover(failure)
    error(failure, 0)
end
