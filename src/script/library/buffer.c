/* Luau's buffer library. Every access is checked against the size. */
#include "script/library/bytes.h"
#include "script/library/native.h"

#define BUFFER_METATABLE "instar.buffer"

enum {
    LARGEST_BUFFER = 1 << 30,
    MOST_BITS = 32,
};

typedef struct script_buffer {
    size_t size;
    unsigned char bytes[];
} script_buffer;

/* lua/library/buffer.lua passes a format as its letter and its size in bytes. */
enum {
    FORMAT_SIGNED = 'i',
    FORMAT_FLOAT = 'f',
};

/* Called through the FFI, so that they compile. lua/library/buffer.lua declares the same struct. */
typedef struct buffer_calls {
    bool (*holds)(const script_buffer *buffer, double offset, int size);
    double (*read)(const script_buffer *buffer, double offset, int size, int format);
    void (*write)(script_buffer *buffer, double offset, int size, int format, double value);
} buffer_calls;

static bool holds_number(const script_buffer *buffer, double offset, int size) {
    return offset > -1 && trunc(offset) + size <= (double)buffer->size;
}

static double read_number(const script_buffer *buffer, double offset, int size, int format) {
    uint64_t bits = bytes_load(buffer->bytes + (int64_t)offset, (size_t)size);
    if (format == FORMAT_FLOAT) {
        return bits_to_float(bits, (size_t)size);
    }
    return (double)(format == FORMAT_SIGNED ? bits_to_signed(bits, (size_t)size) : (int64_t)bits);
}

static void write_number(script_buffer *buffer, double offset, int size, int format, double value) {
    uint64_t bits =
        format == FORMAT_FLOAT ? bits_from_float(value, (size_t)size) : native_bits_of(value);
    bytes_store(buffer->bytes + (int64_t)offset, (size_t)size, bits);
}

static script_buffer *check_buffer(lua_State *lua, int argument) {
    script_buffer *buffer = luaL_testudata(lua, argument, BUFFER_METATABLE);
    if (!buffer) {
        luaL_typerror(lua, argument, "buffer");
    }
    return buffer;
}

static unsigned char *check_range(lua_State *lua, script_buffer *buffer, int64_t offset,
                                  int64_t count) {
    if (offset < 0 || count < 0 || count > (int64_t)buffer->size - offset) {
        vm_raise(lua, "buffer access out of bounds");
    }
    native_charge_bytes(lua, (size_t)count);
    return buffer->bytes + offset;
}

static script_buffer *push_buffer(lua_State *lua, int64_t size) {
    luaL_argcheck(lua, size >= 0 && size <= LARGEST_BUFFER, 1, "size must be from 0 to 1 GiB");
    script_buffer *buffer = lua_newuserdata(lua, sizeof *buffer + (size_t)size);
    buffer->size = (size_t)size;
    luaL_setmetatable(lua, BUFFER_METATABLE);
    native_charge_bytes(lua, buffer->size);
    return buffer;
}

static int buffer_create(lua_State *lua) {
    script_buffer *buffer = push_buffer(lua, native_check_integer(lua, 1));
    memset(buffer->bytes, 0, buffer->size);
    return 1;
}

static int buffer_fromstring(lua_State *lua) {
    instar_text text = native_check_text(lua, 1);
    memcpy(push_buffer(lua, (int64_t)text.length)->bytes, text.data, text.length);
    return 1;
}

static int push_range(lua_State *lua, script_buffer *buffer, int64_t offset, int64_t count) {
    lua_pushlstring(lua, (const char *)check_range(lua, buffer, offset, count), (size_t)count);
    return 1;
}

static int buffer_tostring(lua_State *lua) {
    script_buffer *buffer = check_buffer(lua, 1);
    return push_range(lua, buffer, 0, (int64_t)buffer->size);
}

static int buffer_readstring(lua_State *lua) {
    script_buffer *buffer = check_buffer(lua, 1);
    int64_t offset = native_check_integer(lua, 2);
    return push_range(lua, buffer, offset, native_check_integer(lua, 3));
}

static int buffer_writestring(lua_State *lua) {
    script_buffer *buffer = check_buffer(lua, 1);
    int64_t offset = native_check_integer(lua, 2);
    instar_text text = native_check_text(lua, 3);
    int64_t count = native_optional_integer(lua, 4, (int64_t)text.length);
    luaL_argcheck(lua, count <= (int64_t)text.length, 4, "string length overflow");
    memcpy(check_range(lua, buffer, offset, count), text.data, (size_t)count);
    return 0;
}

static int buffer_copy(lua_State *lua) {
    script_buffer *target = check_buffer(lua, 1);
    int64_t target_offset = native_check_integer(lua, 2);
    script_buffer *source = check_buffer(lua, 3);
    int64_t source_offset = native_optional_integer(lua, 4, 0);
    int64_t count = native_optional_integer(lua, 5, (int64_t)source->size - source_offset);
    const unsigned char *from = check_range(lua, source, source_offset, count);
    memmove(check_range(lua, target, target_offset, count), from, (size_t)count);
    return 0;
}

static int buffer_fill(lua_State *lua) {
    script_buffer *buffer = check_buffer(lua, 1);
    int64_t offset = native_check_integer(lua, 2);
    unsigned char value = (unsigned char)native_check_bits(lua, 3);
    int64_t count = native_optional_integer(lua, 4, (int64_t)buffer->size - offset);
    memset(check_range(lua, buffer, offset, count), value, (size_t)count);
    return 0;
}

/* Bits within the few bytes that hold them. */
typedef struct bit_field {
    unsigned char *bytes;
    size_t size;
    unsigned shift;
    uint64_t mask;
} bit_field;

static bit_field check_bit_field(lua_State *lua) {
    script_buffer *buffer = check_buffer(lua, 1);
    int64_t offset = native_check_integer(lua, 2);
    int64_t count = native_check_integer(lua, 3);
    if (count < 0 || count > MOST_BITS) {
        vm_raise(lua, "bit count is out of range of [0; %d]", MOST_BITS);
    }
    int64_t first = offset < 0 ? -1 : offset / CHAR_BIT;
    int64_t size = (offset + count + CHAR_BIT - 1) / CHAR_BIT - first;
    unsigned char *bytes = check_range(lua, buffer, first, size);
    unsigned shift = (unsigned)(offset % CHAR_BIT);
    return (bit_field){bytes, (size_t)size, shift, (((uint64_t)1 << (unsigned)count) - 1) << shift};
}

static int buffer_readbits(lua_State *lua) {
    bit_field field = check_bit_field(lua);
    uint64_t bits = (bytes_load(field.bytes, field.size) & field.mask) >> field.shift;
    lua_pushnumber(lua, (double)bits);
    return 1;
}

static int buffer_writebits(lua_State *lua) {
    bit_field field = check_bit_field(lua);
    uint64_t bits = (native_check_bits(lua, 4) << field.shift) & field.mask;
    bytes_store(field.bytes, field.size,
                (bytes_load(field.bytes, field.size) & ~field.mask) | bits);
    return 0;
}

void native_provide_buffer(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"copy", buffer_copy},
        {"create", buffer_create},
        {"fill", buffer_fill},
        {"fromstring", buffer_fromstring},
        {"readbits", buffer_readbits},
        {"readstring", buffer_readstring},
        {"tostring", buffer_tostring},
        {"writebits", buffer_writebits},
        {"writestring", buffer_writestring},
        {NULL, NULL},
    };
    static const buffer_calls calls = {holds_number, read_number, write_number};
    lua_newtable(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_setfield(lua, -2, "library");
    luaL_newmetatable(lua, BUFFER_METATABLE);
    lua_setfield(lua, -2, "metatable");
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    vm_provide(lua, "native.buffer");
}
