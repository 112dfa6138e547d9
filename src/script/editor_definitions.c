/* The way in to lua/editor, which writes definitions for editors. */
#include "base/memory.h"
#include "script/scripts.h"

#include <instar/definitions.h>

typedef struct request {
    instar_definitions_format format;
    char *text;
} request;

static void generate(scripts *host, lua_State *lua, void *context) {
    request *wanted = context;
    const type_list *types = &host->engine->types.by_name;
    vm_require(lua, "editor.definitions");
    lua_pushinteger(lua, wanted->format);
    lua_newtable(lua);
    int count = 0;
    for (size_t i = 0; i < types->count; i++) {
        if (!(types->items[i]->schema->info.flags &
              (INSTAR_SCHEMA_INTERNAL | INSTAR_SCHEMA_DORMANT))) {
            lua_pushinteger(lua, types->items[i]->tag);
            lua_rawseti(lua, -2, ++count);
        }
    }
    lua_call(lua, 2, 1);
    size_t length = 0;
    const char *text = lua_tolstring(lua, -1, &length);
    wanted->text = memory_duplicate_text(&host->engine->allocator, text, length);
}

char *instar_definitions_text(instar_engine *engine, instar_definitions_format format) {
    static const char action[] = "write definitions for editors";
    scripts *host = engine_check_idle(engine, action) ? scripts_start(engine, NULL) : NULL;
    request wanted = {.format = format};
    if (!host) {
        return NULL;
    }
    if ((unsigned)format > INSTAR_DEFINITIONS_LUA) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: there is no format %d", action,
                    (int)format);
    } else if (!scripts_run(host, generate, &wanted)) {
        engine_fail(engine, INSTAR_ERROR_SCRIPT, "cannot %s: %s", action, scripts_problem(host));
    } else if (!wanted.text) {
        engine_out_of_memory(engine, action);
    }
    return wanted.text;
}
