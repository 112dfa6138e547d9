--!strict
-- Bullets fly straight until they burn out. What they hit is settled in combat.luau.

local Bullet = Component.define("arena.bullet", {
    velocity = Field.vec3(vector.zero),
    secondsLeft = 1.1,
    hitsLeft = Field.i32(2, { min = 0, description = "Enemies that it can still strike." }),
}, { requires = { Transform, Shape } })

function Bullet:Awake()
    local shape = self.gameObject:get(Shape)
    shape.size = vector.create(0.3, 0.3, 0)
    shape.color = Color.new(1, 0.95, 0.5, 1)
end

function Bullet:FixedUpdate(dt: number)
    self.secondsLeft -= dt
    if self.secondsLeft <= 0 or self.hitsLeft == 0 then
        self.gameObject:destroy()
    else
        self.gameObject:get(Transform).position += self.velocity * dt
    end
end

return Bullet
