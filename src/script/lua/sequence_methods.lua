-- The metatable of every live sequence, whatever its kind. The curve itself stays in core.

local accepted = require("sequence_result")
local native = require("native.sequences")
local raise = require("sandbox").raise
local storage = require("storage")
local text = require("library.text")
local types = require("library.types")

local type = type
local NUMBER, COLOR, VECTOR4 = native.f64, native.color, native.vec4

ffi.cdef([[
typedef struct {
    int32_t (*evaluate)(void *engine, double token, double time, double *value);
} sequence_calls;
]])

---@type fun(token: number, time: number): integer, number, number, number, number
local evaluateToken = native.evaluate
if storage.isCompiled then
    ---@type any
    local calls = ffi.cast("const sequence_calls *", native.calls)
    local engine, parts = storage.engine, ffi.new("double[4]")
    function evaluateToken(token, time)
        return calls.evaluate(engine, token, time, parts), parts[0], parts[1], parts[2], parts[3]
    end
end

---@param convert fun(sequence: any): table?, any
---@param self any
---@param method string
---@return table
local function converted(convert, self, method)
    if type(self) ~= "table" then
        raise(method .. " is a method: call it with a colon, as in curve:" .. method .. "(...)")
    end
    return (accepted(method, convert(self)))
end

local methods = {}

---@param time number clamped to 0 to 1
---@return any
function methods:evaluate(time)
    local token = type(self) == "table" and self.__h
    if type(token) ~= "number" then
        token = converted(native.live, self, "evaluate").__h
    end
    local kind, x, y, z, w = evaluateToken(token, types.checkNumber(time, 1, "evaluate"))
    if kind == NUMBER then
        return x
    elseif kind == COLOR then
        return (types.Color(x, y, z, w))
    elseif kind == VECTOR4 then
        return (types.Vector4(x, y, z, w))
    elseif kind == 0 then
        converted(native.live, self, "evaluate")
    end
    return (types.Vector(x, y, z))
end

---@return table payload
function methods:serialize()
    return (converted(native.durable, self, "serialize"))
end

local metatable = { __metatable = types.LOCKED }

function metatable.__index(self, key)
    if key == "keypoints" then
        return converted(native.durable, self, "keypoints").keypoints
    end
    return methods[key]
end

function metatable.__eq(first, second)
    return (first.__h or converted(native.live, first, "==").__h)
        == (second.__h or converted(native.live, second, "==").__h)
end

function metatable.__tostring(self)
    local payload, pieces = converted(native.durable, self, "tostring"), {}
    for index, keypoint in ipairs(payload.keypoints) do
        local value = keypoint.value
        if type(value) == "table" then
            for part, number in ipairs(value) do
                value[part] = text.number(number)
            end
            value = "{" .. table.concat(value, ", ") .. "}"
        end
        pieces[index] = text.number(keypoint.time) .. ": " .. text.tostring(value)
    end
    return payload.kind .. "(" .. table.concat(pieces, ", ") .. ")"
end

return metatable
