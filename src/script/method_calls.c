#include "script/method_calls.h"

#include "script/behaviours.h"
#include "script/event_access.h"
#include "script/proxy.h"

#include <math.h>

typedef struct method_use {
    uint32_t tag;
    const char *name;
    suggestion *search;
    instar_component component;
    const struct instar_message *message;
    bool is_missing;
} method_use;

/* Leaves the class's methods on the stack, and on top the entry with the name. */
static void push_method(scripts *host, lua_State *lua, method_use *use) {
    binding_push(host, lua, use->tag);
    lua_getfield(lua, -1, "methods");
    lua_pushstring(lua, use->name);
    lua_rawget(lua, -2);
    use->is_missing = !lua_isfunction(lua, -1);
}

static void find_task(scripts *host, lua_State *lua, void *context) {
    method_use *use = context;
    push_method(host, lua, use);
    lua_pop(lua, 1);
    for (lua_pushnil(lua); use->search && lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING && lua_isfunction(lua, -1)) {
            suggestion_offer(use->search, lua_tostring(lua, -2));
        }
    }
}

/* If there is no memory to look, it counts as there: calling it will tell. */
bool class_has_method(void *user, instar_type type, const char *name, suggestion *search) {
    method_use use = {.tag = type_tag(type), .name = name, .search = search};
    scripts_run(user, find_task, &use);
    return !use.is_missing;
}

static void call_task(scripts *host, lua_State *lua, void *context) {
    method_use *use = context;
    push_method(host, lua, use);
    if (!use->is_missing) {
        proxy_push_new(host, lua, use->component.id);
        if (use->message) {
            event_push_payload(host, lua, use->message);
        }
        lua_call(lua, use->message ? 2 : 1, 0);
    }
}

bool class_call_method(void *user, instar_component component, const char *name,
                       const struct instar_message *message) {
    method_use use = {
        .tag = handle_tag(component.id), .name = name, .component = component, .message = message};
    scripts *host = user;
    double steps_before = scripts_steps_left(host, host->lua);
    if (!scripts_run(host, call_task, &use)) {
        behaviour_report_failure(host, component, name, scripts_problem(host));
        /* A handler spends its sender's steps. If it spends them all, the sender and the other
         * handlers go on with half, so that even an endless loop of such sendings ends. */
        if (scripts_steps_left(host, host->lua) < 0) {
            scripts_reset_budget(host, host->lua, floor(steps_before / 2));
        }
    }
    return !use.is_missing;
}
