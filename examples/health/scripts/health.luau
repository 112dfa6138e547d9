--!strict
-- The same component in Luau. docs/components.md goes through this file.

local Health = Component.define({
    name = "game.health",
    fields = {
        { "current", Field.i32(100, { min = 0, description = "Left now." }) },
        { "maximum", Field.i32(100, { min = 1, description = "At most." }) },
        { "lastHit", Field.table(nil, { description = "Its damage and its cause." }) },
    },
    requires = { Transform },
    init = function(health)
        assert(health.current <= health.maximum, "current is above maximum")
    end,
})

function Health:hurt(damage: number, cause: string)
    self.current = math.max(self.current - damage, 0)
    self.lastHit = { damage = damage, cause = cause }
end

function Health:FixedUpdate()
    if self.current == 0 then
        self.gameObject:destroy()
    end
end

return Health
