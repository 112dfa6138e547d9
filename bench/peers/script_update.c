/* Lua 5.4 with a C `__index`, bound as a careful engine would bind it: an instance is a cached
 * userdata that holds a handle, a field is found by one look-up of its interned name, each access
 * checks the handle, each write checks the value, and each call is protected.
 *
 * Usage: script_update CLASSES FRAMES. Prints the best frame's seconds, and the sum of all x. */
#include "script_update.h"
#include "clock.h"

#include <lauxlib.h>
#include <lua.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct mover {
    double x, y, vx, vy, speed;
    bool enabled;
} mover;

typedef struct slot {
    uint32_t row, generation;
} slot;

typedef struct pool {
    mover *rows;
    slot *slots;
    uint32_t count;
} pool;

typedef struct handle {
    const pool *owner;
    uint32_t index, generation;
} handle;

typedef struct field {
    const char *name;
    size_t offset;
    bool is_flag;
} field;

static const field fields[] = {
    {"x", offsetof(mover, x), false},         {"y", offsetof(mover, y), false},
    {"vx", offsetof(mover, vx), false},       {"vy", offsetof(mover, vy), false},
    {"speed", offsetof(mover, speed), false}, {"enabled", offsetof(mover, enabled), true},
};

/* The metatable is locked, so the first argument needs no check of its type. */
static void *find_field(lua_State *lua, bool *is_flag) {
    const handle *instance = lua_touserdata(lua, 1);
    const pool *owner = instance->owner;
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(1));
    const field *found = lua_touserdata(lua, -1);
    if (!found || instance->index >= owner->count ||
        owner->slots[instance->index].generation != instance->generation) {
        luaL_error(lua, "no such field, or the component has been destroyed");
        abort();
    }
    *is_flag = found->is_flag;
    return (char *)&owner->rows[owner->slots[instance->index].row] + found->offset;
}

static int read_field(lua_State *lua) {
    bool is_flag = false;
    const void *place = find_field(lua, &is_flag);
    if (is_flag) {
        lua_pushboolean(lua, *(const bool *)place);
    } else {
        lua_pushnumber(lua, *(const double *)place);
    }
    return 1;
}

static int write_field(lua_State *lua) {
    bool is_flag = false;
    void *place = find_field(lua, &is_flag);
    if (is_flag) {
        luaL_checktype(lua, 3, LUA_TBOOLEAN);
        *(bool *)place = lua_toboolean(lua, 3);
    } else {
        double number = luaL_checknumber(lua, 3);
        luaL_argcheck(lua, isfinite(number), 3, "not finite");
        *(double *)place = number;
    }
    return 0;
}

static void push_metatable(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"__index", read_field}, {"__newindex", write_field}, {NULL, NULL}};
    lua_newtable(lua);
    lua_newtable(lua);
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        lua_pushlightuserdata(lua, (void *)&fields[i]);
        lua_setfield(lua, -2, fields[i].name);
    }
    luaL_setfuncs(lua, functions, 1);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

/* Leaves the class's Update and the list of its instances on the stack. */
static const pool *push_class(lua_State *lua, uint32_t count) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    pool *owner = lua_newuserdatauv(lua, sizeof(pool) + count * (sizeof(mover) + sizeof(slot)), 0);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    mover *rows = (mover *)(owner + 1);
    *owner = (pool){rows, (slot *)(rows + count), count};
    if (luaL_dofile(lua, UPDATE_SCRIPT) != LUA_OK) {
        lua_error(lua);
    }
    lua_createtable(lua, (int)count, 0);
    push_metatable(lua);
    for (uint32_t row = 0; row < count; row++) {
        rows[row] = (mover){.vx = 1, .vy = 2, .speed = 1.5, .enabled = true};
        owner->slots[row] = (slot){row, 1};
        *(handle *)lua_newuserdatauv(lua, sizeof(handle), 0) = (handle){owner, row, 1};
        lua_pushvalue(lua, -2);
        lua_setmetatable(lua, -2);
        lua_rawseti(lua, -3, row + 1);
    }
    lua_pop(lua, 1);
    return owner;
}

static double time_frame(lua_State *lua, uint32_t count) {
    double start = now();
    for (int update = 1, top = lua_gettop(lua); update < top; update += 2) {
        for (uint32_t row = 0; row < count; row++) {
            lua_pushvalue(lua, update);
            lua_rawgeti(lua, update + 1, row + 1);
            lua_pushnumber(lua, 1.0 / 60);
            if (lua_pcall(lua, 2, 0, 0) != LUA_OK) {
                lua_error(lua);
            }
        }
    }
    return now() - start;
}

int main(int word_count, char **words) {
    long classes = word_count == 3 ? strtol(words[1], NULL, 10) : 0;
    lua_State *lua = classes >= 1 && classes <= UPDATE_MOST_CLASSES ? luaL_newstate() : NULL;
    if (!lua) {
        return EXIT_FAILURE;
    }
    uint32_t count = (uint32_t)(UPDATE_INSTANCES / classes);
    const pool *pools[UPDATE_MOST_CLASSES];
    for (long i = 0; i < classes; i++) {
        pools[i] = push_class(lua, count);
    }
    double best = HUGE_VAL;
    for (long frames = strtol(words[2], NULL, 10); frames > 0; frames--) {
        best = fmin(best, time_frame(lua, count));
    }
    double sum = 0;
    for (long i = 0; i < classes; i++) {
        for (uint32_t row = 0; row < count; row++) {
            sum += pools[i]->rows[row].x;
        }
    }
    printf("%a %a\n", best, sum);
    lua_close(lua);
    return EXIT_SUCCESS;
}
