--!strict
-- What a fallen enemy sometimes leaves behind. The ship flies over to collect it.

local Pickup = Component.define("arena.pickup", {
    gift = Field.enum({ "repair", "overdrive" }, "repair"),
    secondsLeft = 8,
}, { requires = { Transform, Shape } })

function Pickup.drop(position: vector)
    local object = GameObject.spawn("pickup", Pickup)
    local isRepair = math.random() < 0.6
    object:get(Pickup).gift = if isRepair then "repair" else "overdrive"
    object:get(Transform).position = position

    local shape = object:get(Shape)
    shape.kind = "box"
    shape.color = if isRepair then Color.new(0.3, 1, 0.4, 1) else Color.new(1, 1, 1, 1)
end

function Pickup:FixedUpdate(dt: number)
    self.secondsLeft -= dt
    if self.secondsLeft <= 0 then
        self.gameObject:destroy()
    end
end

return Pickup
