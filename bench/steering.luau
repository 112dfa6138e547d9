-- Seeks its goal, slows down near it, and turns back on arrival. steering_bench.c has the same in C.
local ARRIVED, SLOWING, TOP_SPEED, TOP_FORCE = 1, 5, 8, 6

local Steering = Component.define("steering", {
    velocity = Field.vec3(vector.zero),
    goal = Field.vec3(vector.zero),
    arrivals = Field.i32(0),
}, { requires = { Transform } })

function Steering:FixedUpdate(dt: number)
    local transform = self.gameObject:get(Transform)
    local offset = self.goal - transform.position
    local distance = vector.magnitude(offset)
    if distance < ARRIVED then
        self.goal = -self.goal
        self.arrivals += 1
        return
    end
    local speed = TOP_SPEED
    if distance < SLOWING then
        speed *= distance / SLOWING
    end
    local force = offset * (speed / distance) - self.velocity
    local strength = vector.magnitude(force)
    if strength > TOP_FORCE then
        force *= TOP_FORCE / strength
    end
    self.velocity += force * (4 * dt)
    transform.position += self.velocity * dt
end
