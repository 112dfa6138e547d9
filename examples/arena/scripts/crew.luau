--!strict
-- Gives each player a ship: one that is flying itself, or else a new one.

local Plane = require("./lib/plane")
local Ship = require("./ship")

local LAUNCH_DISTANCE = 4
local COLORS = { Color.fromHex("#fd5"), Color.fromHex("#f8c"), Color.fromHex("#5f9") }

local Crew = Component.define("arena.crew", {})

local function shipOf(player: number?): GameObject?
    for object in World.query(Ship) do
        if Net.owner(object) == player then
            return object
        end
    end
    return nil
end

local function launch(player: number): GameObject
    local ship = GameObject.spawn(`ship {player}`, Ship)
    ship:get(Transform).position = Plane.fromAngle(player) * LAUNCH_DISTANCE
    ship:get(Shape).color = COLORS[player % #COLORS + 1]
    return ship
end

function Crew:OnPlayerJoined(joined)
    local ship = shipOf(joined.player) or shipOf(nil) or launch(joined.player)
    ship:get(Networked).owner = joined.player
end

function Crew:OnPlayerLeft(left)
    local ship = shipOf(left.player)
    if ship then
        ship:get(Networked).owner = 0
    end
end

return Crew
