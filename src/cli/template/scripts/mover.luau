--!strict
-- While `instar run` plays this project, change the speed or add a field, and save.
-- The player carries on from where it is.

local Mover = Component.define("game.mover", {
    -- `tuning` hands a new default to every mover that still has the old one.
    speed = Field.f64(1.5, { tuning = true, description = "Units a second, along x." }),
    sinceReport = Field.f64(0, { description = "Seconds since it last printed its place." }),
}, { requires = { Transform } })

function Mover:FixedUpdate(dt: number)
    local transform = self.gameObject:get(Transform)
    transform.position += vector.create(self.speed * dt, 0, 0)

    self.sinceReport += dt
    if self.sinceReport >= 1 then
        self.sinceReport -= 1
        print(`{self.gameObject.name} is at x = {math.round(transform.position.x * 10) / 10}`)
    end
end

return Mover
