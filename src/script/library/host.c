/* What the library takes from the engine: its settings, its log and its random generator. */
#include "script/library/native.h"

/* Called through the FFI, so that it compiles. lua/library/math.lua declares the same struct. */
typedef struct random_calls {
    double (*fraction)(const vm_desc *desc);
    double (*below)(const vm_desc *desc, double count);
} random_calls;

static double random_fraction(const vm_desc *desc) {
    enum {
        SPARE_BITS = 64 - 53,
    };
    return (double)(desc->random_bits(desc->user) >> SPARE_BITS) * 0x1p-53;
}

/* A whole number in [0, count), each as likely as the others. `count` is from 1 to 2^53. */
static double random_below(const vm_desc *desc, double count) {
    uint64_t range = (uint64_t)count;
    uint64_t uneven = (0 - range) % range;
    uint64_t bits = desc->random_bits(desc->user);
    while (bits < uneven) {
        bits = desc->random_bits(desc->user);
    }
    return (double)(bits % range);
}

static const vm_desc *desc_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

/* The seed is a whole number that fits 64 bits with a sign. */
static int seed_random(lua_State *lua) {
    const vm_desc *desc = desc_of(lua);
    desc->random_seed(desc->user, (uint64_t)(int64_t)luaL_checknumber(lua, 1));
    return 0;
}

static int print_line(lua_State *lua) {
    const vm_desc *desc = desc_of(lua);
    desc->print(desc->user, luaL_checkstring(lua, 1));
    return 0;
}

void native_provide_host(lua_State *lua, vm_desc *desc) {
    static const luaL_Reg functions[] = {
        {"print", print_line},
        {"seed", seed_random},
        {NULL, NULL},
    };
    static const random_calls calls = {random_fraction, random_below};
    lua_newtable(lua);
    lua_pushlightuserdata(lua, desc);
    luaL_setfuncs(lua, functions, 1);
    lua_pushlightuserdata(lua, desc);
    lua_setfield(lua, -2, "desc");
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "randomCalls");
    lua_pushnumber(lua, (double)desc->step_budget);
    lua_setfield(lua, -2, "stepBudget");
    vm_provide(lua, "native.host");
}
