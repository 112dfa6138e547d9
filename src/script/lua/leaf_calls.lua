-- Generates the function through which compiled code calls a host's leaf function.
--
-- Numbers, booleans and vectors are checked inline, and the rest by core, through the FFI. As with
-- accessors, it takes only what succeeds: src/script/function_access.c words the errors.

local checks = require("value_checks")
local native = require("native.functions")
local proxies = require("proxies")
local storage = require("storage")
local values = require("values")

local concat, format = table.concat, string.format

-- These repeat instar_value, and the structs in function_access.c.
ffi.cdef([[
typedef struct {
    int32_t kind;
    union {
        bool boolean; int64_t integer; double number; float parts[4]; int32_t words[2];
        struct { const char *text; size_t length; };
    };
} leaf_value;
typedef struct { leaf_value arguments[16], results[16]; char idTexts[16][37]; } leaf_frame;
typedef struct {
    bool (*runLeaf)(void *, leaf_value *, leaf_value *), (*run)(void *, leaf_value *, leaf_value *);
    bool (*checkArgument)(void *, leaf_frame *, int32_t);
    bool (*checkResult)(void *, leaf_frame *, int32_t);
} leaf_calls;
]])
assert(ffi.sizeof("leaf_frame") == native.FRAME_SIZE, "leaf_calls.lua does not match leaf_frame")

local frame = ffi.cast("leaf_frame *", native.frame)
local calls = ffi.cast("const leaf_calls *", native.calls)

-- What generated code may name.
local shared = {
    arguments = ffi.cast("leaf_value *", frame.arguments),
    cast = ffi.cast,
    checkArgument = calls.checkArgument,
    checkResult = calls.checkResult,
    componentFor = proxies.componentFor,
    finish = native.finish,
    floor = math.floor,
    frame = frame,
    frameBlock = native.frame,
    isLoading = storage.isLoading,
    istype = ffi.istype,
    objectFor = proxies.objectFor,
    raiseLastError = native.raiseLastError,
    results = ffi.cast("leaf_value *", frame.results),
    text = ffi.string,
    tonumber = tonumber,
    type = type,
    Handle = storage.Handle,
    Vector = values.Vector,
    Vector4 = values.Vector4,
    Quaternion = values.Quaternion,
    Color = values.Color,
}

local MARK, rawMetatable = require("native.proxies").MARK, debug.getmetatable

---@param value any
---@return boolean
function shared.isProxy(value)
    local metatable = type(value) == "userdata" and rawMetatable(value)
    return metatable and rawget(metatable, MARK) ~= nil
end

local PROLOGUE = checks.prologue(shared)

local TEMPLATE = [[
local shared, run, record, recordPointer, slow, defaults = ...
$prologue
return function($parameters)
    if extra ~= nil $orLoading then return slow($parameters) end
    $takes
    if not run(recordPointer, arguments, results) then return raiseLastError() end
    $gives
    return $returns
end
]]

-- In the pieces of code below, `$value` is the script's value and `$place` the one in the frame.

local TAKE_TEXT = 'if type($value) == "string" then $place.kind, $place.text, $place.length = '
    .. "$string, $value, #$value elseif $value == nil then $place.kind = 0 else $giveUp end"

-- Core refuses a handle whose tag is not of the field's kind.
local TAKE_REFERENCE = "if isProxy($value) then local handle = cast(Handle, $value) "
    .. "$place.kind, $place.words[0], $place.words[1] = $kind, handle[0], handle[1] "
    .. "elseif $value == nil then $place.kind = 0 else $giveUp end"

local TAKE_DEFAULT = "if $value == nil then $value = defaults[$index] end "

local GIVE_FLOAT = "if $place.kind == $kind or $place.kind == $f64 then $value = $place.number end"

local GIVE_INTEGER = "if $place.kind == $kind or $place.kind == $i64 then "
    .. "$value = tonumber($place.integer) "
    .. "if $value >= 2^53 or $value <= -2^53 then $giveUp end end"

-- The arguments have been used by now.
local ROUND_TO_F32 = " arguments[0].parts[0] = $value $value = arguments[0].parts[0]"

local GIVE_TEXT = "$value = text($place.text, $place.length)"

---For each kind that core checks, the code that takes an argument and the code that gives a result.
local CHECKED_BY_CORE = {
    string = { TAKE_TEXT, GIVE_TEXT },
    enum = { TAKE_TEXT, GIVE_TEXT },
    uuid = {
        TAKE_TEXT,
        "if frame.idTexts[$index][0] ~= 0 then $value = text(frame.idTexts[$index]) end",
    },
    object = { TAKE_REFERENCE, "$value = objectFor($place.words[0], $place.words[1])" },
    component = {
        TAKE_REFERENCE,
        "$value = componentFor($place.words[0], $place.words[1])"
            .. " if $value == false then $giveUp end",
    },
}

---@param field HostValue
---@return string? check, string? store
local function inlineArgument(field)
    local shape = checks.VECTORS[field.kind]
    if field.kind == "bool" then
        return 'type($value) == "boolean"', "$place.boolean = $value"
    elseif field.kind == "f32" then
        return checks.number("$value", field),
            "$place.parts[0] = $value $place.number = $place.parts[0]"
    elseif checks.NUMBERS[field.kind] then
        local member = field.kind == "f64" and "number" or "integer"
        return checks.number("$value", field), format("$place.%s = $value", member)
    elseif shape then
        local stores = {}
        for part = 1, #shape - 1 do
            stores[part] = format("$place.parts[%d] = $value.%s", part - 1, shape[part + 1])
        end
        return checks.vector("$value", field), concat(stores, " ")
    end
    return nil, nil
end

---@param field HostValue
---@return string?
local function takeCode(field)
    local check, store = inlineArgument(field)
    if check then
        return (field.default ~= nil and TAKE_DEFAULT or "")
            .. format("if %s then $place.kind = $kind %s else $giveUp end", check, store)
    end
    local code = CHECKED_BY_CORE[field.kind]
    return code
        and code[1] .. " if not checkArgument(recordPointer, frame, $index) then $giveUp end"
end

---A host may set a result's member, or replace it with what instar_value_number and the like give.
---@param field HostValue
---@return string
local function giveNumber(field)
    local read = string.sub(field.kind, 1, 1) == "f" and GIVE_FLOAT or GIVE_INTEGER
    local round = field.kind == "f32" and ROUND_TO_F32 or ""
    return format("%s if not (%s) then $giveUp end%s", read, checks.number("$value", field), round)
end

---@param field HostValue
---@return string?
local function giveCode(field)
    local shape, code = checks.VECTORS[field.kind], CHECKED_BY_CORE[field.kind]
    if field.kind == "bool" then
        return "if $place.kind == $kind then $value = $place.boolean else $giveUp end"
    elseif checks.NUMBERS[field.kind] then
        return giveNumber(field)
    elseif shape then
        local parts = { [3] = "0" }
        for part = 1, #shape - 1 do
            parts[part] = format("$place.parts[%d]", part - 1)
        end
        return format("$value = %s(%s) if not ($place.kind == $kind and %s) then $giveUp end",
            shape[1], concat(parts, ", "), checks.vector("$value", field))
    end
    return code and "if not checkResult(recordPointer, frame, $index) then $giveUp end " .. code[2]
end

---@param fields HostValue[]
---@param prefix string
---@return string[]
local function variablesFor(fields, prefix)
    local variables = {}
    for position in ipairs(fields) do
        variables[position] = prefix .. position
    end
    return variables
end

---@param fields HostValue[]
---@param codeFor fun(field: HostValue): string?
---@param variables string[]
---@param list string the frame's list
---@param giveUp string
---@return string? nil if a field's kind has no such code
local function codeForAll(fields, codeFor, variables, list, giveUp)
    local lines = {}
    for position, field in ipairs(fields) do
        local code = codeFor(field)
        if not code then
            return nil
        end
        lines[position] = string.gsub(code, "%$(%w+)", {
            value = variables[position],
            place = format("%s[%d]", list, position - 1),
            index = position - 1,
            kind = field.kindNumber,
            giveUp = giveUp,
            string = native.STRING,
            f64 = native.F64,
            i64 = native.I64,
        })
    end
    return concat(lines, "\n")
end

local leafCalls = {}

---@param described HostFunction
---@return function? nil if it has to be called through the classic interface
function leafCalls.generate(described)
    if not described.isLeaf or not storage.isCompiled then
        return nil
    end
    local given = variablesFor(described.arguments, "a")
    local returned = variablesFor(described.results, "r")
    local parameters = concat(given, ", ") .. (given[1] and ", extra" or "extra")
    local returns = concat(returned, ", ")
    local takes = codeForAll(described.arguments, takeCode, given, "arguments",
        format("return slow(%s)", parameters))
    local gives = codeForAll(described.results, giveCode, returned, "results",
        "return finish(record, frameBlock)")
    if not takes or not gives then
        return nil
    end
    local source = string.gsub(TEMPLATE, "%$(%a+)", {
        prologue = PROLOGUE,
        parameters = parameters,
        orLoading = described.isSideEffect and "or isLoading[0]" or "",
        takes = takes,
        gives = returned[1] and format("local %s %s", returns, gives) or "",
        returns = returns,
    })
    local defaults = {}
    for position, argument in ipairs(described.arguments) do
        defaults[position - 1] = argument.default
    end
    local run = described.isSideEffect and calls.run or calls.runLeaf
    local chunk = assert(load(source, "=instar:leaf", "t", {}))
    local record = described.record
    return chunk(shared, run, record, ffi.cast("void *", record), described.call, defaults)
end

return leafCalls
