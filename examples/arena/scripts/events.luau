--!strict
-- What the parts of the game tell each other. A class handles `arena.hit` by having `OnHit`.

return table.freeze({
    Hit = Event.define("arena.hit", { damage = Field.i32(1, { min = 0 }) }),
    EnemyKilled = Event.define("arena.enemy_killed", { points = Field.u32(0) }),
    ShipLost = Event.define("arena.ship_lost", {}),
})
