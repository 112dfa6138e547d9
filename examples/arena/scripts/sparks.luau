--!strict
-- A burst of particles that clears itself away.

local SECONDS = 0.4

local Sparks = Component.define("arena.sparks", {}, { requires = { ParticleEmitter } })

function Sparks.burst(position: vector, color: Color)
    local emitter = ParticleEmitter.new({
        rate = 0,
        burstSize = 12,
        lifetime = SECONDS,
        speed = 6,
        spread = 360,
        flat = true,
        color = ColorSequence.new(Color.new(1, 1, 1), color),
        size = NumberSequence.new(0.4, 0.1),
        transparency = NumberSequence.new(0, 1),
    })
    GameObject.spawn("sparks", Transform(position), emitter, Sparks)
end

-- `bursts` is not replicated, so each side fires its own.
function Sparks:Awake()
    self.gameObject:get(ParticleEmitter).bursts = 1
    self:after(SECONDS, "vanish")
end

function Sparks:vanish()
    self.gameObject:destroy()
end

return Sparks
