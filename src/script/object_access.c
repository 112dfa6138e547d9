/* `GameObject`, and what an object has and does. lua/game_object.lua adds compiled shortcuts. */
#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/object.h"
#include "script/constructed.h"
#include "script/edge_access.h"
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <instar/component.h>
#include <instar/object.h>

enum {
    /* What the step budget is charged, so that an endless loop of these ends before memory does. */
    STEPS_TO_CHANGE_THE_WORLD = 40,
    OBJECTS_SEARCHED_IN_A_STEP = 8,
    UPVALUE_METHODS = 2,
};

typedef enum property {
    PROPERTY_NAME,
    PROPERTY_ID,
    PROPERTY_PARENT,
    PROPERTY_ACTIVE,
    PROPERTY_UNKNOWN,
} property;

static const char *const property_names[] = {"name", "id", "parent", "active"};

/* The object that a method was called on. It may be dead. */
static instar_object check_self(scripts *host, lua_State *lua, const char *method) {
    uint64_t handle = proxy_test(lua, 1);
    if (handle_tag(handle) != TAG_OBJECT) {
        vm_raise(lua, "call %s on an object with a colon, as in object:%s(...); it got %s", method,
                 method, marshal_type_name(host, lua, 1));
    }
    return (instar_object){handle};
}

static component_type *check_class(scripts *host, lua_State *lua, int index, const char *function) {
    component_type *type = lua_istable(lua, index) ? class_test(host, lua, index) : NULL;
    if (!type) {
        vm_raise(lua, "%s expects a component class, got %s%s", function,
                 marshal_type_name(host, lua, index),
                 lua_type(lua, index) == LUA_TSTRING ? "; Component.find gives a name's class"
                                                     : "");
    }
    return type;
}

static instar_value check_value(scripts *host, lua_State *lua, int index, instar_kind kind,
                                const char *what) {
    instar_value value;
    reason why;
    lua_settop(lua, lua_gettop(lua) < index ? index : lua_gettop(lua));
    if (!marshal_read(host, lua, index, kind, &value, &why)) {
        vm_raise(lua, "%s: %s", what, why.text);
    }
    return value;
}

static int finish(scripts *host, lua_State *lua, bool succeeded) {
    return succeeded ? 0 : scripts_raise_last_error(host, lua);
}

static int return_new(scripts *host, lua_State *lua, uint64_t handle) {
    finish(host, lua, handle != 0);
    proxy_push_new(host, lua, handle);
    return 1;
}

static int spawn(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "GameObject.spawn");
    instar_text name =
        lua_isnoneornil(lua, 1)
            ? (instar_text){0}
            : check_value(host, lua, 1, INSTAR_STRING, "GameObject.spawn's name").as.text;
    lua_settop(lua, lua_gettop(lua) > 0 ? lua_gettop(lua) : 1);
    component_request few[FEW_REQUESTS];
    request_list requests =
        constructed_requests(host, lua, 2, (instar_object){0}, "GameObject.spawn", few);
    native_charge(lua, STEPS_TO_CHANGE_THE_WORLD);
    instar_scene scene = instar_engine_active_scene(host->engine);
    if (scene.id == 0) {
        vm_raise(lua, "cannot spawn \"%.*s\": no scene is loaded", QUOTED_TEXT(name));
    }
    return return_new(host, lua,
                      object_spawn(host->engine, scene, name, requests.items, requests.count).id);
}

static int find(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "GameObject.find");
    instar_text name = check_value(host, lua, 1, INSTAR_STRING, "GameObject.find's name").as.text;
    instar_object found = object_find(host->engine, name);
    size_t searched = found.id != 0 ? handle_index(found.id) : host->engine->objects.records.count;
    native_charge(lua, searched / OBJECTS_SEARCHED_IN_A_STEP);
    proxy_push(host, lua, found.id);
    return 1;
}

static int add(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "add");
    instar_object object = check_self(host, lua, "add");
    if (lua_gettop(lua) > 2) {
        vm_raise(lua, "add takes one class or constructed value, as in object:add(Health(80))");
    }
    lua_settop(lua, 2);
    component_request few[FEW_REQUESTS];
    request_list requests = constructed_requests(host, lua, 2, object, "add", few);
    native_charge(lua, STEPS_TO_CHANGE_THE_WORLD);
    return return_new(host, lua,
                      components_add(host->engine, object, requests.items, requests.count).id);
}

object_call object_call_check(scripts *host, lua_State *lua, const char *method) {
    instar_object object = check_self(host, lua, method);
    component_type *type = check_class(host, lua, 2, method);
    if (!object_lookup(&host->engine->objects, object)) {
        vm_raise(lua, "cannot %s %s: the object has been destroyed", method, type_name(type));
    }
    return (object_call){method, handle_index(object.id), type};
}

static instar_component find_component(scripts *host, lua_State *lua, const object_call *call,
                                       bool has_target) {
    return has_target ? edge_for_argument(host, lua, call)
                      : component_of_owner(call->type, call->owner);
}

static int get(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    object_call call = object_call_check(host, lua, "get");
    proxy_push(host, lua, find_component(host, lua, &call, !lua_isnoneornil(lua, 3)).id);
    return 1;
}

/* Says whether there was one to remove. A target that reads as nil does not mean all of them. */
static int remove_component(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "remove");
    object_call call = object_call_check(host, lua, "remove");
    bool has_target = lua_gettop(lua) > 2;
    if (type_is_relationship(call.type) && !has_target) {
        lua_pushboolean(lua, edge_remove_all(host, lua, &call));
        return 1;
    }
    instar_component component = find_component(host, lua, &call, has_target);
    finish(host, lua, component.id == 0 || instar_component_remove(host->engine, component));
    lua_pushboolean(lua, component.id != 0);
    return 1;
}

/* Two bullets may hit one enemy, so destroying what is gone is no error. */
static int destroy(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "destroy");
    instar_object object = check_self(host, lua, "destroy");
    return finish(host, lua,
                  !instar_object_is_alive(host->engine, object) ||
                      instar_object_destroy(host->engine, object));
}

static int is_alive(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    lua_pushboolean(lua, instar_object_is_alive(host->engine, check_self(host, lua, "isAlive")));
    return 1;
}

static int set_parent(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "setParent");
    instar_object object = check_self(host, lua, "setParent");
    instar_value parent = check_value(host, lua, 2, INSTAR_OBJECT, "an object's parent");
    return finish(host, lua, instar_object_set_parent(host->engine, object, parent.as.object));
}

static int set_active(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "setActive");
    instar_object object = check_self(host, lua, "setActive");
    instar_value active = check_value(host, lua, 2, INSTAR_BOOL, "an object's activation");
    return finish(host, lua, instar_object_set_active(host->engine, object, active.as.boolean));
}

/* A list, so that the loop over it may destroy and reparent. */
static int children(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_engine *engine = host->engine;
    instar_object object = check_self(host, lua, "children");
    finish(host, lua, object_resolve(engine, object, "list an object's children") != NULL);
    lua_newtable(lua);
    int count = 0;
    for (instar_object child = instar_object_first_child(engine, object); child.id != 0;
         child = instar_object_next_sibling(engine, child)) {
        proxy_push(host, lua, child.id);
        lua_rawseti(lua, -2, ++count);
    }
    native_charge(lua, (size_t)count);
    return 1;
}

static property check_property(scripts *host, lua_State *lua, instar_object object,
                               const char *verb) {
    suggestion search = {.typed = marshal_text(lua, 2)};
    if (!search.typed.data) {
        vm_raise(lua, "cannot %s an object with a key of type %s; a property has a name", verb,
                 marshal_type_name(host, lua, 2));
    }
    for (property which = 0; which < PROPERTY_UNKNOWN; which++) {
        if (!text_is(search.typed, property_names[which])) {
            continue;
        }
        if (!instar_object_is_alive(host->engine, object)) {
            vm_raise(lua, "cannot %s \"%s\" of an object that has been destroyed", verb,
                     property_names[which]);
        }
        return which;
    }
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(UPVALUE_METHODS));
    if (!lua_isnil(lua, -1)) {
        vm_raise(lua, "cannot %s \"%s\": it is a method of every object", verb, search.typed.data);
    }
    for (size_t i = 0; i < COUNT_OF(property_names); i++) {
        suggestion_offer(&search, property_names[i]);
    }
    for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(UPVALUE_METHODS)); lua_pop(lua, 1)) {
        suggestion_offer(&search, lua_tostring(lua, -2));
    }
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "cannot %s \"%.*s\": an object has no such property", verb,
           QUOTED_TEXT(search.typed));
    refuse_with_suggestion(&why, search.best);
    vm_raise(lua, "%s", why.text);
}

static int object_index(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    lua_pushvalue(lua, 2);
    lua_rawget(lua, lua_upvalueindex(UPVALUE_METHODS));
    if (!lua_isnil(lua, -1)) {
        return 1;
    }
    instar_engine *engine = host->engine;
    instar_object object = {proxy_test(lua, 1)};
    instar_value value = {0};
    switch (check_property(host, lua, object, "read")) {
    case PROPERTY_NAME:
        value = instar_value_string(instar_object_name(engine, object));
        break;
    case PROPERTY_ID:
        value = instar_value_uuid(instar_object_id(engine, object));
        break;
    case PROPERTY_PARENT:
        value = instar_value_object(instar_object_parent(engine, object));
        break;
    case PROPERTY_ACTIVE:
        value = instar_value_bool(instar_object_is_active(engine, object));
        break;
    case PROPERTY_UNKNOWN:
        break;
    }
    reason why;
    return marshal_push(host, lua, &value, &why);
}

static int object_newindex(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "an object's setters");
    instar_object object = {proxy_test(lua, 1)};
    property which = check_property(host, lua, object, "write");
    lua_remove(lua, 2);
    if (which == PROPERTY_NAME) {
        instar_text name = check_value(host, lua, 2, INSTAR_STRING, "an object's name").as.text;
        return finish(host, lua, object_rename(host->engine, object, name));
    }
    if (which == PROPERTY_PARENT) {
        return set_parent(lua);
    }
    vm_raise(lua, "cannot write an object's \"%s\"%s", property_names[which],
             which == PROPERTY_ACTIVE ? ", which depends on its ancestors; call setActive" : "");
}

/* metamethods(methods): an object's `__index` and `__newindex`. */
static int metamethods(lua_State *lua) {
    static const lua_CFunction functions[] = {object_index, object_newindex};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, 1);
        lua_pushcclosure(lua, functions[i], 2);
    }
    return COUNT_OF(functions);
}

void provide_objects(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"metamethods", metamethods},
        {"spawn", spawn},
        {"find", find},
        {"add", add},
        {"get", get},
        {"remove", remove_component},
        {"destroy", destroy},
        {"isAlive", is_alive},
        {"setParent", set_parent},
        {"setActive", set_active},
        {"children", children},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.objects", functions);
}
