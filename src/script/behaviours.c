#include "script/behaviours.h"

#include "base/hash.h"
#include "base/suggestion.h"
#include "core/lifecycle.h"
#include "script/marshal.h"
#include "script/method_calls.h"
#include "script/modules.h"
#include "script/proxy.h"
#include "script/table_loans.h"
#include "sim/players.h"

#include <string.h>

enum {
    /* A mistake in a class of a thousand instances should not bury the log. */
    FAILURES_LOGGED_FOR_A_LINE = 3,
};

typedef struct invocation {
    instar_component component; /* for one instance */
    const component_type *type;
    callback which;
    double seconds;
} invocation;

/* How often this class has failed at this line since the latest load. */
static uint32_t tally_failure(scripts *host, uint32_t tag, const char *problem) {
    const char *position_end = strstr(problem, ": ");
    size_t length = position_end ? (size_t)(position_end - problem) : strlen(problem);
    uint64_t place = hash_bytes(problem, length, tag);
    failure_tally *tally = &host->failures[place % REMEMBERED_FAILURES];
    if (tally->place != place) {
        *tally = (failure_tally){.place = place};
    }
    return ++tally->count;
}

uint32_t behaviour_count_failure(scripts *host, uint32_t tag, const char *problem) {
    host->failure_count++;
    return tally_failure(host, tag, problem);
}

typedef struct method_of_type {
    uint32_t tag;
    const char *method;
} method_of_type;

static void place_overflow(scripts *host, lua_State *lua, void *context) {
    const method_of_type *failed = context;
    binding_push(host, lua, failed->tag);
    lua_getfield(lua, -1, "methods");
    lua_getfield(lua, -1, failed->method);
    lua_Debug function;
    if (lua_isfunction(lua, -1) && lua_getinfo(lua, ">S", &function) && function.source[0] == '@') {
        lua_pushfstring(lua, "%s:%d: stack overflow", function.source + 1, function.linedefined);
        scripts_set_problem(host, lua);
    }
}

/* When compiled code overflows the stack, LuaJIT may skip the handler that adds the position. The
 * method's own is the nearest that is left. */
static const char *with_position(scripts *host, uint32_t tag, const char *method,
                                 const char *problem) {
    static const char bare[] = "stack overflow";
    if (strcmp(problem, bare) != 0) {
        return problem;
    }
    text_buffer_clear(&host->problem);
    bool is_placed = scripts_run(host, place_overflow, &(method_of_type){tag, method});
    return is_placed && host->problem.length > 0 ? scripts_problem(host) : bare;
}

void behaviour_report_failure(scripts *host, instar_component component, const char *method,
                              const char *problem) {
    instar_engine *engine = host->engine;
    const component_type *type = registry_type(&engine->types, handle_tag(component.id));
    problem = with_position(host, type->tag, method, problem);
    component_place place = component_lookup(engine, component);
    uint32_t count = behaviour_count_failure(host, type->tag, problem);
    lifecycle_fail(engine, component);
    if (count > FAILURES_LOGGED_FOR_A_LINE + 1) {
        return;
    }
    if (count > FAILURES_LOGGED_FOR_A_LINE) {
        engine_log(engine, INSTAR_LOG_ERROR,
                   "more instances of %s fail at the same line; they are stopped, and not logged",
                   type_name(type));
    } else if (place.type && method != callback_names[CALLBACK_DESTROY]) {
        engine_log(engine, INSTAR_LOG_ERROR,
                   "%s of %s on \"%s\" failed, and that instance is stopped until a reload: %s",
                   method, type_name(type), object_label(engine, component_link(place)->owner),
                   problem);
    } else {
        engine_log(engine, INSTAR_LOG_ERROR, "%s of %s failed: %s", method, type_name(type),
                   problem);
    }
}

static void report_failure(scripts *host, instar_component component, callback which,
                           const char *problem) {
    behaviour_report_failure(host, component, callback_names[which], problem);
}

/* Leaves the binding, its `pinned` and the callback on the stack, and returns the index of the
 * last. */
static int push_callback(scripts *host, lua_State *lua, const invocation *due) {
    binding_push(host, lua, due->type->tag);
    lua_getfield(lua, -1, "pinned");
    lua_getfield(lua, -2, "methods");
    lua_getfield(lua, -1, callback_names[due->which]);
    lua_remove(lua, -2);
    return lua_gettop(lua);
}

static void call_task(scripts *host, lua_State *lua, void *context) {
    const invocation *due = context;
    push_callback(host, lua, due);
    proxy_push_new(host, lua, due->component.id);
    lua_call(lua, 1, 0);
}

static void call(void *user, instar_component component, callback which) {
    scripts *host = user;
    invocation due = {component, registry_type(&host->engine->types, handle_tag(component.id)),
                      which, 0};
    if (!scripts_run(host, call_task, &due)) {
        report_failure(host, component, which, scripts_problem(host));
    }
}

/* Without the JIT the FFI is slow, so the loop is here and not in lua/dispatch.lua. So is that of a
 * client's tick, which passes over most instances. */
static void interpret_all(scripts *host, lua_State *lua, const invocation *due, int function) {
    bool is_tick = due->which == CALLBACK_FIXED_UPDATE;
    const pool *components = &due->type->pool;
    bridge_push(host, lua, BRIDGE_STEPS);
    bridge_push(host, lua, BRIDGE_TRACEBACK);
    int steps = function + 1;
    int traceback = function + 2;
    for (size_t row = 0, end = components->links.count; row < end; row++) {
        unsigned state = components->links.items[row].state;
        if ((state & (ROW_ENABLED | ROW_STARTED | ROW_FAILED)) != (ROW_ENABLED | ROW_STARTED) ||
            (is_tick && !engine_simulates(host->engine, components->links.items[row].owner))) {
            continue;
        }
        instar_component component = pool_handle_at(components, (uint32_t)row);
        lua_pushnumber(lua, (double)host->desc.step_budget);
        lua_setfield(lua, steps, "left");
        lua_pushvalue(lua, function);
        proxy_push_pinned(host, lua, function - 1, component.id);
        lua_pushnumber(lua, due->seconds);
        if (lua_pcall(lua, 2, 0, traceback) != LUA_OK) {
            host->lua = lua;
            const char *problem = luaL_optstring(lua, -1, "");
            scripts_recover(host, lua, problem);
            report_failure(host, component, due->which, problem);
            lua_pop(lua, 1);
        }
        table_loans_end(host, lua, 0);
    }
}

static void call_all_task(scripts *host, lua_State *lua, void *context) {
    const invocation *due = context;
    proxies_age(host, lua);
    int function = push_callback(host, lua, due);
    if (host->desc.no_jit ||
        (due->which == CALLBACK_FIXED_UPDATE && engine_is_client(host->engine))) {
        interpret_all(host, lua, due, function);
        return;
    }
    bridge_push(host, lua, BRIDGE_RUN_ALL);
    lua_pushvalue(lua, function - 2);
    lua_pushinteger(lua, due->which);
    lua_pushvalue(lua, function);
    lua_pushnumber(lua, due->seconds);
    lua_call(lua, 4, 0);
}

static void call_all(void *user, instar_type type, callback which, double seconds) {
    scripts *host = user;
    invocation due = {
        .type = registry_lookup(&host->engine->types, type), .which = which, .seconds = seconds};
    if (scripts_run(host, call_all_task, &due)) {
        return;
    }
    host->failure_count++;
    if (tally_failure(host, type_tag(type), scripts_problem(host)) == 1) {
        engine_log(host->engine, INSTAR_LOG_ERROR, "%s of %s could not run for every instance: %s",
                   callback_names[which], type_name(due.type), scripts_problem(host));
    }
}

behaviour behaviour_for_class(scripts *host, uint32_t callbacks, int32_t order) {
    return (behaviour){.callbacks = callbacks,
                       .order = order,
                       .call = call,
                       .call_all = call_all,
                       .has_method = class_has_method,
                       .call_method = class_call_method,
                       .user = host};
}

/* fail(instance, which, problem) */
static int fail(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    const char *problem = luaL_optstring(lua, 3, "");
    scripts_recover(host, lua, problem);
    report_failure(host, (instar_component){proxy_test(lua, 1)}, (callback)lua_tointeger(lua, 2),
                   problem);
    return 0;
}

/* setCallbacks(tag, bits): for a class that is changed after its script has loaded. */
static int set_callbacks(lua_State *lua) {
    const scripts *host = scripts_enter(lua);
    component_type *type = registry_type(&host->engine->types, (uint32_t)lua_tointeger(lua, 1));
    if (type->behaviour.call) {
        type->behaviour.callbacks = (uint32_t)lua_tointeger(lua, 2);
    }
    return 0;
}

void provide_behaviours(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"fail", fail}, {"setCallbacks", set_callbacks}, {NULL, NULL}};
    scripts_provide(host, lua, "native.behaviours", functions);
    lua_newtable(lua);
    for (size_t which = 0; which < COUNT_OF(callback_names); which++) {
        lua_pushinteger(lua, 1 << which);
        lua_setfield(lua, -2, callback_names[which]);
    }
    lua_setfield(lua, -2, "bits");
}
