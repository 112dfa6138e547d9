--!strict
-- The ship flies itself: away from the swarm, toward pickups, and firing at the nearest enemy.

local Bullet = require("./bullet")
local Enemy = require("./enemy")
local Pickup = require("./pickup")
local Plane = require("./lib/plane")

local FULL_HULL = 100
local REPAIR = 15
local OVERDRIVE_SECONDS = 3
local BULLET_SPEED = 28
local GUN_RANGE = 30
local FAN_ANGLE = 0.7
local FEAR_RANGE = 9
local GRAB_RANGE = 2

local Ship = Component.define("arena.ship", {
    -- Change one of these three while the game runs, and save. `tuning` hands a new default to
    -- the ship that is already flying.
    barrels = Field.i32(5, {
        min = 0, max = 200, tuning = true,
        description = "Bullets in a volley.",
    }),
    fireRate = Field.f64(10, {
        min = 0, max = 60, tuning = true,
        description = "Volleys a second.",
    }),
    speed = Field.f64(9, { min = 0, tuning = true, description = "Units a second." }),

    hull = Field.i32(FULL_HULL, { min = 0, max = FULL_HULL }),
    charge = Field.f64(0, { description = "The guns fire when this reaches one." }),
    overdrive = Field.f64(0, { min = 0, description = "Seconds left of firing twice as fast." }),
}, { requires = { Transform, Shape }, order = -1 })

-- The way out of the crowd, and the offset of the nearest enemy within range, if there is one.
local function scanEnemies(position: vector): (vector, vector?)
    local awayX, awayY = 0, 0
    local nearestX, nearestY, nearestSquared = 0, 0, math.huge
    for _, _, transform in World.query(Enemy, Transform) do
        local offset = transform.position - position
        local squared = vector.dot(offset, offset)
        if squared < FEAR_RANGE * FEAR_RANGE then
            awayX -= offset.x / (squared + 0.1)
            awayY -= offset.y / (squared + 0.1)
        end
        if squared < nearestSquared then
            nearestX, nearestY, nearestSquared = offset.x, offset.y, squared
        end
    end
    local away, nearest = vector.create(awayX, awayY, 0), vector.create(nearestX, nearestY, 0)
    return away, if nearestSquared < GUN_RANGE * GUN_RANGE then nearest else nil
end

-- Collects the pickups in reach, and returns the offset of the nearest other one, or of the centre.
function Ship:forage(position: vector): vector
    local goal, goalDistance = -position, math.huge
    for object, pickup, transform in World.query(Pickup, Transform) do
        local offset = transform.position - position
        local distance = vector.magnitude(offset)
        if distance < GRAB_RANGE then
            if pickup.gift == "repair" then
                self.hull = math.min(self.hull + REPAIR, FULL_HULL)
            else
                self.overdrive = OVERDRIVE_SECONDS
            end
            object:destroy()
        elseif distance < goalDistance then
            goal, goalDistance = offset, distance
        end
    end
    return goal
end

function Ship:fire(position: vector, aim: number)
    for barrel = 1, self.barrels do
        local angle = aim + FAN_ANGLE * ((barrel - 0.5) / self.barrels - 0.5)
        local bullet = GameObject.spawn("bullet", Bullet)
        bullet:get(Transform).position = position
        bullet:get(Bullet).velocity = Plane.fromAngle(angle) * BULLET_SPEED
    end
end

function Ship:FixedUpdate(dt: number)
    local transform = self.gameObject:get(Transform)
    local position = transform.position
    local away, nearest = scanEnemies(position)
    local steering = Plane.limit(away * 4 + Plane.limit(self:forage(position), 0.7), 1)
    transform.position = Plane.limit(position + steering * (self.speed * dt), Plane.RADIUS * 0.7)

    local boost = if self.overdrive > 0 then 2 else 1
    self.overdrive = math.max(self.overdrive - dt, 0)
    self.charge = math.min(self.charge, 1) + self.fireRate * boost * dt
    if nearest then
        local aim = Plane.angleOf(nearest)
        transform.rotation = Quaternion.fromAxisAngle(vector.create(0, 0, 1), aim)
        if self.charge >= 1 then
            self.charge -= 1
            self:fire(position, aim)
        end
    end
end

function Ship:relaunch()
    self.hull = FULL_HULL
    self.gameObject:get(Transform).position = vector.zero
end

return Ship
