--!strict
-- What a fallen enemy sometimes leaves behind. The ship flies over to collect it.

local SECONDS = 8
local COLORS = { repair = Color.new(0.3, 1, 0.4), overdrive = Color.new(1, 1, 1) }

local Pickup = Component.define("arena.pickup", {
    gift = Field.enum({ "repair", "overdrive" }, "repair", { description = "What it gives." }),
}, { requires = { Shape("box") } })

function Pickup.drop(position: vector)
    local gift = if math.random() < 0.6 then "repair" else "overdrive"
    GameObject.spawn("pickup", Transform(position), Pickup(gift))
end

function Pickup:Awake()
    self.gameObject:get(Shape).color = COLORS[self.gift]
    self:after(SECONDS, "fade")
end

function Pickup:fade()
    self.gameObject:destroy()
end

return Pickup
