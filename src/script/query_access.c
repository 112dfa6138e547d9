/* `World`. A script's loop runs over a list of handles made when it begins, and not over rows, so
 * that leaving it early leaves nothing open; lua/world.lua is the other half. */
#include "script/modules.h"

#include <instar/query.h>

/* Compiled code calls these through the FFI, so none may touch the VM. */
typedef struct query_calls {
    double (*version)(const instar_engine *engine, uint64_t query);
    int32_t (*most_matches)(const instar_engine *engine, uint64_t query);
    int32_t (*collect)(instar_engine *engine, uint64_t query, uint64_t *handles);
    int32_t (*count)(const instar_engine *engine, uint32_t tag);
} query_calls;

static double version(const instar_engine *engine, uint64_t query) {
    return (double)query_version(engine, (instar_query){query});
}

static int32_t most_matches(const instar_engine *engine, uint64_t query) {
    return (int32_t)query_most_matches(engine, (instar_query){query});
}

static int32_t collect(instar_engine *engine, uint64_t query, uint64_t *handles) {
    return (int32_t)query_collect(engine, (instar_query){query}, handles);
}

static int32_t count(const instar_engine *engine, uint32_t tag) {
    return (int32_t)registry_type(&engine->types, tag)->pool.live_count;
}

/* create(tags): the query's slot and stamp. It lives as long as the engine. */
static int create(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_query_desc desc = {0};
    for (int i = 0; i < INSTAR_MAX_QUERY_TERMS; i++) {
        lua_rawgeti(lua, 1, i + 1);
        desc.terms[i] = (instar_query_term){{(uint32_t)lua_tointeger(lua, -1)}, .read_only = true};
        lua_pop(lua, 1);
    }
    instar_query query = instar_query_create(host->engine, &desc);
    if (query.id == 0) {
        return scripts_raise_last_error(host, lua);
    }
    lua_pushnumber(lua, handle_index(query.id));
    lua_pushnumber(lua, handle_stamp(query.id));
    return 2;
}

/* checkScene(function): raises at a script's top level. */
static int check_scene(lua_State *lua) {
    scripts_enter_scene(lua, lua_tostring(lua, 1));
    return 0;
}

void provide_queries(scripts *host, lua_State *lua) {
    static const query_calls calls = {version, most_matches, collect, count};
    static const luaL_Reg functions[] = {
        {"create", create}, {"checkScene", check_scene}, {NULL, NULL}};
    scripts_provide(host, lua, "native.queries", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    lua_pushinteger(lua, INSTAR_MAX_QUERY_TERMS);
    lua_setfield(lua, -2, "MAX_TERMS");
}
