-- lua-language-server must flag exactly the lines that end in a diagnostic's name.

---@class GameWalker
local Walker = Component.define("game.walker", {
    speed = Field.f64(1.5, { min = 0, description = "Units a second." }),
    mood = Field.enum({ "calm", "angry" }, "calm"),
    slots = Field.i32({ 1, 2, 3 }),
    tint = Field.colorSequence(),
    goal = GameObject,
}, { requires = { Transform } })

local Health = Component.define("game.health", { current = 100 })

function Walker:FixedUpdate(dt)
    local transform = self.gameObject:get(Transform)
    transform.position = transform.position + vector.create(self.speed * dt, 0, 0)
    transform.rotation = transform.rotation * Quaternion.fromEuler(0, 0, math.tau * dt)
    self.slots[1] = math.clamp(self.slots[2], 0, 1) + self.tint:evaluate(0.5).r
    print(string.split("a,b")[1]:upper(), table.clone({ 1 }), (transform.rotation * vector.one).x)
    print(self.sped) -- undefined-field
    print(transform.positon) -- undefined-field
    print((transform.position * 2).w) -- undefined-field
    self.mood = "sad" -- assign-type-mismatch
    self.goal:destroy("now") -- redundant-parameter
end

function Health:Update()
    self.current = self.current - 1
    self:cancel(self:after(1, "Update"))
    playSound("hurt")
    playSound("hurt", "loud") -- param-type-mismatch
end

System.define({
    name = "heal",
    phase = "Update",
    run = function(dt)
        for object, walker, health in World.query(Walker, Health, World.without(Shape)) do
            health.current = health.current + walker.speed * dt
            print(object.nmae) -- undefined-field
            print(health.curent) -- undefined-field
        end
        local found = Component.find("game.health")
        local added = GameObject.spawn("one", Walker(2)):add(found.new({ current = 5 }))
        print(added.current, Time.tick)
        print(added.maximum) -- undefined-field
        print(Time.tock) -- undefined-field
        print(Color.fromHex(5)) -- param-type-mismatch
        print(os.time()) -- undefined-global
    end,
})
