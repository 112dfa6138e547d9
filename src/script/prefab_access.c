/* `Prefab`. */
#include "files/prefab_spawn.h"
#include "script/constructed.h"
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <instar/object.h>

enum {
    STEPS_FOR_AN_OBJECT = 40, /* as for GameObject.spawn */
};

static instar_object check_object(scripts *host, lua_State *lua, const char *function) {
    instar_object object = {proxy_test(lua, 1)};
    if (handle_tag(object.id) != TAG_OBJECT) {
        vm_raise(lua, "%s expects an object, got %s", function, marshal_type_name(host, lua, 1));
    }
    if (!instar_object_is_alive(host->engine, object)) {
        vm_raise(lua, "%s: the object has been destroyed", function);
    }
    return object;
}

static const prefab_version *check_prefab(scripts *host, lua_State *lua, int index,
                                          const char *function) {
    instar_text name = marshal_text(lua, index);
    if (!name.data || strlen(name.data) < name.length) {
        vm_raise(lua, "%s expects a prefab's name, got %s", function,
                 name.data ? "text with a zero byte" : marshal_type_name(host, lua, index));
    }
    const prefab *found = prefab_require(host->engine, name.data, "instantiate");
    host->lua = lua; /* reading it may have run `migrate` */
    if (!found) {
        scripts_raise_last_error(host, lua);
    }
    return found ? found->latest : NULL;
}

static const void *row_of_root(const void *version, const component_type *type) {
    return prefab_root_row(version, type);
}

static int spawn_under(scripts *host, lua_State *lua, instar_object parent, const char *function) {
    int name = parent.id != 0 ? 2 : 1;
    const prefab_version *version = check_prefab(host, lua, name, function);
    uint64_t types_version = host->engine->types.version;
    component_request few[FEW_REQUESTS];
    request_list requests = constructed_requests_over(
        host, lua, name + 1, (constructed_base){.row_of = row_of_root, .user = version}, function,
        few);
    if (host->engine->types.version != types_version && content_is_outdated(&version->objects)) {
        vm_raise(lua, "%s: a constructor has changed the prefab's schemas", function);
    }
    native_charge(lua, STEPS_FOR_AN_OBJECT * version->objects.objects.count);
    spawn_desc desc = {
        .parent = parent, .requests = requests.items, .request_count = requests.count};
    instar_object root = prefab_spawn(host->engine, version, &desc);
    if (root.id == 0) {
        return scripts_raise_last_error(host, lua);
    }
    proxy_push_new(host, lua, root.id);
    return 1;
}

static int spawn(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Prefab.spawn");
    return spawn_under(host, lua, (instar_object){0}, "Prefab.spawn");
}

static int spawn_child(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Prefab.spawnChild");
    return spawn_under(host, lua, check_object(host, lua, "Prefab.spawnChild"),
                       "Prefab.spawnChild");
}

static int name_of(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Prefab.nameOf");
    lua_pushstring(lua, instar_prefab_name(host->engine, check_object(host, lua, "Prefab.nameOf")));
    return 1;
}

static int root_of(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Prefab.rootOf");
    proxy_push(host, lua,
               instar_prefab_root(host->engine, check_object(host, lua, "Prefab.rootOf")).id);
    return 1;
}

void provide_prefabs(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"spawn", spawn}, {"spawnChild", spawn_child}, {"nameOf", name_of}, {"rootOf", root_of},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.prefabs", functions);
}
