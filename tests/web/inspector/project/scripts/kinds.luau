Component.define("test.kinds", {
    hp = Field.i32(50, { min = 0, max = 100, description = "Hit points." }),
    big = Field.u64(0),
    alive = true,
    mood = Field.enum({ "calm", "angry" }, "calm"),
    label = Field.string("bot"),
    serial = Field.i32(7, { readonly = true }),
    tint = Field.color(Color.new(1, 0.5, 0)),
    friend = Field.object(),
    prey = Field.component("test.walker"),
    weights = Field.f64(0, { count = 3 }),
    bag = Field.table({ gold = 12, items = { "rope", "lamp" } }),
})

Component.define("test.follows", { distance = 1 }, { relationship = true })
