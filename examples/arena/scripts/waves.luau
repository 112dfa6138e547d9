--!strict
-- Sends the enemies in from the rim. Each wave is larger and faster, until one sinks the ship.

local Enemy = require("./enemy")
local Plane = require("./lib/plane")

local ARRIVALS_PER_TICK = 8
local STRAGGLERS = 20 -- the next wave does not wait for the last few
local MOST_ENEMIES = 20_000

local Waves = Component.define("arena.waves", {
    firstSize = Field.i32(1200, {
        min = 1, max = MOST_ENEMIES, tuning = true,
        description = "Enemies in wave one.",
    }),
    growth = Field.i32(100, {
        min = 0, max = MOST_ENEMIES, tuning = true,
        description = "More in each wave after.",
    }),
    ship = GameObject,
    wave = Field.i32(0, { min = 0 }),
    waiting = Field.i32(0, {
        min = 0,
        description = "Enemies of this wave that have yet to arrive.",
    }),
})

local function pickBreed(): string
    local roll = math.random()
    return if roll < 0.06 then "brute" elseif roll < 0.2 then "darter" else "drone"
end

function Waves:sendEnemy()
    local object = GameObject.spawn("enemy", Enemy)
    object:get(Transform).position = Plane.fromAngle(math.random() * 2 * math.pi) * Plane.RADIUS

    local enemy = object:get(Enemy)
    enemy:become(pickBreed())
    enemy.target = self.ship
    enemy.swerve = math.random() * 2 - 1
    enemy.pace *= (0.6 + 0.6 * math.random()) * (1 + 0.4 * (self.wave - 1))
end

function Waves:FixedUpdate()
    if self.waiting == 0 and World.count(Enemy) <= STRAGGLERS then
        self.waiting = math.min(self.firstSize + self.growth * self.wave, MOST_ENEMIES)
        self.wave += 1
        print(`wave {self.wave}: {self.waiting} enemies`)
    end
    for _ = 1, math.min(self.waiting, ARRIVALS_PER_TICK) do
        self.waiting -= 1
        self:sendEnemy()
    end
end

function Waves:restart()
    for object in World.query(Enemy) do
        object:destroy()
    end
    self.wave = 0
    self.waiting = 0
end

return Waves
