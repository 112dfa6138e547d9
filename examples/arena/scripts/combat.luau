--!strict
-- Settles every collision, once everything has moved.

local Bullet = require("./bullet")
local Enemy = require("./enemy")
local Pickup = require("./pickup")
local Score = require("./score")
local Ship = require("./ship")
local Waves = require("./waves")

local HIT_RANGE = 0.7
local RAM_RANGE = 1.2
local CELL_SIZE = 2
local CELLS_IN_ROW = 1024

type Shot = { bullet: any, x: number, y: number }
type Grid = { [number]: { Shot } }

local Combat = Component.define("arena.combat", {
    dropChance = Field.f64(0.015, {
        min = 0, max = 1, tuning = true,
        description = "Of a pickup, for each kill.",
    }),
    ship = GameObject,
}, { requires = { Score, Waves }, order = 1 })

local function cellOf(x: number, y: number): number
    return (y // CELL_SIZE) * CELLS_IN_ROW + x // CELL_SIZE
end

-- Lists each bullet in every cell that it reaches into, so that an enemy looks at one cell only.
-- The grid is made anew each tick: what a script keeps in a variable, no save or snapshot holds.
local function gridOfBullets(): Grid
    local grid: Grid = {}
    for _, bullet, transform in World.query(Bullet, Transform) do
        local position = transform.position
        local shot = { bullet = bullet, x = position.x, y = position.y }
        for row = (shot.y - HIT_RANGE) // CELL_SIZE, (shot.y + HIT_RANGE) // CELL_SIZE do
            for column = (shot.x - HIT_RANGE) // CELL_SIZE, (shot.x + HIT_RANGE) // CELL_SIZE do
                local cell = row * CELLS_IN_ROW + column
                grid[cell] = grid[cell] or {}
                table.insert(grid[cell], shot)
            end
        end
    end
    return grid
end

local function takeHits(enemy: any, position: vector, shots: { Shot })
    for _, shot in ipairs(shots) do
        local dx, dy = shot.x - position.x, shot.y - position.y
        local isTouching = dx * dx + dy * dy < HIT_RANGE * HIT_RANGE
        if isTouching and shot.bullet.hitsLeft > 0 and enemy.health > 0 then
            shot.bullet.hitsLeft -= 1
            enemy.health -= 1
        end
    end
end

function Combat:reward(enemy: any, position: vector)
    self.gameObject:get(Score):award(enemy:traits().points)
    if math.random() < self.dropChance then
        Pickup.drop(position)
    end
end

function Combat:gameOver()
    local score, waves = self.gameObject:get(Score), self.gameObject:get(Waves)
    print(`the ship is lost in wave {waves.wave}: {score.points} points, best {score.best}`)
    score.points = 0
    waves:restart()
    self.ship:get(Ship):relaunch()
end

function Combat:FixedUpdate()
    if not self.ship then
        return
    end
    local ship = self.ship:get(Ship)
    local shipPosition = self.ship:get(Transform).position
    local grid = gridOfBullets()
    for object, enemy, transform in World.query(Enemy, Transform) do
        local position = transform.position
        local shots = grid[cellOf(position.x, position.y)]
        if shots then
            takeHits(enemy, position, shots)
        end
        if enemy.health == 0 then
            self:reward(enemy, position)
            object:destroy()
        elseif vector.magnitude(position - shipPosition) < RAM_RANGE then
            ship.hull = math.max(ship.hull - enemy:traits().damage, 0)
            object:destroy()
        end
    end
    if ship.hull == 0 then
        self:gameOver()
    end
end

return Combat
