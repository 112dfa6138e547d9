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
    points = Field.u32(0),
    best = Field.u32(0),
})

function Score:Start()
    print("Try it: in examples/arena/scripts/ship.luau, change `barrels` from 5 to 50 and save.")
    self:after(self.reportEvery, "report")
end

function Score:report()
    local ship = World.singleton(Ship)
    print(string.format("score %6d   hull %3d   barrels %3d   bullets %4d   enemies %4d",
        self.points, ship.hull, ship.barrels, World.count(Bullet), World.count(Enemy)))
    self:after(self.reportEvery, "report")
end

function Score:OnEnemyKilled(kill)
    self.points += kill.points
    self.best = math.max(self.best, self.points)
end

function Score:OnShipLost()
    print(`the ship is lost with {self.points} points; the best is {self.best}`)
    self.points = 0
end

return Score
