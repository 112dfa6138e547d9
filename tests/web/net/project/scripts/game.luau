-- Each player gets a cart from a prefab, and any of them can take everyone to the cave.

local Tows = Component.define("tows", { slack = Field.f32(1, { replicated = true }) }, { relationship = true })

local Cart = Component.define("cart", {
    cargo = Field.table({}, { replicated = true }),
    goal = Field.object({ replicated = true }),
    paint = Field.colorSequence(nil, { replicated = true }),
    load = Field.i32(0, { replicated = true }),
}, { requires = { Transform, Networked } })

function Cart:FixedUpdate()
    local driver = Net.owner(self.gameObject)
    if driver and Input.axis("thrust", driver) > 0 then
        self.gameObject:get(Transform).position = vector.create(5, 0, 0)
    end
    if driver and Input.pressed("leave", driver) then
        Scene.switch("cave")
    end
end

local Depot = Component.define("depot", {})

function Depot:OnPlayerJoined(event)
    local cart = Prefab.spawn("cart", Networked(event.player))
    cart.name = `cart {event.player}`
    cart:add(Tows(GameObject.find("rock")))
    cart:get(Cart).goal = GameObject.find("rock")
    cart:get(Cart).cargo = { self.gameObject, note = "fragile" }
end
