-- Generates a class's `__index` and `__newindex` from its layout.
--
-- The compiler inlines them and folds the chain of keys away, which leaves a check of the handle
-- and a load or a store. Each class gets text of its own, since traces belong to a piece of text.
-- They take only what succeeds: all else goes to the C metamethods, which word the errors.

local edges = require("edges")
local checks = require("value_checks")
local proxies = require("proxies")
local storage = require("storage")
local values = require("values")

local concat, format = table.concat, string.format

---@class Layout
---@field name string
---@field description string
---@field isScripted boolean
---@field isRelationship boolean
---@field validates boolean
---@field stride integer
---@field shift integer
---@field pool lightuserdata
---@field fields FieldLayout[]

---@class FieldLayout
---@field name string
---@field kind string
---@field description string
---@field offset integer
---@field count integer
---@field readonly boolean closed to scripts
---@field min number?
---@field max number?
---@field members string[]
---@field valueType string? the kind of sequence
---@field refersTo string? the type that a reference is limited to

-- A longer chain would be slow to interpret and to record. Later fields go through C.
local MOST_INLINE_FIELDS = 96

local LARGEST_EXACT, NUMBERS, VECTORS = checks.LARGEST_EXACT, checks.NUMBERS, checks.VECTORS

-- What generated code may name. The pointer types are named after the kinds.
local shared = {
    band = bit.band,
    cast = ffi.cast,
    componentFor = proxies.componentFor,
    edgeTarget = edges.target,
    floor = math.floor,
    istype = ffi.istype,
    objectAt = proxies.objectAt,
    objectFor = proxies.objectFor,
    objectMetatable = proxies.objects.metatable,
    rawget = rawget,
    rawMetatable = debug.getmetatable,
    rshift = bit.rshift,
    text = ffi.string,
    tonumber = tonumber,
    type = type,
    Handle = storage.Handle,
    calls = storage.calls,
    engine = storage.engine,
    objects = storage.objects,
    Vector = values.Vector,
    Vector4 = values.Vector4,
    Quaternion = values.Quaternion,
    Color = values.Color,
}
for kind, number in pairs(NUMBERS) do
    shared[kind] = ffi.typeof(number[1] .. " *")
end

local PROLOGUE = checks.prologue(shared)

local TEMPLATE = [[
local shared, pool, methods, slowRead, slowWrite, members, positions = ...
$prologue
local changes = pool.changes ~= nil and pool.changes
local function read(self, key)
    local handle = cast(Handle, self)
    local slot = handle[0]
    if slot < pool.slotCount and pool.slots[slot].stamp == handle[1] then
        local row = pool.slots[slot].row
        local data = pool.pages[rshift(row, $shift)] + band(row, $mask) * $stride
        if key == "gameObject" then
            return (objectAt(pool.links[row].owner))
        $reads
        end
    end
    local method = rawget(methods, key)
    if method ~= nil then
        return method
    end
    return slowRead(self, key)
end

local function write(self, key, value)
    local handle = cast(Handle, self)
    local slot = handle[0]
    if slot < pool.slotCount and pool.slots[slot].stamp == handle[1] then
        local row = pool.slots[slot].row
        local data = pool.pages[rshift(row, $shift)] + band(row, $mask) * $stride
        if false then
        $writes
        end
    end
    return slowWrite(self, key, value)
end

return read, write
]]

local WRITTEN = format(
    "pool.dirty[rshift(row, %d)] = %d if changes then local at = changes.written "
        .. "changes.ring[band(at, changes.mask)] = pool.links[row].owner "
        .. "changes.written = at + 1 end return",
    storage.constants.DIRTY_BLOCK_SHIFT,
    storage.constants.DIRTY_FOR_ALL
)

---@param condition string
---@param store string
---@return string
local function storeIf(condition, store)
    return format("if %s then %s %s end", condition, store, WRITTEN)
end

---@param field FieldLayout
---@return string read, string write
local function numberCode(field)
    local range = NUMBERS[field.kind]
    local place = format("cast(%s, data + %d)[0]", field.kind, field.offset)
    local read = "return " .. place
    if range[3] == LARGEST_EXACT then
        local exact = format("number > %.17g and number < %.17g", -LARGEST_EXACT, LARGEST_EXACT)
        read = format("local number = tonumber(%s) if %s then return number end", place, exact)
    end
    return read, storeIf(checks.number("value", field), place .. " = value")
end

---@param field FieldLayout
---@return string read, string write
local function vectorCode(field)
    local shape = VECTORS[field.kind]
    local stored, given = {}, {}
    for part = 1, #shape - 1 do
        stored[part], given[part] = format("parts[%d]", part - 1), "value." .. shape[part + 1]
    end
    local parts = format("local parts = cast(f32, data + %d) ", field.offset)
    local arguments = concat(stored, ", ") .. (field.kind == "vec2" and ", 0" or "")
    local store = format("%s%s = %s", parts, concat(stored, ", "), concat(given, ", "))
    return format("%sreturn (%s(%s))", parts, shape[1], arguments),
        storeIf(checks.vector("value", field), store)
end

---For each other kind, the code that reads it and perhaps the code that writes it. `$word` is the
---field as 32-bit words, and `$position` its place among the fields.
local OTHERS = {
    bool = {
        "return data[$offset] ~= 0",
        storeIf('type(value) == "boolean"', "data[$offset] = value and 1 or 0"),
    },
    string = { "return (text(calls.stringText(engine, $word[0])))" },
    enum = {
        "local name = members[$position][$word[0] + 1] if name then return name end",
        "local member = positions[$position][value] " .. storeIf("member", "$word[0] = member"),
    },
    object = {
        "return (objectFor($word[0], $word[1]))",
        storeIf("value == nil", "$word[0], $word[1] = 0, 0")
            .. ' if type(value) == "userdata" and rawMetatable(value) == objectMetatable then'
            .. " local target = cast(Handle, value) "
            .. storeIf(
                "target[0] < objects.count and objects.records[target[0]].stamp == target[1]",
                "$word[0], $word[1] = target[0], target[1]"
            )
            .. " end",
    },
    component = {
        "local target = componentFor($word[0], $word[1]) if target ~= false then return target end",
    },
}

-- A reference that is limited to a type asks core about its target first.
local READ_LIMITED = "if not calls.fits(engine, pool, $position - 1, $word[0], $word[1]) then "
    .. "return nil end "
local WRITE_LIMITED = 'if value == nil or type(value) == "userdata" and rawMetatable(value) == '
    .. "objectMetatable and calls.fits(engine, pool, $position - 1, cast(Handle, value)[0], "
    .. "cast(Handle, value)[1]) then %s end"

---@param field FieldLayout
---@param position integer
---@return string? read, string? write
local function fieldCode(field, position)
    if field.count > 0 then
        return nil, nil
    elseif NUMBERS[field.kind] then
        return numberCode(field)
    elseif VECTORS[field.kind] then
        return vectorCode(field)
    end
    local code = OTHERS[field.kind] or {}
    if field.refersTo then
        code = { READ_LIMITED .. code[1], code[2] and format(WRITE_LIMITED, code[2]) }
    end
    local parts = {
        offset = field.offset,
        position = position,
        word = format("cast(i32, data + %d)", field.offset),
    }
    return code[1] and (code[1]:gsub("%$(%a+)", parts)),
        code[2] and (code[2]:gsub("%$(%a+)", parts))
end

local accessors = {}

---@param layout Layout
---@param binding Binding
---@return function read, function write
function accessors.generate(layout, binding)
    local reads, writes, members, positions = {}, {}, {}, {}
    for position = 1, math.min(#layout.fields, MOST_INLINE_FIELDS) do
        local field = layout.fields[position]
        local read, write = fieldCode(field, position)
        local branch = format("elseif key == %q then ", field.name)
        reads[#reads + 1] = read and branch .. read
        if not field.readonly and not layout.validates then
            writes[#writes + 1] = write and branch .. write
        end
        members[position], positions[position] = field.members, {}
        for index, name in ipairs(field.members) do
            positions[position][name] = index - 1
        end
    end
    -- A field may share its name with the class's `new` or `init`, and hides it.
    for _, field in ipairs(layout.fields) do
        if rawget(binding.methods, field.name) ~= nil then
            reads[#reads + 1] =
                format("elseif key == %q then return slowRead(self, key)", field.name)
        end
    end
    if layout.isRelationship then
        reads[#reads + 1] = 'elseif key == "target" then return (edgeTarget(pool, slot))'
    end
    local source = TEMPLATE:gsub("%$(%a+)", {
        prologue = PROLOGUE,
        shift = layout.shift,
        mask = 2 ^ layout.shift - 1,
        stride = layout.stride .. "LL", -- so that the address is never worked out in floating point
        reads = concat(reads, "\n"),
        writes = concat(writes, "\n"),
    })
    local chunk = assert(load(source, "=instar:accessors", "t", {}))
    local pool = ffi.cast(storage.Pool, layout.pool)
    return chunk(shared, pool, binding.methods, binding.read, binding.write, members, positions)
end

return accessors
