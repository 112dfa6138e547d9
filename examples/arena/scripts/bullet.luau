--!strict
-- Bullets fly straight until they burn out or have struck enough.

local Enemy = require("./enemy")
local Events = require("./events")

local SECONDS = 1.1

local Bullet = Component.define("arena.bullet", {
    velocity = Field.vec3(vector.zero, { description = "Units a second." }),
    hitsLeft = Field.i32(2, { min = 1, description = "Enemies that it can still strike." }),
}, {
    requires = { Shape("circle", vector.create(0.6, 0.6, 0), Color.new(1, 0.95, 0.5)) },
    order = 1, -- once the enemies have moved
})

function Bullet:Awake()
    self:after(SECONDS, "burnOut")
end

function Bullet:burnOut()
    self.gameObject:destroy()
end

function Bullet:FixedUpdate(dt: number)
    local object = self.gameObject
    object:get(Transform).position += self.velocity * dt
    for _, enemy in World.overlapping(object, Enemy) do
        Events.Hit:send(enemy, { damage = 1 })
        if self.hitsLeft == 1 then
            object:destroy()
            return
        end
        self.hitsLeft -= 1
    end
end

return Bullet
