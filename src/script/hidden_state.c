#include "script/hidden_state.h"

#include "script/scripts.h"

/* `context` takes the changes; without it, the variables are remembered. */
static void call_module(scripts *host, lua_State *lua, void *context) {
    (void)host;
    vm_require(lua, "hidden_state");
    lua_getfield(lua, -1, context ? "changes" : "remember");
    lua_call(lua, 0, 1);
    if (context) {
        text_append(context, lua_tostring(lua, -1));
    }
}

static void run(instar_engine *engine, text_buffer *lines) {
    scripts *host = scripts_start(engine, NULL);
    if (host) {
        scripts_run(host, call_module, lines);
    }
}

void hidden_state_remember(instar_engine *engine) {
    run(engine, NULL);
}

void hidden_state_list_changes(instar_engine *engine, text_buffer *lines) {
    run(engine, lines);
}
