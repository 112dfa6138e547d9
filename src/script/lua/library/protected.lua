-- Everything that catches errors for a script: pcall, xpcall and coroutines. Each mends the
-- error's position while the stack still stands, and none holds back a budget overrun.

local budget = require("budget")
local errors = require("native.errors")
local types = require("library.types")

local create, resume, status = coroutine.create, coroutine.resume, coroutine.status
local locate, steps, xpcall = errors.locate, budget.steps, xpcall

-- Each coroutine that resumes another takes room on the C stack.
local DEEPEST_NESTING = 200

local TOO_DEEP = "stack overflow (more than " .. DEEPEST_NESTING .. " nested coroutines)"
local OUT_OF_MEMORY = "not enough memory"

local function finish(succeeded, ...)
    if not succeeded then
        local problem = select(1, ...)
        if steps.left < 0 then
            budget.passOn(problem)
        elseif problem == OUT_OF_MEMORY then
            collectgarbage()
        end
    end
    return succeeded, ...
end

local function scriptPcall(action, ...)
    return finish(xpcall(action, locate, ...))
end

-- Making a closure is not compiled, so the one for each handler is kept.
local guardedHandlers = setmetatable({}, { __mode = "kv" })

local function guardHandler(handler)
    local function guarded(problem)
        problem = locate(problem)
        if steps.left < 0 then
            return problem
        end
        local succeeded, result = pcall(handler, problem)
        if succeeded then
            return result
        end
        return "error in error handling"
    end
    guardedHandlers[handler] = guarded
    return guarded
end

local function scriptXpcall(action, handler, ...)
    types.check(handler, 2, "xpcall", "function")
    return finish(xpcall(action, guardedHandlers[handler] or guardHandler(handler), ...))
end

local WEAK_KEYS = { __mode = "k" }
local closed = setmetatable({}, WEAK_KEYS)
local failures = setmetatable({}, WEAK_KEYS) -- each error is in a list of one, as it may be nil
local depths = setmetatable({}, WEAK_KEYS)

---@type fun(thread: thread)?
local watcher

---@param watch fun(thread: thread)? called before each resume
local function watchResumes(watch)
    watcher = watch
end

local library = {
    running = coroutine.running,
    isyieldable = rawget(coroutine, "isyieldable"), -- LuaJIT has it, though Lua 5.1 does not
    yield = coroutine.yield,
}

function library.create(body)
    types.check(body, 1, "create", "function")
    return (create(body))
end

function library.status(thread)
    types.check(thread, 1, "status", "thread")
    return closed[thread] and "dead" or status(thread)
end

local function finishResume(thread, succeeded, ...)
    if succeeded then
        return true, ...
    end
    local problem = locate((select(1, ...)), thread)
    failures[thread] = { problem }
    return finish(false, problem)
end

function library.resume(thread, ...)
    types.check(thread, 1, "resume", "thread")
    local state = library.status(thread)
    if state ~= "suspended" then
        state = state == "dead" and state or "non-suspended"
        return false, "cannot resume " .. state .. " coroutine"
    end
    local depth = (depths[coroutine.running()] or 0) + 1
    if depth > DEEPEST_NESTING then
        return false, TOO_DEEP
    end
    depths[thread] = depth
    if watcher then
        watcher(thread)
    end
    return finishResume(thread, resume(thread, ...))
end

local function finishWrapped(thread, succeeded, ...)
    if succeeded then
        return ...
    elseif failures[thread] then
        failures[thread] = nil
        error((select(1, ...)), 0)
    end
    errors.raise((select(1, ...)))
end

function library.wrap(body)
    types.check(body, 1, "wrap", "function")
    local thread = create(body)
    return function(...)
        return finishWrapped(thread, library.resume(thread, ...))
    end
end

function library.close(thread)
    types.check(thread, 1, "close", "thread")
    local state = library.status(thread)
    if state ~= "suspended" and state ~= "dead" then
        errors.raise("cannot close " .. state .. " coroutine")
    end
    local failure = failures[thread]
    closed[thread], failures[thread] = true, nil
    if failure then
        return false, failure[1]
    end
    return true
end

return {
    pcall = scriptPcall,
    xpcall = scriptXpcall,
    coroutine = library,
    watchResumes = watchResumes,
}
