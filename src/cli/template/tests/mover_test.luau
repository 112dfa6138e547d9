--!strict
-- In the project's folder: instar exec tests/mover_test.luau --project .

local Mover = require("../scripts/mover")

local object = GameObject.spawn("runner", Mover)
object:get(Mover).speed = 3
Host.step(30)

local x = object:get(Transform).position.x
local expected = 3 * 30 * Time.fixedDeltaTime
assert(math.abs(x - expected) < 0.001, `the runner is at {x}, not at {expected}`)
print("a mover covers its speed each second")
