-- What the translator adds to a script must not keep the JIT from compiling it, nor allocate.

local budget, sandbox = require("budget"), require("sandbox")

local BODIES = {
    "sum += if i > 0 then list[1] else nil",
    "sum += if not list.missing then false or i // 3 else 0",
    "sum += #list + i ^ 2 + i ^ 0.5",
    "state.inner.count += 1",
    "state.inner[key] *= 1",
    "list[1], state.inner.count = state.inner.count, list[1]",
    "if i < 0 then continue end sum += list[list[2]]",
    "sum += returnsCall(i)",
    "sum += (vector.create(i, 2, 3) // 2).x",
}

local TEMPLATE = [[
local list, state, key = { 1, 2, 3 }, { inner = { count = 0 } }, "count"
local function returnsCall(n) return math.max(n, 5) end
return function()
    local sum = 0
    for i = 1, 20000 do %s end
    return sum
end
]]

local FEW_KILOBYTES = 16

for _, body in ipairs(BODIES) do
    budget.steps.left = budget.limit
    jit.flush()
    local run = assert(sandbox.compile("hot.luau", TEMPLATE:format(body), sandbox.newGlobals()))()
    local compiledLoop = false
    local function watch(event, trace, func)
        if event == "stop" and func == run then
            compiledLoop = compiledLoop or require("jit.util").traceinfo(trace).linktype == "loop"
        end
    end
    jit.attach(watch, "trace")
    run()
    run()
    jit.attach(watch)
    assert(compiledLoop, "not compiled as a loop: " .. body)

    collectgarbage("stop")
    local before = collectgarbage("count")
    run()
    assert(collectgarbage("count") - before < FEW_KILOBYTES, "makes garbage: " .. body)
    collectgarbage("restart")
end
