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
    ship = GameObject,
    points = Field.u32(0),
    best = Field.u32(0),
    sinceReport = 0,
}, { order = 2 })

function Score:Start()
    print("Try it: in examples/arena/scripts/ship.luau, change `barrels` from 5 to 50 and save.")
end

function Score:award(points: number)
    self.points += points
    self.best = math.max(self.best, self.points)
end

function Score:FixedUpdate(dt: number)
    self.sinceReport += dt
    if self.sinceReport >= self.reportEvery and self.ship then
        self.sinceReport = 0
        local ship = self.ship:get(Ship)
        print(string.format("score %6d   hull %3d   barrels %3d   bullets %4d   enemies %4d",
            self.points, ship.hull, ship.barrels, World.count(Bullet), World.count(Enemy)))
    end
end

return Score
