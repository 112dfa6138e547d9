--!strict
-- Enemies come in three breeds. `Enemy("brute")` makes one with that breed's health.

local Events = require("./events")
local Pickup = require("./pickup")
local Sparks = require("./sparks")

type Breed = {
    health: number,
    pace: number,
    damage: number,
    points: number,
    size: number,
    color: Color,
}

local RED, ORANGE, PURPLE = Color.fromHex("#ff594d"), Color.fromHex("#f91"), Color.fromHex("#b4e")

local BREEDS: { [string]: Breed } = {
    drone = { health = 1, pace = 1, damage = 1, points = 10, size = 0.8, color = RED },
    darter = { health = 1, pace = 1.6, damage = 1, points = 20, size = 0.6, color = ORANGE },
    brute = { health = 5, pace = 0.7, damage = 5, points = 50, size = 1.4, color = PURPLE },
}

local Enemy = Component.define("arena.enemy", {
    breed = Field.enum({ "drone", "darter", "brute" }, "drone"),
    health = Field.i32(1, { min = 0 }),
    dropChance = Field.f64(0.015, {
        min = 0, max = 1, tuning = true,
        description = "Of leaving a pickup.",
    }),
}, {
    requires = { Shape },
    init = function(enemy)
        enemy.health = BREEDS[enemy.breed].health
    end,
})

function Enemy:traits(): Breed
    return BREEDS[self.breed]
end

function Enemy:Awake()
    local traits, shape = self:traits(), self.gameObject:get(Shape)
    shape.size = vector.create(traits.size, traits.size, 0)
    shape.color = traits.color
end

function Enemy:OnHit(hit)
    self.health = math.max(self.health - hit.damage, 0)
    if self.health > 0 then
        return
    end
    local traits, position = self:traits(), self.gameObject:get(Transform).position
    if math.random() < self.dropChance then
        Pickup.drop(position)
    end
    Sparks.burst(position, traits.color)
    playSound("pop", 0.4)
    Events.EnemyKilled:broadcast({ points = traits.points })
    self.gameObject:destroy()
end

return Enemy
