/* string.pack, unpack and packsize, with Luau's fixed sizes. The native order is little-endian. */
#include "script/library/bytes.h"
#include "script/library/native.h"

enum {
    WIDEST_INTEGER = 16,
    DEFAULT_ALIGNMENT = 8,
    LARGEST_RESULT = 1 << 30,
};

typedef enum item_kind {
    ITEM_SIGNED,
    ITEM_UNSIGNED,
    ITEM_FLOAT,
    ITEM_FIXED_STRING,
    ITEM_COUNTED_STRING, /* its size is that of the count */
    ITEM_ZERO_STRING,
    ITEM_PADDING,
} item_kind;

typedef struct item {
    item_kind kind;
    size_t size;
    size_t gap; /* bytes before it, for alignment */
} item;

typedef struct format_reader {
    lua_State *lua;
    const char *cursor;
    bool big_endian;
    size_t largest_alignment;
    size_t offset; /* in the packed bytes; the caller advances it */
} format_reader;

static format_reader start_reader(lua_State *lua) {
    instar_text format = native_check_text(lua, 1);
    native_charge_bytes(lua, format.length);
    return (format_reader){.lua = lua, .cursor = format.data, .largest_alignment = 1};
}

static bool at_digit(const format_reader *reader) {
    return *reader->cursor >= '0' && *reader->cursor <= '9';
}

static size_t read_count(format_reader *reader) {
    uint64_t count = 0;
    while (at_digit(reader)) {
        count = count * 10 + (uint64_t)(*reader->cursor++ - '0');
        if (count > LARGEST_RESULT) {
            vm_raise(reader->lua, "size specifier is too large");
        }
    }
    return (size_t)count;
}

static size_t read_integer_size(format_reader *reader, size_t fallback) {
    size_t size = at_digit(reader) ? read_count(reader) : fallback;
    if (size < 1 || size > WIDEST_INTEGER) {
        vm_raise(reader->lua, "integral size (%zu) out of limits [1,%d]", size, WIDEST_INTEGER);
    }
    return size;
}

static item read_option(format_reader *reader) {
    static const struct {
        char letter;
        item_kind kind;
        size_t size;
    } options[] = {
        {'b', ITEM_SIGNED, 1},   {'B', ITEM_UNSIGNED, 1},       {'h', ITEM_SIGNED, 2},
        {'H', ITEM_UNSIGNED, 2}, {'i', ITEM_SIGNED, 4},         {'I', ITEM_UNSIGNED, 4},
        {'l', ITEM_SIGNED, 8},   {'L', ITEM_UNSIGNED, 8},       {'j', ITEM_SIGNED, 4},
        {'J', ITEM_UNSIGNED, 4}, {'T', ITEM_UNSIGNED, 4},       {'f', ITEM_FLOAT, 4},
        {'d', ITEM_FLOAT, 8},    {'n', ITEM_FLOAT, 8},          {'z', ITEM_ZERO_STRING, 0},
        {'x', ITEM_PADDING, 1},  {'s', ITEM_COUNTED_STRING, 4},
    };
    char letter = *reader->cursor++;
    if (letter == 'c') {
        if (!at_digit(reader)) {
            vm_raise(reader->lua, "missing size for format option 'c'");
        }
        return (item){.kind = ITEM_FIXED_STRING, .size = read_count(reader)};
    }
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        if (options[i].letter == letter) {
            size_t size = options[i].size;
            return (item){.kind = options[i].kind,
                          .size = strchr("iIs", letter) ? read_integer_size(reader, size) : size};
        }
    }
    vm_raise(reader->lua, "invalid format option '%c'", letter);
}

static void read_settings(format_reader *reader) {
    while (*reader->cursor != '\0' && strchr(" <>=!", *reader->cursor)) {
        char letter = *reader->cursor++;
        if (letter == '!') {
            reader->largest_alignment = read_integer_size(reader, DEFAULT_ALIGNMENT);
        } else if (letter != ' ') {
            reader->big_endian = letter == '>';
        }
    }
}

static size_t gap_before(const format_reader *reader, const item *next) {
    size_t alignment =
        next->size < reader->largest_alignment ? next->size : reader->largest_alignment;
    if (alignment <= 1 || next->kind == ITEM_FIXED_STRING) {
        return 0;
    }
    luaL_argcheck(reader->lua, (alignment & (alignment - 1)) == 0, 1,
                  "format asks for alignment not power of 2");
    return (alignment - reader->offset % alignment) % alignment;
}

/* False at the end of the format. */
static bool read_item(format_reader *reader, item *next) {
    read_settings(reader);
    if (*reader->cursor == '\0') {
        return false;
    }
    bool only_aligns = *reader->cursor == 'X';
    reader->cursor += only_aligns;
    *next = *reader->cursor != '\0' ? read_option(reader) : (item){0};
    next->gap = gap_before(reader, next);
    if (only_aligns) {
        luaL_argcheck(reader->lua, next->size > 0 && next->kind != ITEM_FIXED_STRING, 1,
                      "invalid next option for option 'X'");
        *next = (item){.kind = ITEM_PADDING, .gap = next->gap};
    }
    return true;
}

static void advance(format_reader *reader, size_t count) {
    reader->offset += count;
    luaL_argcheck(reader->lua, reader->offset <= LARGEST_RESULT, 1, "format result too large");
    native_charge_bytes(reader->lua, count);
}

static void add_zeros(luaL_Buffer *result, size_t count) {
    for (size_t i = 0; i < count; i++) {
        luaL_addchar(result, '\0');
    }
}

static void add_bits(const format_reader *reader, luaL_Buffer *result, size_t size, uint64_t bits,
                     bool negative) {
    unsigned char bytes[WIDEST_INTEGER];
    memset(bytes, negative ? UCHAR_MAX : 0, sizeof bytes);
    bytes_store(bytes, sizeof bits, bits);
    for (size_t i = 0; i < size; i++) {
        luaL_addchar(result, bytes[reader->big_endian ? size - 1 - i : i]);
    }
}

static void pack_number(format_reader *reader, luaL_Buffer *result, item next, int argument) {
    double number = luaL_checknumber(reader->lua, argument);
    if (next.kind == ITEM_FLOAT) {
        add_bits(reader, result, next.size, bits_from_float(number, next.size), false);
        return;
    }
    number = trunc(number);
    bool wide = next.size >= sizeof(uint64_t);
    double values = ldexp(1, CHAR_BIT * (int)(wide ? sizeof(uint64_t) : next.size));
    bool is_signed = next.kind == ITEM_SIGNED;
    bool fits = number >= (is_signed || wide ? -values / 2 : 0) &&
                number < (is_signed ? values / 2 : values);
    luaL_argcheck(reader->lua, fits, argument,
                  is_signed ? "integer overflow" : "unsigned overflow");
    add_bits(reader, result, next.size, native_bits_of(number), is_signed && number < 0);
}

static void pack_string(format_reader *reader, luaL_Buffer *result, item next, int argument) {
    lua_State *lua = reader->lua;
    instar_text text = native_check_text(lua, argument);
    size_t zeros = 0;
    if (next.kind == ITEM_FIXED_STRING) {
        luaL_argcheck(lua, text.length <= next.size, argument, "string longer than given size");
        zeros = next.size - text.length;
    } else if (next.kind == ITEM_ZERO_STRING) {
        luaL_argcheck(lua, strlen(text.data) == text.length, argument, "string contains zeros");
        zeros = 1;
        advance(reader, text.length + zeros);
    } else {
        bool fits = next.size >= sizeof(uint32_t) || text.length >> (CHAR_BIT * next.size) == 0;
        luaL_argcheck(lua, fits, argument, "string length does not fit in given size");
        add_bits(reader, result, next.size, text.length, false);
        advance(reader, text.length);
    }
    luaL_addlstring(result, text.data, text.length);
    add_zeros(result, zeros);
}

static int string_pack(lua_State *lua) {
    format_reader reader = start_reader(lua);
    int last_argument = lua_gettop(lua);
    int argument = 1;
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (item next; read_item(&reader, &next);) {
        advance(&reader, next.gap + next.size);
        add_zeros(&result, next.gap);
        if (next.kind == ITEM_PADDING) {
            add_zeros(&result, next.size);
        } else if (++argument > last_argument) {
            vm_raise(lua, "missing argument #%d to 'pack'", argument);
        } else if (next.kind <= ITEM_FLOAT) {
            pack_number(&reader, &result, next, argument);
        } else {
            pack_string(&reader, &result, next, argument);
        }
    }
    luaL_pushresult(&result);
    return 1;
}

static int string_packsize(lua_State *lua) {
    format_reader reader = start_reader(lua);
    for (item next; read_item(&reader, &next);) {
        luaL_argcheck(lua, next.kind != ITEM_COUNTED_STRING && next.kind != ITEM_ZERO_STRING, 1,
                      "variable-length format");
        reader.offset += next.gap + next.size;
        advance(&reader, 0);
    }
    lua_pushnumber(lua, (double)reader.offset);
    return 1;
}

static const char *take_bytes(format_reader *reader, instar_text data, uint64_t count) {
    luaL_argcheck(reader->lua, count <= data.length - reader->offset, 2, "data string too short");
    advance(reader, (size_t)count);
    return data.data + reader->offset - count;
}

static uint64_t take_bits(format_reader *reader, instar_text data, item next) {
    const char *packed = take_bytes(reader, data, next.size);
    unsigned char bytes[WIDEST_INTEGER] = {0};
    for (size_t i = 0; i < next.size; i++) {
        bytes[i] = (unsigned char)packed[reader->big_endian ? next.size - 1 - i : i];
    }
    uint64_t bits = bytes_load(bytes, sizeof bits);
    if (next.kind == ITEM_SIGNED && next.size > 0 && next.size < sizeof bits) {
        bits = (uint64_t)bits_to_signed(bits, next.size);
    }
    unsigned char extension = next.kind == ITEM_SIGNED && (int64_t)bits < 0 ? UCHAR_MAX : 0;
    for (size_t i = sizeof bits; i < next.size; i++) {
        if (bytes[i] != extension) {
            vm_raise(reader->lua, "%zu-byte integer does not fit into 64 bits", next.size);
        }
    }
    return bits;
}

static void unpack_item(format_reader *reader, instar_text data, item next) {
    lua_State *lua = reader->lua;
    uint64_t length = next.size;
    switch (next.kind) {
    case ITEM_SIGNED:
        lua_pushnumber(lua, (double)(int64_t)take_bits(reader, data, next));
        return;
    case ITEM_UNSIGNED:
        lua_pushnumber(lua, (double)take_bits(reader, data, next));
        return;
    case ITEM_FLOAT:
        lua_pushnumber(lua, bits_to_float(take_bits(reader, data, next), next.size));
        return;
    case ITEM_PADDING:
        take_bytes(reader, data, next.size);
        return;
    case ITEM_ZERO_STRING:
        length = strlen(data.data + reader->offset);
        luaL_argcheck(lua, length < data.length - reader->offset, 2,
                      "unfinished string for format 'z'");
        lua_pushstring(lua, take_bytes(reader, data, length + 1));
        return;
    case ITEM_COUNTED_STRING:
        length = take_bits(reader, data, next);
        break;
    case ITEM_FIXED_STRING:
        break;
    }
    lua_pushlstring(lua, take_bytes(reader, data, length), (size_t)length);
}

static int string_unpack(lua_State *lua) {
    format_reader reader = start_reader(lua);
    instar_text data = native_check_text(lua, 2);
    int64_t position = native_optional_position(lua, 3, 1, data.length);
    luaL_argcheck(lua, position <= (int64_t)data.length + 1, 3, "initial position out of string");
    reader.offset = position > 0 ? (size_t)position - 1 : 0;
    int arguments = lua_gettop(lua);
    for (item next; read_item(&reader, &next);) {
        luaL_checkstack(lua, 2, "too many results");
        take_bytes(&reader, data, next.gap);
        unpack_item(&reader, data, next);
    }
    lua_pushnumber(lua, (double)reader.offset + 1);
    return lua_gettop(lua) - arguments;
}

void native_provide_pack(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"pack", string_pack},
        {"packsize", string_packsize},
        {"unpack", string_unpack},
        {NULL, NULL},
    };
    native_provide(lua, "native.pack", functions);
}
