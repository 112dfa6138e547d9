--!strict
-- Sends the enemies in from the rim. Each wave is larger and faster, until one sinks a ship.

local Enemy = require("./enemy")
local Plane = require("./lib/plane")
local Seeks = require("./seeks")
local Ship = require("./ship")

local ARRIVALS_PER_TICK = 8
local SECONDS_BETWEEN_LOOKS = 0.5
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
    wave = Field.i32(0, { min = 0, description = "Waves begun so far." }),
    waiting = Field.i32(0, {
        min = 0,
        description = "Enemies of this wave that have yet to arrive.",
    }),
})

local function pickBreed(): string
    local roll = math.random()
    return if roll < 0.06 then "brute" elseif roll < 0.2 then "darter" else "drone"
end

function Waves:Start()
    if not Net.isServer then
        return
    end
    self:beginIfClear()
    self:every(SECONDS_BETWEEN_LOOKS, "beginIfClear")
end

function Waves:beginIfClear()
    if self.waiting == 0 and World.count(Enemy) <= STRAGGLERS then
        self.waiting = math.min(self.firstSize + self.growth * self.wave, MOST_ENEMIES)
        self.wave += 1
        print(`wave {self.wave}: {self.waiting} enemies`)
        playSound("alarm")
    end
end

function Waves:sendEnemy(ship: GameObject)
    local breed = pickBreed()
    local position = Plane.fromAngle(math.random() * 2 * math.pi) * Plane.RADIUS
    local enemy = Prefab.spawn(breed, Transform(position))
    local pace = enemy:get(Enemy).pace * (0.6 + 0.6 * math.random()) * (0.6 + 0.4 * self.wave)
    enemy:add(Seeks(ship, pace, math.random() * 2 - 1))
end

function Waves:FixedUpdate()
    local ships = World.near(vector.zero, Plane.RADIUS, Ship)
    for _ = 1, if #ships > 0 then math.min(self.waiting, ARRIVALS_PER_TICK) else 0 do
        self.waiting -= 1
        self:sendEnemy(ships[self.waiting % #ships + 1])
    end
end

function Waves:OnShipLost()
    for object in World.query(Enemy) do
        object:destroy()
    end
    self.wave = 0
    self.waiting = 0
end

return Waves
