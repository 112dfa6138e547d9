--!strict
-- Enemies seek their target, each along a curve of its own, so that a wave arrives as a swirl.

type Breed = {
    health: number, pace: number, damage: number, points: number,
    size: number, color: Color,
}

local BREEDS: { [string]: Breed } = {
    drone = {
        health = 1, pace = 1, damage = 1, points = 10,
        size = 0.8, color = Color.new(1, 0.35, 0.3, 1),
    },
    darter = {
        health = 1, pace = 1.6, damage = 1, points = 20,
        size = 0.6, color = Color.new(1, 0.6, 0.1, 1),
    },
    brute = {
        health = 5, pace = 0.7, damage = 5, points = 50,
        size = 1.4, color = Color.new(0.7, 0.3, 0.9, 1),
    },
}

local Enemy = Component.define("arena.enemy", {
    breed = Field.enum({ "drone", "darter", "brute" }, "drone"),
    target = GameObject,
    health = Field.i32(1, { min = 0 }),
    speed = Field.f64(3, {
        min = 0, tuning = true,
        description = "Units a second, before `pace`.",
    }),
    pace = Field.f64(1, {
        min = 0,
        description = "What its breed and its wave multiply `speed` by.",
    }),
    swerve = Field.f64(0, { min = -1, max = 1, description = "How far it leans to one side." }),
}, { requires = { Transform, Shape } })

function Enemy:traits(): Breed
    return BREEDS[self.breed]
end

function Enemy:become(breed: string)
    local traits = BREEDS[breed]
    self.breed = breed
    self.health = traits.health
    self.pace = traits.pace

    local shape = self.gameObject:get(Shape)
    shape.size = vector.create(traits.size, traits.size, 0)
    shape.color = traits.color
end

function Enemy:FixedUpdate(dt: number)
    local target = self.target
    if not target then
        return
    end
    local transform = self.gameObject:get(Transform)
    local position = transform.position
    local ahead = target:get(Transform).position - position
    local heading = ahead + vector.create(-ahead.y, ahead.x, 0) * self.swerve
    local length = math.max(vector.magnitude(heading), 0.001)
    transform.position = position + heading * (self.speed * self.pace * dt / length)
end

return Enemy
