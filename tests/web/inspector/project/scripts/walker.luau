local Walker = Component.define("test.walker", {
    speed = Field.f64(2, { description = "Units a second." }),
    ticks = Field.i32(0),
})

function Walker:FixedUpdate(dt: number)
    self.ticks += 1
    self.gameObject:get(Transform).position += vector.create(Input.axis("move"), 0.1, 0) * self.speed * dt
end
