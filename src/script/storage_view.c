/* What compiled script code reads of core directly; lua/storage.lua is the other half. */
#include "core/referents.h"
#include "script/modules.h"
#include "sim/sim.h"

#include <instar/value.h>

/* Compiled code calls these through the FFI, so none may touch the VM. */
typedef struct storage_calls {
    const char *(*string_text)(const instar_engine *engine, uint32_t id);
    bool (*fits)(const instar_engine *engine, const pool *components, int32_t position,
                 int32_t index, int32_t stamp);
} storage_calls;

static const char *string_text(const instar_engine *engine, uint32_t id) {
    return instar_string_text(engine, (instar_string){id});
}

/* Whether the type's field at `position` may refer to this handle. A pool begins its type. */
static bool fits(const instar_engine *engine, const pool *components, int32_t position,
                 int32_t index, int32_t stamp) {
    const schema *layout = ((const component_type *)components)->schema;
    return referent_fits(engine, &layout->info.fields[position],
                         handle_make((uint32_t)index, (uint32_t)stamp));
}

static void set_pointer(lua_State *lua, const char *name, const void *pointer) {
    lua_pushlightuserdata(lua, (void *)pointer);
    lua_setfield(lua, -2, name);
}

void provide_storage(scripts *host, lua_State *lua) {
    static const storage_calls calls = {string_text, fits};
    static const struct {
        const char *name;
        size_t value;
    } constants[] = {
        {"GENERATION_BITS", GENERATION_BITS},
        {"SLOT_BITS", SLOT_BITS},
        {"DIRTY_BLOCK_SHIFT", DIRTY_BLOCK_SHIFT},
        {"DIRTY_FOR_ALL", DIRTY_FOR_ALL},
        {"OWNER_PAGE_SHIFT", OWNER_PAGE_SHIFT},
        {"TAG_OBJECT", TAG_OBJECT},
        {"ROW_RUNNING", ROW_ENABLED | ROW_STARTED},
        {"ROW_FAILED", ROW_FAILED},
        {"POOL_PAGES_OFFSET", offsetof(pool, rows.pages.items)},
        {"POOL_EDGES_OFFSET", offsetof(pool, edges.by_slot.items)},
        {"EDGE_RECORD_SIZE", sizeof(edge_record)},
        {"OBJECT_FLAGS_OFFSET", offsetof(object_record, flags)},
        {"OBJECT_RECORD_SIZE", sizeof(object_record)},
        {"TIME_SIZE", sizeof(instar_time)},
    };
    scripts_provide(host, lua, "native.storage", (const luaL_Reg[]){{NULL, NULL}});
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        lua_pushnumber(lua, (double)constants[i].value);
        lua_setfield(lua, -2, constants[i].name);
    }
    lua_pushnumber(lua, engine_salt(host->engine));
    lua_setfield(lua, -2, "salt");
    set_pointer(lua, "engine", host->engine);
    set_pointer(lua, "objects", &host->engine->objects);
    set_pointer(lua, "time", &sim_of(host->engine)->state.time);
    set_pointer(lua, "isLoading", &host->is_loading);
    set_pointer(lua, "isResimulating", &host->engine->functions.is_resimulating);
    set_pointer(lua, "calls", &calls);
}
