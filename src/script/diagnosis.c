#include "script/diagnosis.h"

#include "script/scripts.h"

typedef struct request {
    const char *module;
    text_buffer *lines; /* NULL to begin watching */
} request;

static void call_module(scripts *host, lua_State *lua, void *context) {
    (void)host;
    const request *asked = context;
    vm_require(lua, asked->module);
    lua_getfield(lua, -1, asked->lines ? "list" : "watch");
    lua_call(lua, 0, 1);
    if (asked->lines) {
        text_append(asked->lines, lua_tostring(lua, -1));
    }
}

static void ask(instar_engine *engine, request asked) {
    scripts *host = scripts_start(engine, NULL);
    if (host) {
        scripts_run(host, call_module, &asked);
    }
}

void diagnosis_watch(instar_engine *engine, const char *module) {
    ask(engine, (request){module, NULL});
}

void diagnosis_list(instar_engine *engine, const char *module, text_buffer *lines) {
    ask(engine, (request){module, lines});
}
