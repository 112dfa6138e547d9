--!strict
-- What enemies have in common. Their breeds are the files in prefabs/.

local Events = require("./events")
local Pickup = require("./pickup")
local Sparks = require("./sparks")

local Enemy = Component.define("arena.enemy", {
    health = Field.i32(1, { min = 0, description = "Hits that it can take." }),
    pace = Field.f64(1, { min = 0, description = "How fast it sets out, beside a drone." }),
    damage = Field.i32(1, { min = 0, description = "To the ship that it reaches." }),
    points = Field.u32(10, { description = "For shooting it down." }),
    dropChance = Field.f64(0.015, {
        min = 0, max = 1, tuning = true,
        description = "Of leaving a pickup.",
    }),
}, { requires = { Shape } })

function Enemy:OnHit(hit)
    self.health = math.max(self.health - hit.damage, 0)
    if self.health > 0 then
        return
    end
    local position = self.gameObject:get(Transform).position
    if math.random() < self.dropChance then
        Pickup.drop(position)
    end
    Sparks.burst(position, self.gameObject:get(Shape).color)
    playSound("pop", 0.4)
    Events.EnemyKilled:broadcast({ points = self.points })
    self.gameObject:destroy()
end

return Enemy
