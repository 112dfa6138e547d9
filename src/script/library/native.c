#include "script/library/native.h"

#include <math.h>

enum {
    BYTES_PER_STEP = 256, /* as in lua/budget.lua */
};

void native_provide(lua_State *lua, const char *module, const luaL_Reg *functions) {
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    vm_provide(lua, module);
}

instar_text native_check_text(lua_State *lua, int argument) {
    if (lua_type(lua, argument) == LUA_TNUMBER) {
        native_push_number_text(lua, lua_tonumber(lua, argument));
        lua_replace(lua, argument);
    }
    instar_text text = {0};
    text.data = luaL_checklstring(lua, argument, &text.length);
    return text;
}

int64_t native_check_integer(lua_State *lua, int argument) {
    double number = luaL_checknumber(lua, argument);
    luaL_argcheck(lua, fabs(number) <= 0x1p62, argument, "number has no integer representation");
    return (int64_t)number;
}

int64_t native_optional_integer(lua_State *lua, int argument, int64_t fallback) {
    return lua_isnoneornil(lua, argument) ? fallback : native_check_integer(lua, argument);
}

uint64_t native_bits_of(double number) {
    if (fabs(number) < 0x1p63) {
        return (uint64_t)(int64_t)number;
    }
    uint64_t magnitude = isfinite(number) ? (uint64_t)fmod(fabs(number), 0x1p64) : 0;
    return number < 0 ? 0 - magnitude : magnitude;
}

uint64_t native_check_bits(lua_State *lua, int argument) {
    return native_bits_of(luaL_checknumber(lua, argument));
}

int64_t native_optional_position(lua_State *lua, int argument, int64_t fallback, size_t length) {
    int64_t position = native_optional_integer(lua, argument, fallback);
    if (position < 0) {
        position += (int64_t)length + 1;
    }
    return position < 0 ? 0 : position;
}

void native_charge(lua_State *lua, size_t steps) {
    vm_require(lua, "budget");
    lua_getfield(lua, -1, "charge");
    lua_pushnumber(lua, (double)steps);
    lua_call(lua, 1, 0);
    lua_pop(lua, 1);
}

void native_charge_bytes(lua_State *lua, size_t bytes) {
    if (bytes >= BYTES_PER_STEP) {
        native_charge(lua, bytes / BYTES_PER_STEP);
    }
}
