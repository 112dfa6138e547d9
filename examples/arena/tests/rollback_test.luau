--!strict
-- instar exec examples/arena/tests/rollback_test.luau --project examples/arena
-- A snapshot holds nothing of the VM, so this fails if a script keeps state in a variable.

local Score = require("../scripts/score")
local Ship = require("../scripts/ship")
local Waves = require("../scripts/waves")

GameObject.spawn("ship", Ship)
local game = GameObject.spawn("game", Score, Waves)

Host.step(360)
local snapshot = Host.snapshot()
local pointsBefore = game:get(Score).points
Host.step(120)
local checksum = Host.checksum()
assert(game:get(Score).points > pointsBefore, "nothing was shot, so this proves little")

Host.restore(snapshot)
Host.step(120)
assert(Host.checksum() == checksum, "the same two seconds played out differently")
print("after a rollback the fight plays out the same")
