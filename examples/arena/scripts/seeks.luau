--!strict
-- A relationship: its object heads for the target, along a curve, so that a wave comes as a swirl.

local Seeks = Component.define({
    name = "arena.seeks",
    relationship = { exclusive = true },
    fields = {
        { "pace", Field.f64(1, { min = 0, description = "What `speed` is multiplied by." }) },
        { "swerve", Field.f64(0, { min = -1, max = 1, description = "How far it leans aside." }) },
        { "speed", Field.f64(3, { min = 0, tuning = true, description = "Units a second." }) },
    },
    requires = { Transform },
})

function Seeks:FixedUpdate(dt: number)
    local transform = self.gameObject:get(Transform)
    local position = transform.position
    local ahead = self.target:get(Transform).position - position
    local heading = ahead + vector.create(-ahead.y, ahead.x, 0) * self.swerve
    local length = math.max(vector.magnitude(heading), 0.001)
    transform.position = position + heading * (self.speed * self.pace * dt / length)
end

return Seeks
