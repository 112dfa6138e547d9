#include "script/edge_access.h"

#include "core/relationship.h"
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <instar/component.h>

enum {
    TARGET_ARGUMENT = 3,
};

/* Compiled code calls these through the FFI, so none may touch the VM. NO_INDEX is -1 to it. */
typedef struct edge_calls {
    uint32_t (*find)(const pool *edges, uint32_t owner, uint32_t target);
} edge_calls;

instar_component edge_for_argument(scripts *host, lua_State *lua, const object_call *call) {
    instar_object target = {proxy_test(lua, TARGET_ARGUMENT)};
    if (!type_is_relationship(call->type)) {
        vm_raise(lua, "%s takes one class, and a target only for a relationship, which %s is not",
                 call->method, type_name(call->type));
    }
    if (handle_tag(target.id) != TAG_OBJECT) {
        vm_raise(lua, "%s expects an object as the target of %s, got %s", call->method,
                 type_name(call->type), marshal_type_name(host, lua, TARGET_ARGUMENT));
    }
    return edge_between(host->engine, call->type, call->owner, target);
}

/* A list, so that the loop over it may add and remove. */
static int push_edges(scripts *host, lua_State *lua, const object_call *call, edge_end end) {
    if (!type_is_relationship(call->type)) {
        vm_raise(lua, "%s expects a relationship, and %s is none", call->method,
                 type_name(call->type));
    }
    lua_newtable(lua);
    int count = 0;
    for (instar_component edge = edge_first(call->type, end, call->owner); edge.id != 0;
         edge = edge_next(call->type, end, edge)) {
        proxy_push(host, lua, edge.id);
        lua_rawseti(lua, -2, ++count);
    }
    native_charge(lua, (size_t)count);
    return count;
}

bool edge_remove_all(scripts *host, lua_State *lua, const object_call *call) {
    int count = push_edges(host, lua, call, EDGE_OWNER);
    for (int position = 1; position <= count; position++) {
        lua_rawgeti(lua, -1, position);
        instar_component edge = {proxy_test(lua, -1)};
        lua_pop(lua, 1);
        if (instar_component_is_alive(host->engine, edge) &&
            !instar_component_remove(host->engine, edge)) {
            scripts_raise_last_error(host, lua);
        }
    }
    return count > 0;
}

static int list(lua_State *lua, const char *method, edge_end end) {
    scripts *host = scripts_enter(lua);
    object_call call = object_call_check(host, lua, method);
    push_edges(host, lua, &call, end);
    return 1;
}

static int outgoing(lua_State *lua) {
    return list(lua, "outgoing", EDGE_OWNER);
}

static int incoming(lua_State *lua) {
    return list(lua, "incoming", EDGE_TARGET);
}

void provide_edges(scripts *host, lua_State *lua) {
    static const edge_calls calls = {edges_find};
    static const luaL_Reg functions[] = {
        {"outgoing", outgoing}, {"incoming", incoming}, {NULL, NULL}};
    scripts_provide(host, lua, "native.edges", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
}
