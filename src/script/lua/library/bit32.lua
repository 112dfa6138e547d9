-- Luau's bit32, on LuaJIT's bit operations. Those are signed, round fractions, and take a shift
-- modulo 32.

local fold = require("library.fold")
local raise = require("native.errors").raise
local types = require("library.types")

local band, bnot, bor, bxor, tobit = bit.band, bit.bnot, bit.bor, bit.bxor, bit.tobit
local lshift, rshift = bit.lshift, bit.rshift
local abs, floor, select = math.abs, math.floor, select
local checkInteger, checkNumber = types.checkInteger, types.checkNumber

local WIDTH, VALUES = 32, 2 ^ 32

-- bit.tobit is exact for whole numbers below this.
local TOBIT_RANGE = 2 ^ 51

local library = {}

local function checkBits(value, position, functionName)
    local number = checkNumber(value, position, functionName)
    if abs(number) < TOBIT_RANGE and number == floor(number) then
        return (tobit(number))
    elseif abs(number) < math.huge then
        return (tobit((number < 0 and math.ceil(number) or floor(number)) % VALUES))
    end
    return 0
end

local function unsigned(bits)
    return bits % VALUES
end

local function combine(operation, functionName, ofNone, ...)
    if select("#", ...) == 0 then
        return unsigned(ofNone)
    end
    return unsigned(fold(operation, checkBits, functionName, ...))
end

function library.band(...)
    return (combine(band, "band", -1, ...))
end

function library.bor(...)
    return (combine(bor, "bor", 0, ...))
end

function library.bxor(...)
    return (combine(bxor, "bxor", 0, ...))
end

function library.btest(...)
    return combine(band, "btest", -1, ...) ~= 0
end

function library.bnot(value)
    return unsigned(bnot(checkBits(value, 1, "bnot")))
end

function library.byteswap(value)
    return unsigned(bit.bswap(checkBits(value, 1, "byteswap")))
end

local function shiftLeft(bits, distance)
    if abs(distance) >= WIDTH then
        return 0
    end
    return unsigned(distance >= 0 and lshift(bits, distance) or rshift(bits, -distance))
end

function library.lshift(value, distance)
    return shiftLeft(checkBits(value, 1, "lshift"), checkInteger(distance, 2, "lshift"))
end

function library.rshift(value, distance)
    return shiftLeft(checkBits(value, 1, "rshift"), -checkInteger(distance, 2, "rshift"))
end

function library.arshift(value, distance)
    local bits = checkBits(value, 1, "arshift")
    distance = checkInteger(distance, 2, "arshift")
    if distance < 0 then
        return shiftLeft(bits, -distance)
    end
    return unsigned(bit.arshift(bits, math.min(distance, WIDTH - 1)))
end

function library.lrotate(value, distance)
    return unsigned(bit.rol(checkBits(value, 1, "lrotate"), checkBits(distance, 2, "lrotate")))
end

function library.rrotate(value, distance)
    return unsigned(bit.ror(checkBits(value, 1, "rrotate"), checkBits(distance, 2, "rrotate")))
end

---@return integer first the lowest bit
---@return integer mask as many ones as the field is wide
local function checkField(first, width, position, functionName)
    first = checkInteger(first, position, functionName)
    width = checkInteger(width, position + 1, functionName, 1)
    if first < 0 then
        types.badArgument(position, functionName, "field cannot be negative")
    elseif width < 1 then
        types.badArgument(position + 1, functionName, "width must be positive")
    elseif first + width > WIDTH then
        raise("trying to access non-existent bits")
    end
    return first, rshift(-1, WIDTH - width)
end

function library.extract(value, field, width)
    local bits = checkBits(value, 1, "extract")
    local first, mask = checkField(field, width, 2, "extract")
    return unsigned(band(rshift(bits, first), mask))
end

function library.replace(value, replacement, field, width)
    local bits, inserted = checkBits(value, 1, "replace"), checkBits(replacement, 2, "replace")
    local first, mask = checkField(field, width, 3, "replace")
    return unsigned(bor(band(bits, bnot(lshift(mask, first))), lshift(band(inserted, mask), first)))
end

local function countOnes(bits)
    bits = bits - band(rshift(bits, 1), 0x55555555)
    bits = band(bits, 0x33333333) + band(rshift(bits, 2), 0x33333333)
    bits = band(bits + rshift(bits, 4), 0x0F0F0F0F)
    bits = bits + rshift(bits, 8)
    return (band(bits + rshift(bits, 16), 0x3F))
end

function library.countlz(value)
    local bits = checkBits(value, 1, "countlz")
    bits = bor(bits, rshift(bits, 1))
    bits = bor(bits, rshift(bits, 2))
    bits = bor(bits, rshift(bits, 4))
    bits = bor(bits, rshift(bits, 8))
    return countOnes(bnot(bor(bits, rshift(bits, 16))))
end

function library.countrz(value)
    local bits = checkBits(value, 1, "countrz")
    return countOnes(band(bnot(bits), bits - 1))
end

return library
