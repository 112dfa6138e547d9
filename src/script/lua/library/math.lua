-- Luau's math library. Every function gives the same bits compiled and interpreted.

local fold = require("library.fold")
local host = require("native.host")
local numbers = require("native.numbers")
local types = require("library.types")

local abs, floor, huge, log = math.abs, math.floor, math.huge, math.log
local rawMax, rawMin = math.max, math.min
local checkInteger, checkNumber = types.checkInteger, types.checkNumber

local RADIANS_PER_DEGREE = math.pi / 180

-- The structs of numbers.c and host.c.
---@type any
local libm = ffi.cast([[const struct {
    double (*pow)(double, double);
    double (*fmod)(double, double);
    double (*round)(double);
    double (*noise)(double, double, double);
} *]], numbers.mathCalls)
---@type any
local generator = ffi.cast([[const struct {
    double (*fraction)(const void *desc);
    double (*below)(const void *desc, double count);
} *]], host.randomCalls)

local cPow, cFmod, cRound, cNoise = libm.pow, libm.fmod, libm.round, libm.noise
local randomFraction, randomBelow = generator.fraction, generator.below
local desc = ffi.cast("const void *", host.desc)

local library = {
    huge = huge,
    pi = math.pi,
    tau = 2 * math.pi,
    e = 2.718281828459045,
    phi = 1.618033988749895,
    sqrt2 = math.sqrt(2),
    nan = 0 / 0,
}

local UNCHANGED = "abs acos asin atan atan2 cos cosh exp floor frexp log10 sin sinh sqrt tan tanh"
for name in string.gmatch(UNCHANGED, "%w+") do
    library[name] = math[name]
end

---The compiler rewrites `^` for some exponents, which changes the last bit. It leaves a call alone.
---@param base number
---@param exponent number
---@return number
local function pow(base, exponent)
    if exponent == 2 then
        return base * base
    end
    return (cPow(base, exponent))
end

function library.pow(base, exponent)
    return pow(checkNumber(base, 1, "pow"), checkNumber(exponent, 2, "pow"))
end

-- The interpreter's own loses the sign of a zero.
local function ceil(x)
    return -floor(-x)
end

function library.ceil(x)
    return ceil(checkNumber(x, 1, "ceil"))
end

-- For a NaN, or zeros of both signs, the processor's answer depends on the order of the operands,
-- and the compiler may swap them. Here the first one wins.
local function larger(a, b)
    return abs(a - b) > 0 and rawMax(a, b) or a
end

local function smaller(a, b)
    return abs(a - b) > 0 and rawMin(a, b) or a
end

function library.max(...)
    return fold(larger, checkNumber, "max", ...)
end

function library.min(...)
    return fold(smaller, checkNumber, "min", ...)
end

function library.fmod(x, y)
    return (cFmod(checkNumber(x, 1, "fmod"), checkNumber(y, 2, "fmod")))
end

function library.round(x)
    return (cRound(checkNumber(x, 1, "round")))
end

function library.noise(x, y, z)
    x, y = checkNumber(x, 1, "noise"), y == nil and 0 or checkNumber(y, 2, "noise")
    return (cNoise(x, y, z == nil and 0 or checkNumber(z, 3, "noise")))
end

function library.ldexp(x, exponent)
    local FAR_OUT_OF_RANGE = 10000
    x, exponent = checkNumber(x, 1, "ldexp"), checkInteger(exponent, 2, "ldexp")
    return (math.ldexp(x, math.max(-FAR_OUT_OF_RANGE, math.min(exponent, FAR_OUT_OF_RANGE))))
end

function library.modf(x)
    x = checkNumber(x, 1, "modf")
    local whole = x < 0 and ceil(x) or floor(x)
    if whole == x then
        return whole, abs(x) == huge and 1 / x or x * 0 -- a zero with the sign of x
    end
    return whole, x - whole
end

function library.log(x, base)
    x = checkNumber(x, 1, "log")
    if base == nil then
        return (log(x))
    end
    base = checkNumber(base, 2, "log")
    if base == 2 then
        return (log(x, 2))
    elseif base == 10 then
        return (math.log10(x))
    end
    return log(x) / log(base)
end

function library.deg(x)
    return checkNumber(x, 1, "deg") / RADIANS_PER_DEGREE
end

function library.rad(x)
    return checkNumber(x, 1, "rad") * RADIANS_PER_DEGREE
end

function library.sign(x)
    x = checkNumber(x, 1, "sign")
    return x > 0 and 1 or x < 0 and -1 or 0
end

function library.clamp(x, low, high)
    x = checkNumber(x, 1, "clamp")
    low, high = checkNumber(low, 2, "clamp"), checkNumber(high, 3, "clamp")
    if low > high or low ~= low or high ~= high then
        types.badArgument(3, "clamp", "max must be greater than or equal to min")
    end
    return smaller(larger(x, low), high)
end

function library.lerp(a, b, t)
    a, b, t = checkNumber(a, 1, "lerp"), checkNumber(b, 2, "lerp"), checkNumber(t, 3, "lerp")
    return t == 1 and b or a + (b - a) * t
end

function library.map(x, inLow, inHigh, outLow, outHigh)
    x, inLow = checkNumber(x, 1, "map"), checkNumber(inLow, 2, "map")
    inHigh, outLow = checkNumber(inHigh, 3, "map"), checkNumber(outLow, 4, "map")
    return outLow + (x - inLow) * (checkNumber(outHigh, 5, "map") - outLow) / (inHigh - inLow)
end

function library.isnan(x)
    x = checkNumber(x, 1, "isnan")
    return x ~= x
end

function library.isinf(x)
    return abs(checkNumber(x, 1, "isinf")) == huge
end

function library.isfinite(x)
    return abs(checkNumber(x, 1, "isfinite")) < huge
end

function library.random(first, second)
    if first == nil and second == nil then
        return (randomFraction(desc))
    end
    local low, high, position = 1, checkInteger(first, 1, "random"), 1
    if second ~= nil then
        low, high, position = high, checkInteger(second, 2, "random"), 2
    end
    if low > high then
        types.badArgument(position, "random", "interval is empty")
    elseif high - low >= 2 ^ 53 then
        types.badArgument(position, "random", "interval is too large")
    end
    return low + randomBelow(desc, high - low + 1)
end

function library.randomseed(seed)
    host.seed(checkInteger(seed, 1, "randomseed"))
end

return { library = library, pow = pow, larger = larger, smaller = smaller }
