-- Luau's buffer library: the functions that have to compile. buffer.c has the others.

local native = require("native.buffer")
local raise = require("native.errors").raise
local types = require("library.types")

local cast, checkNumber, rawMetatable, type = ffi.cast, types.checkNumber, debug.getmetatable, type

-- The struct of buffer.c.
---@type any
local calls = cast([[const struct {
    bool (*holds)(const void *buffer, double offset, int size);
    double (*read)(const void *buffer, double offset, int size, int format);
    void (*write)(void *buffer, double offset, int size, int format, double value);
} *]], native.calls)
local holds, read, write = calls.holds, calls.read, calls.write

local SizePointer = ffi.typeof("const size_t *")

local library, metatable = native.library, native.metatable
types.declare(metatable, "buffer")

local function checkBuffer(buffer, functionName)
    if type(buffer) ~= "userdata" or rawMetatable(buffer) ~= metatable then
        types.wrongType(buffer, 1, functionName, "buffer")
    end
end

local function checkOffset(buffer, offset, size, functionName)
    checkBuffer(buffer, functionName)
    offset = checkNumber(offset, 2, functionName)
    if not holds(buffer, offset, size) then
        raise("buffer access out of bounds")
    end
    return offset
end

function library.len(buffer)
    checkBuffer(buffer, "len")
    return (tonumber(cast(SizePointer, buffer)[0]))
end

for _, suffix in ipairs({ "i8", "u8", "i16", "u16", "i32", "u32", "f32", "f64" }) do
    local format, size = string.byte(suffix), tonumber(string.sub(suffix, 2)) / 8
    local readName, writeName = "read" .. suffix, "write" .. suffix

    library[readName] = function(buffer, offset)
        return (read(buffer, checkOffset(buffer, offset, size, readName), size, format))
    end

    library[writeName] = function(buffer, offset, value)
        offset = checkOffset(buffer, offset, size, writeName)
        write(buffer, offset, size, format, checkNumber(value, 3, writeName))
    end
end

return library
