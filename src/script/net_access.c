/* The C half of `Net`. */
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <instar/object.h>
#include <instar/players.h>

static int push_player(lua_State *lua, uint32_t player) {
    if (player != 0) {
        lua_pushnumber(lua, player);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int is_server(lua_State *lua) {
    lua_pushboolean(lua, instar_net_is_server(scripts_enter_scene(lua, "Net.isServer")->engine));
    return 1;
}

static int local_player(lua_State *lua) {
    const scripts *host = scripts_enter_scene(lua, "Net.localPlayer");
    return push_player(lua, instar_net_local_player(host->engine));
}

static int sender(lua_State *lua) {
    return push_player(lua, instar_net_sender(scripts_enter_scene(lua, "Net.sender")->engine));
}

static int owner(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Net.owner");
    instar_object object = {proxy_test(lua, 1)};
    if (handle_tag(object.id) != TAG_OBJECT) {
        vm_raise(lua, "Net.owner expects an object, got %s%s", marshal_type_name(host, lua, 1),
                 object.id != 0 ? "; pass its gameObject" : "");
    }
    if (!instar_object_is_alive(host->engine, object)) {
        vm_raise(lua, "Net.owner: the object has been destroyed");
    }
    return push_player(lua, instar_net_owner(host->engine, object));
}

static int players(lua_State *lua) {
    const scripts *host = scripts_enter_scene(lua, "Net.players");
    int position = 0;
    lua_newtable(lua);
    for (uint32_t player = 1; player <= INSTAR_MAX_PLAYERS; player++) {
        if (instar_net_has_player(host->engine, player)) {
            lua_pushnumber(lua, player);
            lua_rawseti(lua, -2, ++position);
        }
    }
    return 1;
}

void provide_net(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"isServer", is_server}, {"localPlayer", local_player}, {"sender", sender},
        {"owner", owner},        {"players", players},          {NULL, NULL},
    };
    scripts_provide(host, lua, "native.net", functions);
}
