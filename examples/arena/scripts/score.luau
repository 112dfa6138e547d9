--!strict
-- Keeps the score, and tells the terminal how the game is going.

local Bullet = require("./bullet")
local Enemy = require("./enemy")
local Ship = require("./ship")

local Score = Component.define("arena.score", {
    reportEvery = Field.f64(2, {
        min = 0.1, tuning = true,
        description = "Seconds between reports.",
    }),
    points = Field.u32(0, { replicated = true, description = "Since a ship was last lost." }),
    best = Field.u32(0, { replicated = true, description = "The most points so far." }),
})

function Score:Start()
    if not Net.isServer then
        return
    end
    print("Try it: in examples/arena/scripts/ship.luau, change `barrels` from 5 to 50 and save.")
    self:after(self.reportEvery, "report")
end

function Score:report()
    for _, ship in World.query(Ship) do
        print(string.format("score %6d   hull %3d   barrels %3d   bullets %4d   enemies %4d",
            self.points, ship.hull, ship.barrels, World.count(Bullet), World.count(Enemy)))
    end
    self:after(self.reportEvery, "report")
end

function Score:OnEnemyKilled(kill)
    self.points += kill.points
    self.best = math.max(self.best, self.points)
end

function Score:OnShipLost()
    print(`a ship is lost with {self.points} points; the best is {self.best}`)
    self.points = 0
end

return Score
