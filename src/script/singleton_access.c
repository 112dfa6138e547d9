/* `World.singleton`, with its errors. lua/singleton.lua adds the compiled shortcut. */
#include "core/singleton.h"
#include "script/constructed.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

static instar_component find(scripts *host, lua_State *lua, const component_type *type) {
    instar_component found;
    if (!singleton_find(host->engine, type, &found)) {
        scripts_raise_last_error(host, lua);
    }
    return found;
}

static instar_component create(scripts *host, lua_State *lua, const component_type *type) {
    component_request few[FEW_REQUESTS];
    request_list requests =
        constructed_requests(host, lua, 1, (instar_object){0}, "World.singleton", few);
    instar_component made = find(host, lua, type); /* a constructor may have made one */
    if (made.id == 0) {
        made = singleton_create(host->engine, requests.items, requests.count);
    }
    if (made.id == 0) {
        scripts_raise_last_error(host, lua);
    }
    return made;
}

static int get(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "World.singleton");
    lua_settop(lua, 1);
    const component_type *type = class_test(host, lua, 1);
    if (!type) {
        vm_raise(lua, "World.singleton expects a component class, got %s",
                 marshal_type_name(host, lua, 1));
    }
    instar_component found = find(host, lua, type);
    proxy_push(host, lua, (found.id != 0 ? found : create(host, lua, type)).id);
    return 1;
}

void provide_singletons(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {{"get", get}, {NULL, NULL}};
    scripts_provide(host, lua, "native.singletons", functions);
}
