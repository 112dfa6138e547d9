-- Core's checks of numbers and vectors, as conditions for generated code. That code has to have
-- `type`, `floor`, `istype` and the vector types in scope.

local concat, format = table.concat, string.format

local LARGEST_EXACT, LARGEST_F32, LARGEST_F64 = 2 ^ 53, 0x1.fffffep127, 0x1.fffffffffffffp1023

local NUMBERS = {
    i8 = { "int8_t", -2 ^ 7, 2 ^ 7 - 1 },
    i16 = { "int16_t", -2 ^ 15, 2 ^ 15 - 1 },
    i32 = { "int32_t", -2 ^ 31, 2 ^ 31 - 1 },
    i64 = { "int64_t", -LARGEST_EXACT, LARGEST_EXACT },
    u8 = { "uint8_t", 0, 2 ^ 8 - 1 },
    u16 = { "uint16_t", 0, 2 ^ 16 - 1 },
    u32 = { "uint32_t", 0, 2 ^ 32 - 1 },
    u64 = { "uint64_t", 0, LARGEST_EXACT },
    f32 = { "float", -LARGEST_F32, LARGEST_F32 },
    f64 = { "double", -LARGEST_F64, LARGEST_F64 },
}

local VECTORS = {
    vec2 = { "Vector", "x", "y" },
    vec3 = { "Vector", "x", "y", "z" },
    vec4 = { "Vector4", "x", "y", "z", "w" },
    quat = { "Quaternion", "x", "y", "z", "w" },
    color = { "Color", "r", "g", "b", "a" },
}

local checks = { LARGEST_EXACT = LARGEST_EXACT, NUMBERS = NUMBERS, VECTORS = VECTORS }

---@param value string
---@param field FieldLayout
---@param range table
---@return string
local function within(value, field, range)
    local min = math.max(field.min or range[2], range[2])
    local max = math.min(field.max or range[3], range[3])
    return format("%s >= %.17g and %s <= %.17g", value, min, value, max)
end

---@param value string the name of a variable
---@param field FieldLayout
---@return string
function checks.number(value, field)
    local range = within(value, field, NUMBERS[field.kind])
    local check = format('type(%s) == "number" and %s', value, range)
    if string.sub(field.kind, 1, 1) == "f" then
        return check
    end
    return format("%s and floor(%s) == %s", check, value, value)
end

---@param value string the name of a variable
---@param field FieldLayout
---@return string
function checks.vector(value, field)
    local shape = VECTORS[field.kind]
    local parts, all = {}, { format("istype(%s, %s)", shape[1], value) }
    for part = 1, #shape - 1 do
        parts[part] = value .. "." .. shape[part + 1]
        if field.min or field.max then
            all[#all + 1] = within(parts[part], field, NUMBERS.f32)
        end
    end
    -- Floats cannot overflow a double, so their sum is finite exactly if each is.
    all[#all + 1] = format("(%s) * 0 == 0", concat(parts, " + "))
    if field.kind == "vec2" then
        all[#all + 1] = value .. ".z == 0"
    elseif field.kind == "quat" then
        all[#all + 1] = format("(%s ~= 0)", concat(parts, " ~= 0 or "))
    end
    return concat(all, " and ")
end

---The lines that bring each entry of a table named `shared` into scope.
---@param shared table<string, any>
---@return string
function checks.prologue(shared)
    local lines = {}
    for name in pairs(shared) do
        lines[#lines + 1] = format("local %s = shared.%s", name, name)
    end
    return concat(lines, "\n")
end

return checks
