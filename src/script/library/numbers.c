/* Numbers as Luau prints them, and the maths that LuaJIT cannot be left to do. */
#include "script/library/native.h"

#include "base/number_text.h"
#include "script/library/noise.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Luau writes no exponent while the decimal point is this near to the first digit. */
enum {
    LOWEST_POINT = -5,
    HIGHEST_POINT = 21,
    TEXT_SIZE = 64,
};

/* Called through the FFI. lua/library/math.lua declares the same struct. */
typedef struct math_calls {
    double (*pow)(double, double);
    double (*fmod)(double, double);
    double (*round)(double);
    double (*noise)(double, double, double);
} math_calls;

static void format_finite(double number, char text[TEXT_SIZE]) {
    static const char zeros[] = "000000000000000000000";
    const char *sign = signbit(number) ? "-" : "";
    decimal shortest = number == 0 ? (decimal){0} : decimal_from_double(fabs(number));
    char digits[sizeof "18446744073709551615"];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, shortest.digits);
    int point = count + shortest.exponent;
    if (point < LOWEST_POINT || point > HIGHEST_POINT) {
        (void)snprintf(text, TEXT_SIZE, "%s%c%s%se%+03d", sign, digits[0], count > 1 ? "." : "",
                       digits + 1, point - 1);
    } else if (point <= 0) {
        (void)snprintf(text, TEXT_SIZE, "%s0.%.*s%s", sign, -point, zeros, digits);
    } else if (point < count) {
        (void)snprintf(text, TEXT_SIZE, "%s%.*s.%s", sign, point, digits, digits + point);
    } else {
        (void)snprintf(text, TEXT_SIZE, "%s%s%.*s", sign, digits, point - count, zeros);
    }
}

void native_push_number_text(lua_State *lua, double number) {
    if (isnan(number)) {
        lua_pushliteral(lua, "nan");
    } else if (isinf(number)) {
        lua_pushstring(lua, number < 0 ? "-inf" : "inf");
    } else {
        char text[TEXT_SIZE];
        format_finite(number, text);
        lua_pushstring(lua, text);
    }
}

static int number_to_text(lua_State *lua) {
    native_push_number_text(lua, luaL_checknumber(lua, 1));
    return 1;
}

void native_provide_numbers(lua_State *lua) {
    static const math_calls calls = {pow, fmod, round, perlin_noise};
    lua_newtable(lua);
    lua_pushcfunction(lua, number_to_text);
    lua_setfield(lua, -2, "text");
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "mathCalls");
    vm_provide(lua, "native.numbers");
}
