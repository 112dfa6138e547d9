-- The C types that the long form of `Component.define` takes, as kinds.

local options = require("options")
local raise = require("sandbox").raise

local format = string.format

-- The sizes are those of 64-bit Linux on every system, so that a script means one thing.
local KINDS = {
    ["bool"] = "bool", ["_Bool"] = "bool",
    ["int8_t"] = "i8", ["int16_t"] = "i16", ["int32_t"] = "i32", ["int64_t"] = "i64",
    ["uint8_t"] = "u8", ["uint16_t"] = "u16", ["uint32_t"] = "u32", ["uint64_t"] = "u64",
    ["signed char"] = "i8", ["short"] = "i16", ["int"] = "i32", ["long long"] = "i64",
    ["unsigned char"] = "u8", ["unsigned short"] = "u16", ["unsigned"] = "u32",
    ["unsigned int"] = "u32", ["unsigned long long"] = "u64", ["size_t"] = "u64",
    ["float"] = "f32", ["double"] = "f64",
    ["instar_vec2"] = "vec2", ["instar_vec3"] = "vec3", ["instar_vec4"] = "vec4",
    ["instar_quat"] = "quat", ["instar_color"] = "color", ["instar_string"] = "string",
    ["instar_uuid"] = "uuid", ["instar_object"] = "object", ["instar_component"] = "component",
}

local MOST_ELEMENTS, LONGEST_DECLARATION = 2 ^ 20, 200

local cTypes = {}

---@param declaration string such as "double[4]"
---@param place string
---@return FieldSpec
function cTypes.parse(declaration, place)
    local spaced = string.gsub(string.sub(declaration, 1, LONGEST_DECLARATION), "%s+", " ")
    local tidy = string.match(spaced, "^ ?(.-) ?$")
    local base, length = string.match(tidy, "^(.-) ?%[ ?(%d+) ?%]$")
    base = base or tidy
    local count = tonumber(length)
    if string.find(tidy, "*", 1, true) then
        raise(format('%s: "%s" is a pointer, which cannot be saved or rolled back; use '
            .. "Field.string for text, GameObject for a reference, or a fixed array",
            place, declaration))
    elseif base == "char" or base == "long" or base == "unsigned long" then
        raise(format('%s: "%s" differs between systems; use a type such as "int8_t" or "int64_t", '
            .. "or Field.string for text", place, declaration))
    elseif not KINDS[base] then
        local hint = options.didYouMean(base, options.sortedKeys(KINDS))
        hint = hint ~= "" and hint or '; write one such as "int32_t" or "double[4]", or a Field.*'
        raise(format('%s: "%s" is no C type that a field can have%s', place, declaration, hint))
    elseif count and (count < 1 or count > MOST_ELEMENTS) then
        raise(format("%s: an array has from 1 to %d elements", place, MOST_ELEMENTS))
    end
    return { kind = KINDS[base], count = count }
end

return cTypes
