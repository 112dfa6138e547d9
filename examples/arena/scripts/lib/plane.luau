--!strict
-- The arena is a disc in the x-y plane, around the origin.

local Plane = { RADIUS = 40 }

function Plane.fromAngle(angle: number): vector
    return vector.create(math.cos(angle), math.sin(angle), 0)
end

function Plane.angleOf(direction: vector): number
    return math.atan2(direction.y, direction.x)
end

-- The same direction, and no longer than `length`.
function Plane.limit(offset: vector, length: number): vector
    local magnitude = vector.magnitude(offset)
    return if magnitude > length then offset * (length / magnitude) else offset
end

return table.freeze(Plane)
