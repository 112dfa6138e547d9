--!strict
-- Run it with: instar exec examples/arena/tests/piloting_test.luau --project examples/arena

local Bullet = require("../scripts/bullet")
local Crew = require("../scripts/crew")
local Ship = require("../scripts/ship")

local place = GameObject.spawn("ship", Ship):get(Transform)
GameObject.spawn("game", Crew)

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

Host.input({ moveY = 1 }, 1)
Host.input({ moveY = -1 }, 2)
Host.step(60)
assert(place.position.y > 8 and GameObject.find("ship 2"):get(Transform).position.y < -4)
print("the ship obeys")
