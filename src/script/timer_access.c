/* `after`, `every` and `cancel`, which every class has unless it uses the name itself. */
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"
#include "sim/sim.h"

#include <math.h>

enum {
    /* So that an endless loop of these runs out of steps before the timers reach their limit. */
    STEPS_TO_SET_A_TIMER = 16,
};

typedef instar_timer timer_setter(instar_engine *engine, instar_component component, double seconds,
                                  const char *method);

static instar_component check_self(scripts *host, lua_State *lua, const char *function) {
    uint64_t handle = proxy_test(lua, 1);
    if (handle == 0 || handle_tag(handle) == TAG_OBJECT) {
        const char *given = marshal_type_name(host, lua, 1);
        vm_raise(lua, "call %s on an instance with a colon, as in self:%s(...); it got %s%s",
                 function, function, given,
                 strcmp(given, "ComponentValue") == 0 ? ", so wait until Awake" : "");
    }
    return (instar_component){handle};
}

static const char *check_method(scripts *host, lua_State *lua, int index, const char *function) {
    instar_text name = marshal_text(lua, index);
    if (!name.data || strlen(name.data) != name.length) {
        vm_raise(lua, "%s expects a method's name, such as \"Fire\", got %s%s", function,
                 name.data ? "one with a zero byte" : marshal_type_name(host, lua, index),
                 lua_isfunction(lua, index) ? "; a function cannot be rolled back or reloaded"
                                            : "");
    }
    return name.data;
}

static int set(lua_State *lua, const char *function, timer_setter *setter) {
    scripts *host = scripts_enter_scene(lua, function);
    instar_component component = check_self(host, lua, function);
    if (lua_type(lua, 2) != LUA_TNUMBER) {
        vm_raise(lua, "%s expects seconds and then a method's name, got %s for the seconds",
                 function, marshal_type_name(host, lua, 2));
    }
    const char *method = check_method(host, lua, 3, function);
    if (lua_gettop(lua) > 3) {
        vm_raise(lua, "%s passes no arguments to \"%s\"; keep what it needs in a field", function,
                 method);
    }
    native_charge(lua, STEPS_TO_SET_A_TIMER);
    instar_timer handle = setter(host->engine, component, lua_tonumber(lua, 2), method);
    if (handle.id == 0) {
        return scripts_raise_last_error(host, lua);
    }
    lua_pushnumber(lua, (double)handle.id);
    return 1;
}

static int after(lua_State *lua) {
    return set(lua, "after", instar_timer_after);
}

static int every(lua_State *lua) {
    return set(lua, "every", instar_timer_every);
}

static bool cancel_one(scripts *host, lua_State *lua, instar_component component) {
    double number = lua_tonumber(lua, 2);
    if (!(number >= 0 && number <= 0x1p53 && number == floor(number))) {
        vm_raise(lua, "cancel expects what after or every returned, or a method's name");
    }
    instar_timer handle = {(uint64_t)number};
    return timers_component(host->engine, handle).id == component.id &&
           instar_timer_cancel(host->engine, handle);
}

/* A misspelt name would silently cancel nothing. */
static bool cancel_by_name(scripts *host, lua_State *lua, instar_component component) {
    const char *method = check_method(host, lua, 2, "cancel");
    if (instar_timer_cancel_method(host->engine, component, method) > 0) {
        return true;
    }
    instar_string name;
    reason why;
    const component_type *type = component_lookup(host->engine, component).type;
    bool was_used = strings_find(&sim_of(host->engine)->methods.names, marshal_text(lua, 2), &name);
    if (!was_used && !method_find(host->engine, type, method, &name, &why)) {
        vm_raise(lua, "cannot cancel a timer: %s", why.text);
    }
    return false;
}

static int cancel(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "cancel");
    instar_component component = check_self(host, lua, "cancel");
    if (!component_resolve(host->engine, component, "cancel a timer").type) {
        return scripts_raise_last_error(host, lua);
    }
    bool is_handle = lua_type(lua, 2) == LUA_TNUMBER || lua_isnil(lua, 2);
    lua_pushboolean(lua, (is_handle ? cancel_one : cancel_by_name)(host, lua, component));
    return 1;
}

void provide_timers(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"after", after}, {"every", every}, {"cancel", cancel}, {NULL, NULL}};
    scripts_provide(host, lua, "native.timers", functions);
}
