-- What each object does in the scripted part of space_bench.c.

local RADIUS = 1.5

local Walker = Component.define("walker", { velocity = Field.vec3() }, { requires = { Transform } })

function Walker:FixedUpdate()
    local transform = self.gameObject:get(Transform)
    local position = transform.position + self.velocity
    transform.position = position
    assert(World.near(position, RADIUS, Walker)[1], "a walker finds at least itself")
end
