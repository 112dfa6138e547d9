#include "script/event_loading.h"

#include "core/observation.h"
#include "script/definitions.h"
#include "script/observer_calls.h"

static event_change read_change(lua_State *lua) {
    lua_getfield(lua, -1, "schema");
    schema *const *pending = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return (event_change){definition_text(lua, "name"), pending ? *pending : NULL,
                          definition_text(lua, "method"),
                          (instar_event_route)definition_count(lua, "route")};
}

/* A class that is new has no rows, and needs no room. */
static void reserve_observed(const scripts *host, lua_State *lua, int bindings) {
    instar_engine *engine = host->engine;
    for (size_t i = 0; i < lua_objlen(lua, bindings); i++) {
        lua_rawgeti(lua, bindings, (int)i + 1);
        component_type *type = registry_type(&engine->types, definition_count(lua, "tag"));
        if (type && !observation_reserve(&engine->allocator, &type->pool)) {
            vm_raise(lua, "cannot observe %s: out of memory", type_name(type));
        }
        lua_pop(lua, 1);
    }
}

event_load event_load_prepare(scripts *host, lua_State *lua, int transaction, int keep) {
    lua_getfield(lua, transaction, "observed");
    lua_getfield(lua, transaction, "events");
    int events = lua_gettop(lua);
    event_load load = {.count = lua_objlen(lua, events), .observed = events - 1};
    load.changes = definition_allocate(lua, keep, load.count, sizeof *load.changes);
    for (size_t i = 0; i < load.count; i++) {
        lua_rawgeti(lua, events, (int)i + 1);
        load.changes[i] = read_change(lua);
        lua_pop(lua, 1);
    }
    size_t failed = 0;
    reason why;
    if (!events_prepare(host->engine, load.changes, load.count, &failed, &why)) {
        lua_rawgeti(lua, events, (int)failed + 1);
        lua_pushfstring(lua, "%s: cannot define the event \"%s\": %s",
                        definition_text(lua, "place"), load.changes[failed].name, why.text);
        lua_error(lua);
    }
    reserve_observed(host, lua, load.observed);
    return load;
}

void event_load_commit(scripts *host, lua_State *lua, const event_load *load) {
    instar_engine *engine = host->engine;
    events_commit(engine, load->changes, load->count);
    for (size_t i = 0; i < lua_objlen(lua, load->observed); i++) {
        lua_rawgeti(lua, load->observed, (int)i + 1);
        component_type *type = registry_type(&engine->types, definition_count(lua, "tag"));
        type->observers.scripted = definition_count(lua, "observedBits");
        type->observers.call_scripts = observers_call_scripts;
        observation_update(engine, type);
        lua_pop(lua, 1);
    }
}
