-- For soaks of reloading. Each run of five zeroes is replaced by the number of the version, so no
-- two versions have the same fields, enum members, systems or texts.

local VERSION = 00000
local KINDS = { Field.f64, Field.i32, Field.f32, Field.u16 }

local Changing = Component.define("soak.changing", {
    total = 0,
    retyped = KINDS[VERSION % #KINDS + 1](1),
    count00000 = Field.i32(0),
    label00000 = Field.string("label 00000"),
    mood = Field.enum({ "calm", "mood00000" }, "calm"),
    bag = Field.table({ gold = 0, key00000 = true }),
    glow00000 = Field.value("NumberSequence", NumberSequence.new(1, 0)),
    friend = GameObject,
}, { requires = { Transform } })

local Poke = Event.define("soak.poke", { force00000 = Field.f64(0) })

function Changing:FixedUpdate(dt: number)
    self.total += 1
    self.count00000 += 1
    self.gameObject:get(Transform).position += vector.create(dt, 0, 0)
end

function Changing:OnReload()
    self.friend = self.gameObject
    self:after(0, "ring")
end

function Changing:ring()
    self.mood = "mood00000"
    self.label00000 = "rung 00000"
    self.bag.gold += 1
    Poke:send(self.gameObject, { force00000 = 1 })
end

function Changing:OnPoke(poke)
    self.retyped = poke.force00000
end

Event.observe(Changing, { changed = function() end })

System.define({
    name = "soak.system00000",
    run = function()
        for _, changing, transform in World.query(Changing, Transform) do
            transform.scale = vector.one * changing.retyped
        end
    end,
})
