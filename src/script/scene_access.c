/* `Scene`. A script knows a scene by its name. */
#include "base/suggestion.h"
#include "script/marshal.h"
#include "script/modules.h"

#include <instar/object.h>
#include <instar/scene_request.h>

static const char *check_name(scripts *host, lua_State *lua, int index, const char *function) {
    instar_text name = marshal_text(lua, index);
    if (!name.data) {
        vm_raise(lua, "%s expects a scene's name, got %s", function,
                 marshal_type_name(host, lua, index));
    }
    if (strlen(name.data) < name.length) {
        vm_raise(lua, "%s: the name holds a zero byte", function);
    }
    return name.data;
}

static instar_scene check_loaded(scripts *host, lua_State *lua, int index, const char *function) {
    instar_engine *engine = host->engine;
    instar_scene scene = instar_scene_find(engine, check_name(host, lua, index, function));
    if (scene.id != 0) {
        return scene;
    }
    suggestion search = {.typed = marshal_text(lua, index)};
    while ((scene = instar_scene_next(engine, scene)).id != 0) {
        suggestion_offer(&search, instar_scene_name(engine, scene));
    }
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "no scene \"%.*s\" is loaded", QUOTED_TEXT(search.typed));
    refuse_with_suggestion(&why, search.best);
    vm_raise(lua, "%s: %s", function, why.text);
}

static instar_object check_object(scripts *host, lua_State *lua, const char *function) {
    instar_value object;
    reason why;
    if (lua_isnoneornil(lua, 1)) {
        vm_raise(lua, "%s: expected an object, got nil", function);
    }
    if (!marshal_read(host, lua, 1, INSTAR_OBJECT, &object, &why)) {
        vm_raise(lua, "%s: %s", function, why.text);
    }
    return object.as.object;
}

static int finish(scripts *host, lua_State *lua, bool succeeded) {
    return succeeded ? 0 : scripts_raise_last_error(host, lua);
}

static int request(lua_State *lua, instar_scene_action action, const char *function) {
    scripts *host = scripts_enter_scene(lua, function);
    return finish(host, lua,
                  instar_scene_request(host->engine, action, check_name(host, lua, 1, function)));
}

static int load(lua_State *lua) {
    return request(lua, INSTAR_SCENE_LOAD, "Scene.load");
}

static int unload(lua_State *lua) {
    return request(lua, INSTAR_SCENE_UNLOAD, "Scene.unload");
}

static int switch_to(lua_State *lua) {
    return request(lua, INSTAR_SCENE_SWITCH, "Scene.switch");
}

static int create(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Scene.create");
    const char *name = check_name(host, lua, 1, "Scene.create");
    reason why;
    if (!name_check(name, "the name", &why)) {
        vm_raise(lua, "Scene.create: %s", why.text);
    }
    return finish(host, lua,
                  instar_scene_find(host->engine, name).id != 0 ||
                      instar_scene_create(host->engine, name).id != 0);
}

static int is_loaded(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Scene.isLoaded");
    const char *name = check_name(host, lua, 1, "Scene.isLoaded");
    lua_pushboolean(lua, instar_scene_find(host->engine, name).id != 0);
    return 1;
}

static int list(lua_State *lua) {
    instar_engine *engine = scripts_enter_scene(lua, "Scene.list")->engine;
    instar_scene scene = {0};
    lua_newtable(lua);
    for (int position = 1; (scene = instar_scene_next(engine, scene)).id != 0; position++) {
        lua_pushstring(lua, instar_scene_name(engine, scene));
        lua_rawseti(lua, -2, position);
    }
    return 1;
}

static int active(lua_State *lua) {
    instar_engine *engine = scripts_enter_scene(lua, "Scene.active")->engine;
    instar_scene scene = instar_engine_active_scene(engine);
    lua_pushstring(lua, scene.id != 0 ? instar_scene_name(engine, scene) : NULL);
    return 1;
}

static int set_active(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Scene.setActive");
    instar_scene scene = check_loaded(host, lua, 1, "Scene.setActive");
    return finish(host, lua, instar_engine_set_active_scene(host->engine, scene));
}

static int scene_of(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Scene.of");
    instar_scene scene = instar_object_scene(host->engine, check_object(host, lua, "Scene.of"));
    finish(host, lua, scene.id != 0);
    lua_pushstring(lua, instar_scene_name(host->engine, scene));
    return 1;
}

static int move(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Scene.move");
    instar_object object = check_object(host, lua, "Scene.move");
    instar_scene scene = check_loaded(host, lua, 2, "Scene.move");
    return finish(host, lua, instar_object_set_scene(host->engine, object, scene));
}

void provide_scenes(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"load", load},
        {"unload", unload},
        {"switch", switch_to},
        {"create", create},
        {"isLoaded", is_loaded},
        {"list", list},
        {"active", active},
        {"setActive", set_active},
        {"of", scene_of},
        {"move", move},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.scenes", functions);
}
