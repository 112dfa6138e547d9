/* A classic C function on Lua 5.4. It checks only the types of its arguments, where Instar also
 * checks their limits and the result.
 *
 * Usage: host_call CALLS ROUNDS. Prints the best round's seconds, and the sum of the results. */
#include "host_call.h"
#include "clock.h"

#include <lauxlib.h>
#include <lua.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int scale(lua_State *lua) {
    lua_pushnumber(lua, luaL_checknumber(lua, 1) * luaL_checknumber(lua, 2));
    return 1;
}

int main(int word_count, char **words) {
    lua_State *lua = word_count == 3 ? luaL_newstate() : NULL;
    if (!lua || luaL_dofile(lua, HOST_CALL_SCRIPT) != LUA_OK) {
        return EXIT_FAILURE;
    }
    lua_register(lua, "scale", scale);
    double best = HUGE_VAL;
    double sum = 0;
    for (long rounds = strtol(words[2], NULL, 10); rounds > 0; rounds--) {
        lua_pushvalue(lua, 1);
        lua_pushinteger(lua, strtol(words[1], NULL, 10));
        double start = now();
        lua_call(lua, 1, 1);
        best = fmin(best, now() - start);
        sum = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    printf("%a %a\n", best, sum);
    lua_close(lua);
    return EXIT_SUCCESS;
}
