-- Prints a digest of each function's results. The test compares them with the JIT on and off.

local SPECIAL = { 0, -1 / math.huge, 1, -1, 2, 0.5, -0.5, 3, 10, 2 ^ 31, -2 ^ 31, 2 ^ 53, 5e-324, 1e308, math.huge, -math.huge, 0 / 0 }

local function sample(round)
    if round % 8 == 0 then
        return SPECIAL[math.random(#SPECIAL)]
    end
    return (math.random() - 0.3) * (if round % 3 == 0 then 100 else 2)
end

local bytes = buffer.create(8)

local function mix(digest, value)
    if type(value) == "vector" then
        return mix(mix(mix(digest, value.x), value.y), value.z)
    end
    buffer.writef64(bytes, 0, if value == true then 1 else value or 0)
    return (digest * 31 + buffer.readu32(bytes, 0) + buffer.readu32(bytes, 4) * 7) % 4294967291
end

local function measure(name, action)
    test(name, function()
        local digest = 0
        for round = 1, 2500 do
            local succeeded, first, second = pcall(action, sample(round), sample(round), sample(round), 1, 2)
            digest = if succeeded then mix(mix(digest, first), second) else digest + 1
        end
        print(name, digest)
    end)
end

for _, library in { math, bit32 } do
    for name, action in library do
        if type(action) == "function" and name ~= "randomseed" then
            measure(name, action)
        end
    end
end

local v = vector.create

-- The compiler treats constant operands specially.
for name, action in {
    square = function(x) return x ^ 2, math.pow(x, 2) end,
    root = function(x) return x ^ 0.5, x ^ -1 end,
    cube = function(x) return x ^ 3, x ^ 17 end,
    powerOfTwo = function(x, y) return 2 ^ x, x ^ math.floor(y) end,
    divide = function(x) return x / 3, x / 4 end,
    remainder = function(x, y) return x % y, x % 1 end,
    floorDivide = function(x, y) return x // y, x // 2 end,
    zeros = function(x) return x * 0, 0 - x + 0 end,
    logarithms = function(x) return math.log(x), math.log(x, 2) + math.log(x, 3) end,
    bounds = function(x) return math.max(0, x), math.min(x, 0) end,
    clamped = function(x) return math.clamp(x, 0, 1), math.ldexp(x, 3) end,
    chained = function(x, y) return math.min(1, math.max(0, x)), math.max(math.min(x, 0), y, 0) end,
    rounded = function(x, y, z) return vector.ceil(v(x, y, z)), vector.max(v(x, y, z), vector.zero) end,
    fused = function(x, y, z) return x * y + z end,
    vectors = function(x, y, z) return (v(x, y, z) * x + v(z, x, y)) / y, vector.normalize(v(x, y, z)) end,
    products = function(x, y, z) return vector.cross(v(x, y, z), v(z, x, y)), vector.dot(v(x, y, z), v(z, x, y)) end,
    rotations = function(x, y, z) return Quaternion.fromEuler(x, y, z):slerp(Quaternion.identity, 0.3) * v(z, x, y) end,
} do
    measure(name, action)
end
