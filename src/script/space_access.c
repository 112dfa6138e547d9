/* What `World` knows of space. lua/space.lua adds compiled shortcuts. */
#include "builtin/space_search.h"
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <instar/drawing.h>
#include <instar/space.h>

#include <math.h>

enum {
    /* With a step for each object found. The real work depends on the index, which is no state. */
    STEPS_TO_SEARCH = 32,
};

/* Compiled code calls these through the FFI, so none may touch the VM. */
typedef struct space_calls {
    int32_t (*search)(instar_engine *engine, float x, float y, float z, double radius,
                      uint32_t tag);
} space_calls;

/* How many were found, or -1 to have the call made again the slow way, which words the error. */
static int32_t search_quietly(instar_engine *engine, float x, float y, float z, double radius,
                              uint32_t tag) {
    const component_type *type = registry_type(&engine->types, tag);
    space_search search = {
        .position = {x, y, z}, .radius = radius, .required = type ? &type->pool : NULL};
    bool is_found = isfinite((double)x + y + z) && radius >= 0 && engine->seal_depth == 0 &&
                    space_search_run(engine, &search);
    return is_found ? (int32_t)space_of(engine)->hits.count : -1;
}

/* A call from a script, for reading its arguments. */
typedef struct space_call {
    scripts *host;
    lua_State *lua;
    const char *name;
} space_call;

static space_call begin(lua_State *lua, const char *name, int most_arguments) {
    space_call call = {scripts_enter_scene(lua, name), lua, name};
    if (!lua_isnoneornil(lua, most_arguments + 1)) {
        vm_raise(lua, "%s takes at most %d arguments, got %d", name, most_arguments,
                 lua_gettop(lua));
    }
    lua_settop(lua, most_arguments);
    return call;
}

static instar_value read_value(space_call call, int index, instar_kind kind, const char *what) {
    instar_value value;
    reason why;
    if (!marshal_read(call.host, call.lua, index, kind, &value, &why)) {
        vm_raise(call.lua, "%s's %s: %s", call.name, what, why.text);
    }
    return value;
}

static instar_vec3 read_position(space_call call, int index) {
    return read_value(call, index, INSTAR_VEC3, "position").as.vec3;
}

static double read_radius(space_call call, int index) {
    if (lua_type(call.lua, index) != LUA_TNUMBER) {
        vm_raise(call.lua, "%s's radius: expected a number, got %s", call.name,
                 marshal_type_name(call.host, call.lua, index));
    }
    return lua_tonumber(call.lua, index);
}

static const pool *read_class(space_call call, int index) {
    if (lua_isnil(call.lua, index)) {
        return NULL;
    }
    const component_type *type =
        lua_istable(call.lua, index) ? class_test(call.host, call.lua, index) : NULL;
    if (!type) {
        vm_raise(call.lua, "%s expects a component class or nil, got %s", call.name,
                 marshal_type_name(call.host, call.lua, index));
    }
    return &type->pool;
}

static instar_object read_object(space_call call, int index) {
    uint64_t handle = proxy_test(call.lua, index);
    if (handle_tag(handle) != TAG_OBJECT) {
        vm_raise(call.lua, "%s expects a GameObject, got %s%s", call.name,
                 marshal_type_name(call.host, call.lua, index),
                 handle != 0 ? "; pass its gameObject" : "");
    }
    return (instar_object){handle};
}

static const space_index *finish_search(space_call call, bool is_done) {
    if (!is_done) {
        scripts_raise_last_error(call.host, call.lua);
    }
    const space_index *space = space_of(call.host->engine);
    native_charge(call.lua, STEPS_TO_SEARCH + space->hits.count);
    return space;
}

static void push_object(space_call call, space_hit hit) {
    proxy_push(call.host, call.lua, space_hit_object(hit).id);
}

static int return_list(space_call call, bool is_done) {
    const space_index *space = finish_search(call, is_done);
    lua_createtable(call.lua, (int)space->hits.count, 0);
    for (size_t i = 0; i < space->hits.count; i++) {
        push_object(call, space->hits.items[i]);
        lua_rawseti(call.lua, -2, (int)i + 1);
    }
    return 1;
}

/* near(position, radius, class?) */
static int find_near(lua_State *lua) {
    space_call call = begin(lua, "World.near", 3);
    space_search search = {.position = read_position(call, 1)};
    search.radius = read_radius(call, 2);
    search.required = read_class(call, 3);
    return return_list(call, space_search_checked(call.host->engine, &search, "use World.near"));
}

/* nearest(position, radius?, class?, except?): the object and its distance. */
static int find_nearest(lua_State *lua) {
    bool skips_radius = lua_istable(lua, 2);
    space_call call = begin(lua, "World.nearest", skips_radius ? 3 : 4);
    int class_index = skips_radius ? 2 : 3;
    space_search search = {.position = read_position(call, 1), .wants_only_nearest = true};
    search.radius = skips_radius || lua_isnil(lua, 2) ? INFINITY : read_radius(call, 2);
    search.required = read_class(call, class_index);
    if (!lua_isnil(lua, class_index + 1)) {
        search.except = read_object(call, class_index + 1);
    }
    const space_index *space =
        finish_search(call, space_search_checked(call.host->engine, &search, "use World.nearest"));
    if (space->hits.count == 0) {
        lua_pushnil(lua);
        return 1;
    }
    push_object(call, space->hits.items[0]);
    lua_pushnumber(lua, sqrt(space->hits.items[0].distance_squared));
    return 2;
}

/* overlapping(object, class?) */
static int overlapping(lua_State *lua) {
    space_call call = begin(lua, "World.overlapping", 2);
    instar_object object = read_object(call, 1);
    space_search search = {.required = read_class(call, 2)};
    return return_list(
        call, space_search_object(call.host->engine, search, object, "use World.overlapping"));
}

/* overlapCircle(position, radius, class?) */
static int overlap_circle(lua_State *lua) {
    space_call call = begin(lua, "World.overlapCircle", 3);
    instar_transform world = placement_origin.world;
    world.position = read_position(call, 1);
    instar_shape circle = {.kind = INSTAR_SHAPE_CIRCLE,
                           .size.x = (float)(2 * read_radius(call, 2))};
    space_search search = {.required = read_class(call, 3)};
    return return_list(call, space_search_shape(call.host->engine, search, &circle, &world,
                                                "use World.overlapCircle"));
}

/* overlapBox(position, size, rotation?, class?) */
static int overlap_box(lua_State *lua) {
    bool skips_rotation = lua_istable(lua, 3);
    space_call call = begin(lua, "World.overlapBox", skips_rotation ? 3 : 4);
    instar_transform world = placement_origin.world;
    world.position = read_position(call, 1);
    instar_vec3 size = read_value(call, 2, INSTAR_VEC3, "size").as.vec3;
    if (!skips_rotation && !lua_isnil(lua, 3)) {
        world.rotation = read_value(call, 3, INSTAR_QUAT, "rotation").as.quat;
    }
    instar_shape box = {.kind = INSTAR_SHAPE_BOX, .size = {size.x, size.y}};
    space_search search = {.required = read_class(call, skips_rotation ? 3 : 4)};
    return return_list(
        call, space_search_shape(call.host->engine, search, &box, &world, "use World.overlapBox"));
}

/* overlaps(first, second) */
static int overlaps(lua_State *lua) {
    space_call call = begin(lua, "World.overlaps", 2);
    instar_object first = read_object(call, 1);
    bool is_overlapping = false;
    if (!instar_space_overlaps(call.host->engine, first, read_object(call, 2), &is_overlapping)) {
        return scripts_raise_last_error(call.host, lua);
    }
    lua_pushboolean(lua, is_overlapping);
    return 1;
}

/* teleport(object, position?) */
static int teleport(lua_State *lua) {
    space_call call = begin(lua, "World.teleport", 2);
    instar_engine *engine = call.host->engine;
    instar_object object = read_object(call, 1);
    bool is_placed = lua_isnil(lua, 2) ||
                     instar_transform_set_world_position(engine, object, read_position(call, 2));
    if (!is_placed || !instar_transform_teleport(engine, object)) {
        return scripts_raise_last_error(call.host, lua);
    }
    return 0;
}

void provide_space(scripts *host, lua_State *lua) {
    static const space_calls calls = {search_quietly};
    static const luaL_Reg functions[] = {
        {"near", find_near},          {"nearest", find_nearest},
        {"overlapBox", overlap_box},  {"overlapCircle", overlap_circle},
        {"overlapping", overlapping}, {"overlaps", overlaps},
        {"teleport", teleport},       {NULL, NULL}};
    scripts_provide(host, lua, "native.space", functions);
    lua_pushlightuserdata(lua, (void *)&calls);
    lua_setfield(lua, -2, "calls");
    lua_pushlightuserdata(lua, &space_of(host->engine)->hits);
    lua_setfield(lua, -2, "hits");
    lua_pushinteger(lua, STEPS_TO_SEARCH);
    lua_setfield(lua, -2, "STEPS_TO_SEARCH");
}
