/* `World`. A script's loop runs over a list of handles made when it begins, and not over rows, so
 * that leaving it early leaves nothing open; lua/query.lua is the other half. */
#include "core/query_list.h"
#include "script/modules.h"
#include "script/proxy.h"

/* lua/query.lua declares it too. */
typedef struct match_list {
    instar_query query;
    instar_object targets[INSTAR_MAX_QUERY_TERMS];
    uint64_t handles[];
} match_list;

/* Compiled code calls these through the FFI, so none may touch the VM. */
typedef struct query_calls {
    double (*version)(const instar_engine *engine, const match_list *list);
    int32_t (*most_matches)(instar_engine *engine, const match_list *list);
    int32_t (*collect)(instar_engine *engine, match_list *list);
    int32_t (*skip_lapsed)(const instar_engine *engine, match_list *list, int32_t position,
                           int32_t end);
    int32_t (*count)(const instar_engine *engine, uint32_t tag);
} query_calls;

static double version(const instar_engine *engine, const match_list *list) {
    return (double)query_version(engine, list->query);
}

static int32_t most_matches(instar_engine *engine, const match_list *list) {
    return (int32_t)query_most_matches(engine, list->query, list->targets);
}

static int32_t collect(instar_engine *engine, match_list *list) {
    return (int32_t)query_collect(engine, list->query, list->targets, list->handles);
}

static int32_t skip_lapsed(const instar_engine *engine, match_list *list, int32_t position,
                           int32_t end) {
    return (int32_t)query_skip_lapsed(engine, list->query, list->targets, list->handles,
                                      (size_t)position, (size_t)end);
}

static int32_t count(const instar_engine *engine, uint32_t tag) {
    return (int32_t)registry_type(&engine->types, tag)->pool.live_count;
}

static instar_query_term read_term(const instar_engine *engine, lua_State *lua, int term) {
    lua_getfield(lua, term, "optional");
    lua_getfield(lua, term, "excluded");
    lua_getfield(lua, term, "binding");
    lua_getfield(lua, -1, "tag");
    return (instar_query_term){.type =
                                   type_with_tag(&engine->types, (uint32_t)lua_tointeger(lua, -1)),
                               .optional = lua_toboolean(lua, term + 1),
                               .excluded = lua_toboolean(lua, term + 2)};
}

/* create(terms, includeInactive): the query's slot and stamp. It lives as long as the engine. */
static int create(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_query_desc desc = {.include_inactive = lua_toboolean(lua, 2)};
    for (size_t i = 0; i < INSTAR_MAX_QUERY_TERMS && i < lua_objlen(lua, 1); i++) {
        lua_settop(lua, 1);
        lua_rawgeti(lua, 1, (int)i + 1);
        desc.terms[i] = read_term(host->engine, lua, 2);
    }
    instar_query query = instar_query_create(host->engine, &desc);
    if (query.id == 0) {
        return scripts_raise_last_error(host, lua);
    }
    lua_pushnumber(lua, handle_index(query.id));
    lua_pushnumber(lua, handle_stamp(query.id));
    return 2;
}

/* proxiesAt(list, position, pins): one match, for when the JIT is off and the FFI is slow. */
static int proxies_at(lua_State *lua) {
    enum {
        LIST = 1,
        POSITION,
        PINS,
        PINNED
    };
    scripts *host = scripts_enter(lua);
    const match_list *list = lua_topointer(lua, LIST);
    const uint64_t *match = &list->handles[lua_tointeger(lua, POSITION)];
    luaL_checkstack(lua, INSTAR_MAX_QUERY_TERMS + LUA_MINSTACK, "a query's results");
    lua_settop(lua, PINNED);
    for (size_t i = 0, count = lua_objlen(lua, PINS); i < count; i++) {
        lua_rawgeti(lua, PINS, (int)i + 1);
        lua_replace(lua, PINNED);
        if (match[i] != 0) {
            proxy_push_pinned(host, lua, PINNED, match[i]);
        } else if (lua_toboolean(lua, PINNED)) {
            lua_pushnil(lua);
        }
    }
    return lua_gettop(lua) - PINNED;
}

/* checkScene(function): raises at a script's top level. */
static int check_scene(lua_State *lua) {
    scripts_enter_scene(lua, lua_tostring(lua, 1));
    return 0;
}

void provide_queries(scripts *host, lua_State *lua) {
    static const query_calls calls = {version, most_matches, collect, skip_lapsed, count};
    static const luaL_Reg functions[] = {
        {"create", create}, {"proxiesAt", proxies_at}, {"checkScene", check_scene}, {NULL, NULL}};
    scripts_provide(host, lua, "native.queries", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    lua_pushlightuserdata(lua, &host->engine->storage.change_count);
    lua_setfield(lua, -2, "changeCount");
    lua_pushinteger(lua, INSTAR_MAX_QUERY_TERMS);
    lua_setfield(lua, -2, "MAX_TERMS");
}
