--!strict
-- A player steers the ship and fires, and its guns follow the nearest enemy. Without a player it
-- flies itself: away from the swarm and toward pickups.

local Bullet = require("./bullet")
local Enemy = require("./enemy")
local Events = require("./events")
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
local UP = vector.create(0, 0, 1)

local Ship = Component.define("arena.ship", {
    -- Change one of these three while the game runs, and save. `tuning` hands a new default to
    -- the ship that is already flying.
    barrels = Field.i32(5, { min = 0, max = 200, tuning = true, description = "Bullets at once." }),
    fireRate = Field.f64(10, { min = 0, max = 60, tuning = true, description = "Shots a second." }),
    speed = Field.f64(9, {
        min = 0, tuning = true, replicated = true,
        description = "Units a second.",
    }),

    hull = Field.i32(FULL_HULL, {
        min = 0, max = FULL_HULL, replicated = true,
        description = "At zero, the game starts again.",
    }),
    charge = Field.f64(0, { description = "The guns fire when this reaches one." }),
    heading = Field.f64(0, { description = "Where the guns point, in radians." }),
    inOverdrive = Field.bool(false, { description = "It fires twice as fast." }),
}, {
    requires = { Shape("box", vector.create(1.6, 1.2, 0), Color.new(0.3, 0.8, 1)), Networked },
    order = -1,
})

local function offsetTo(object: GameObject, position: vector): vector
    return object:get(Transform).position - position
end

local function wayOutOfTheCrowd(position: vector): vector
    local away = vector.zero
    for _, enemy in World.near(position, FEAR_RANGE, Enemy) do
        local offset = offsetTo(enemy, position)
        away -= offset / (vector.dot(offset, offset) + 0.1)
    end
    return away
end

local function autopilot(position: vector): vector
    local pickup = World.nearest(position, math.huge, Pickup)
    local goal = if pickup then offsetTo(pickup, position) else -position
    return wayOutOfTheCrowd(position) * 4 + Plane.limit(goal, 0.7)
end

-- A saved scene holds no timers, so a ship that was saved in overdrive starts without it.
function Ship:Awake()
    self:endOverdrive()
end

function Ship:endOverdrive()
    self.inOverdrive = false
end

function Ship:collect(pickup: GameObject)
    if pickup:get(Pickup).gift == "repair" then
        self.hull = math.min(self.hull + REPAIR, FULL_HULL)
    else
        self.inOverdrive = true
        self:cancel("endOverdrive")
        self:after(OVERDRIVE_SECONDS, "endOverdrive")
    end
    playSound("pickup")
    pickup:destroy()
end

function Ship:steer(transform, pilot: number?, dt: number)
    local position = transform.position
    local wish = if pilot
        then vector.create(Input.axis("moveX", pilot), Input.axis("moveY", pilot), 0)
        else autopilot(position)
    local steering = Plane.limit(wish, 1)
    transform.position = Plane.limit(position + steering * (self.speed * dt), Plane.RADIUS * 0.7)
    if steering ~= vector.zero then
        transform.rotation = Quaternion.fromAxisAngle(UP, Plane.angleOf(steering))
    end
end

function Ship:fire(position: vector, aim: number)
    for barrel = 1, self.barrels do
        local angle = aim + FAN_ANGLE * ((barrel - 0.5) / self.barrels - 0.5)
        local velocity = Plane.fromAngle(angle) * BULLET_SPEED
        GameObject.spawn("bullet", Transform(position), Bullet(velocity))
    end
    playSound("shot", 0.2)
end

function Ship:aim(position: vector, pilot: number?, dt: number)
    local boost = if self.inOverdrive then 2 else 1
    self.charge = math.min(self.charge, 1) + self.fireRate * dt * boost
    local enemy = World.nearest(position, GUN_RANGE, Enemy)
    if enemy then
        self.heading = Plane.angleOf(offsetTo(enemy, position))
    end
    local isFiring = if pilot
        then Input.held("fire", pilot) or Input.pressed("fire", pilot)
        else enemy ~= nil
    if isFiring and self.charge >= 1 then
        self.charge -= 1
        self:fire(position, self.heading)
    end
end

function Ship:collide(position: vector)
    for _, pickup in World.near(position, GRAB_RANGE, Pickup) do
        self:collect(pickup)
    end
    for _, enemy in World.overlapping(self.gameObject, Enemy) do
        self.hull = math.max(self.hull - enemy:get(Enemy).damage, 0)
        enemy:destroy()
        playSound("crash")
    end
    if self.hull == 0 then
        Events.ShipLost:broadcast()
    end
end

-- A client predicts how its own ship moves. The fight is the server's.
function Ship:FixedUpdate(dt: number)
    local transform, pilot = self.gameObject:get(Transform), Net.owner(self.gameObject)
    self:steer(transform, pilot, dt)
    if Net.isServer then
        self:aim(transform.position, pilot, dt)
        self:collide(transform.position)
    end
end

function Ship:OnShipLost()
    self.hull = FULL_HULL
    self.gameObject:get(Transform).position = vector.zero
end

return Ship
