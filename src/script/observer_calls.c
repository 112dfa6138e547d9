#include "script/observer_calls.h"

#include "script/behaviours.h"
#include "script/proxy.h"

typedef struct observer_call {
    instar_component component;
    observed what;
    size_t position, count;
} observer_call;

static void call_task(scripts *host, lua_State *lua, void *context) {
    observer_call *call = context;
    binding_push(host, lua, handle_tag(call->component.id));
    lua_getfield(lua, -1, "observers");
    lua_rawgeti(lua, -1, (int)call->what + 1);
    call->count = lua_objlen(lua, -1);
    lua_rawgeti(lua, -1, (int)call->position + 1);
    proxy_push_new(host, lua, call->component.id);
    lua_call(lua, 1, 0);
}

void observers_call_scripts(instar_engine *engine, instar_component component, observed what) {
    static const char *const names[OBSERVED_COUNT] = {"added", "removed", "changed"};
    scripts *host = scripts_of(engine);
    const component_type *type = registry_type(&engine->types, handle_tag(component.id));
    for (observer_call call = {component, what, 0, 1};
         call.position < call.count && component_lookup(engine, component).type; call.position++) {
        if (!scripts_run(host, call_task, &call) &&
            behaviour_count_failure(host, type->tag, scripts_problem(host)) == 1) {
            engine_log(engine, INSTAR_LOG_ERROR,
                       "`%s` of an observer of %s failed (this is said once for each line): %s",
                       names[what], type_name(type), scripts_problem(host));
        }
    }
}
