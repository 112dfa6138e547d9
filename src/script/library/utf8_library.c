/* Luau's utf8 library. Positions count bytes from one. */
#include "script/library/native.h"

#include "base/utf8.h"

enum {
    LAST_CODE_POINT = 0x10FFFF,
};

/* The zero after the text is not one. */
static bool is_continuation(instar_text text, int64_t position) {
    return ((unsigned char)text.data[position - 1] & 0xC0U) == 0x80U;
}

/* The length of the character at a position within the text, or zero if it is not valid. */
static int64_t decode_at(instar_text text, int64_t position, uint32_t *code_point) {
    size_t offset = (size_t)position - 1;
    return (int64_t)utf8_decode(text.data + offset, text.length - offset, code_point);
}

static int64_t push_code_point(lua_State *lua, instar_text text, int64_t position) {
    uint32_t code_point = 0;
    int64_t length = decode_at(text, position, &code_point);
    if (length == 0) {
        vm_raise(lua, "invalid UTF-8 code at byte %d", (int)position);
    }
    lua_pushnumber(lua, code_point);
    return length;
}

static int library_char(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_Buffer result;
    luaL_buffinit(lua, &result);
    for (int argument = 1; argument <= count; argument++) {
        int64_t code_point = native_check_integer(lua, argument);
        luaL_argcheck(lua, code_point >= 0 && code_point <= LAST_CODE_POINT, argument,
                      "value out of range");
        char bytes[UTF8_MAX_BYTES];
        luaL_addlstring(&result, bytes, utf8_encode((uint32_t)code_point, bytes));
    }
    luaL_pushresult(&result);
    return 1;
}

static int library_codepoint(lua_State *lua) {
    instar_text text = native_check_text(lua, 1);
    int64_t position = native_optional_position(lua, 2, 1, text.length);
    int64_t last = native_optional_position(lua, 3, position, text.length);
    luaL_argcheck(lua, position >= 1, 2, "out of range");
    luaL_argcheck(lua, last <= (int64_t)text.length, 3, "out of range");
    int count = 0;
    for (; position <= last; count++) {
        luaL_checkstack(lua, 1, "string slice too long");
        position += push_code_point(lua, text, position);
    }
    return count;
}

static int library_len(lua_State *lua) {
    instar_text text = native_check_text(lua, 1);
    int64_t position = native_optional_position(lua, 2, 1, text.length);
    int64_t last = native_optional_position(lua, 3, -1, text.length);
    luaL_argcheck(lua, position >= 1 && position <= (int64_t)text.length + 1, 2,
                  "initial position out of string");
    luaL_argcheck(lua, last <= (int64_t)text.length, 3, "final position out of string");
    native_charge_bytes(lua, last > position ? (size_t)(last - position) : 0);
    int count = 0;
    for (; position <= last; count++) {
        uint32_t code_point = 0;
        int64_t length = decode_at(text, position, &code_point);
        if (length == 0) {
            lua_pushnil(lua);
            lua_pushnumber(lua, (double)position);
            return 2;
        }
        position += length;
    }
    lua_pushinteger(lua, count);
    return 1;
}

/* Moves by whole characters from the start of one. Zero if that leaves the text. */
static int64_t move_by(instar_text text, int64_t position, int64_t characters) {
    int64_t direction = characters < 0 ? -1 : 1;
    int64_t edge = characters < 0 ? 1 : (int64_t)text.length + 1;
    for (; characters != 0; characters -= direction) {
        if (position == edge) {
            return 0;
        }
        do {
            position += direction;
        } while (position != edge && is_continuation(text, position));
    }
    return position;
}

static int library_offset(lua_State *lua) {
    instar_text text = native_check_text(lua, 1);
    int64_t count = native_check_integer(lua, 2);
    int64_t end = (int64_t)text.length + 1;
    int64_t start = native_optional_position(lua, 3, count >= 0 ? 1 : end, text.length);
    luaL_argcheck(lua, start >= 1 && start <= end, 3, "position out of range");
    int64_t position = start;
    if (count == 0) {
        while (position > 1 && is_continuation(text, position)) {
            position--;
        }
    } else if (is_continuation(text, position)) {
        vm_raise(lua, "initial position is a continuation byte");
    } else {
        position = move_by(text, position, count > 0 ? count - 1 : count);
    }
    if (position == 0) {
        native_charge_bytes(lua, (size_t)(count > 0 ? end - start : start));
        lua_pushnil(lua);
    } else {
        native_charge_bytes(lua, (size_t)(count > 0 ? position - start : start - position));
        lua_pushnumber(lua, (double)position);
    }
    return 1;
}

static int next_code(lua_State *lua) {
    instar_text text = native_check_text(lua, 1);
    int64_t position = native_check_integer(lua, 2);
    if (position < 1) {
        position = 1;
    } else if (position <= (int64_t)text.length) {
        uint32_t previous = 0;
        int64_t length = decode_at(text, position, &previous);
        position += length > 0 ? length : 1;
    }
    if (position > (int64_t)text.length) {
        return 0;
    }
    lua_pushnumber(lua, (double)position);
    push_code_point(lua, text, position);
    return 2;
}

static int library_codes(lua_State *lua) {
    native_check_text(lua, 1);
    lua_pushcfunction(lua, next_code);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

void native_provide_utf8(lua_State *lua) {
    static const char one_character[] = "[\0-\x7F\xC2-\xF4][\x80-\xBF]*";
    static const luaL_Reg functions[] = {
        {"char", library_char}, {"codepoint", library_codepoint}, {"codes", library_codes},
        {"len", library_len},   {"offset", library_offset},       {NULL, NULL},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_pushlstring(lua, one_character, sizeof one_character - 1);
    lua_setfield(lua, -2, "charpattern");
    vm_provide(lua, "native.utf8");
}
