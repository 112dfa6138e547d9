-- Color: red, green, blue and alpha, where 1 is full. Light may be brighter, so none is clamped.

local lerp = require("library.math").library.lerp
local types = require("library.types")
local valueType = require("library.value_type")

local checkNumber, istype = types.checkNumber, ffi.istype

---@type any
local Color = types.Color
local check = valueType.checker(Color, "Color")

local operators, methods = {}, {}

function operators.__eq(a, b)
    local comparable = istype(Color, a) and istype(Color, b)
    return comparable and a.r == b.r and a.g == b.g and a.b == b.b and a.a == b.a
end

function methods.lerp(a, b, t)
    check(a, 1, "lerp")
    check(b, 2, "lerp")
    return (Color(lerp(a.r, b.r, t), lerp(a.g, b.g, t), lerp(a.b, b.b, t), lerp(a.a, b.a, t)))
end

valueType.define(Color, {
    name = "Color",
    components = { "r", "g", "b", "a" },
    operators = operators,
    methods = methods,
})

local library = {}

function library.new(r, g, b, a)
    r, g, b = checkNumber(r, 1, "new"), checkNumber(g, 2, "new"), checkNumber(b, 3, "new")
    return (Color(r, g, b, a == nil and 1 or checkNumber(a, 4, "new")))
end

local DIGITS_PER_CHANNEL = { [3] = 1, [4] = 1, [6] = 2, [8] = 2 }

function library.fromHex(hex)
    types.check(hex, 1, "fromHex", "string")
    local digits = string.match(hex, "^%s*#?(%x+)%s*$")
    local width = digits and DIGITS_PER_CHANNEL[#digits]
    if not width then
        types.badArgument(1, "fromHex", 'expected "#RGB", "#RGBA", "#RRGGBB" or "#RRGGBBAA"')
    end
    local channels, full = { 1, 1, 1, 1 }, width == 1 and 0xF or 0xFF
    for index = 1, #digits / width do
        local last = index * width
        channels[index] = tonumber(string.sub(digits, last - width + 1, last), 16) / full
    end
    return (Color(unpack(channels)))
end

return valueType.withMethods(library, methods)
