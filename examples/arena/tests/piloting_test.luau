--!strict
-- Run it with: instar exec examples/arena/tests/piloting_test.luau --project examples/arena

local Bullet = require("../scripts/bullet")
local Ship = require("../scripts/ship")

local place = GameObject.spawn("ship", Ship):get(Transform)

Host.input({ moveX = 1 })
Host.step(60)
assert(math.abs(place.position.x - 9) < 0.01 and place.position.y == 0)
assert(World.count(Bullet) == 0, "it holds its fire")

Host.input({ moveX = 0, fire = true })
Host.input({ fire = false })
Host.step()
assert(World.count(Bullet) > 0, "a tap fires")

Host.input(nil)
Host.step(60)
assert(place.position.x < 8, "alone, it makes for the middle")
print("the ship obeys")
