#include "script/script_systems.h"

#include "script/definitions.h"
#include "script/modules.h"
#include "script/proxy.h"
#include "sim/system_states.h"

#include <string.h>

/* A userdata, which lasts as long as some script defines a system of this name. */
typedef struct script_system {
    scripts *host;
    instar_system handle;
    bool has_failed;
    bool has_ever_failed; /* in any timeline, since it was last loaded */
    uint64_t load_count;
    double seconds; /* of the run under way */
    char name[];
} script_system;

struct system_change {
    script_system *system;
    const char *place; /* of its definition; NULL if no script defines it any more */
    instar_phase phase;
    int32_t order;
    bool is_added;
};

static void run_task(scripts *host, lua_State *lua, void *context) {
    const script_system *system = context;
    proxies_age(host, lua);
    bridge_push(host, lua, BRIDGE_SYSTEMS);
    lua_getfield(lua, -1, system->name);
    lua_getfield(lua, -1, "run");
    lua_pushnumber(lua, system->seconds);
    lua_call(lua, 1, 0);
}

static void run(instar_engine *engine, double seconds, void *user) {
    script_system *system = user;
    if (system->has_failed) {
        return;
    }
    system->seconds = seconds;
    system->has_failed = !scripts_run(system->host, run_task, system);
    if (system->has_failed) {
        system->has_ever_failed = true;
        system->host->failure_count++;
        engine_log(engine, INSTAR_LOG_ERROR,
                   "the system %s failed, and is stopped until a reload: %s", system->name,
                   scripts_problem(system->host));
    }
}

/* A failure is state, as a component's is. It names the code that failed, so that it stops no later
 * version. */
static size_t save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const script_system *system = user;
    size_t size = system->has_failed ? sizeof system->load_count : 0;
    if (size > 0 && size <= capacity) {
        memcpy(bytes, &system->load_count, size);
    }
    return size;
}

static void restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    script_system *system = user;
    bool names_this_code = system->has_ever_failed && size == sizeof system->load_count &&
                           memcmp(bytes, &system->load_count, size) == 0;
    system->has_failed = names_this_code || size == STOPPED_STATE_SIZE;
    system->has_ever_failed |= system->has_failed;
}

static uint64_t checksum(const instar_engine *engine, void *user) {
    (void)engine;
    return ((const script_system *)user)->has_failed;
}

static system_change read_change(lua_State *lua, int system) {
    lua_getfield(lua, system, "native");
    lua_getfield(lua, system, "place");
    lua_getfield(lua, system, "phase");
    lua_getfield(lua, system, "order");
    return (system_change){.system = lua_touserdata(lua, system + 1),
                           .place = lua_tostring(lua, system + 2),
                           .phase = (instar_phase)lua_tointeger(lua, system + 3),
                           .order = (int32_t)lua_tointeger(lua, system + 4)};
}

system_changes system_changes_read(lua_State *lua, int transaction, int keep) {
    lua_getfield(lua, transaction, "systems");
    int list = lua_gettop(lua);
    system_changes changes = {.count = lua_objlen(lua, list)};
    changes.items = definition_allocate(lua, keep, changes.count, sizeof *changes.items);
    for (size_t i = 0; i < changes.count; i++) {
        lua_rawgeti(lua, list, (int)i + 1);
        changes.items[i] = read_change(lua, lua_gettop(lua));
        lua_settop(lua, list);
    }
    lua_pop(lua, 1);
    return changes;
}

bool system_changes_add(scripts *host, system_changes changes, reason *why) {
    for (size_t i = 0; i < changes.count; i++) {
        system_change *change = &changes.items[i];
        script_system *system = change->system;
        if (system->handle.id != 0) {
            continue;
        }
        system->handle =
            instar_system_add(host->engine, &(instar_system_desc){.name = system->name,
                                                                  .run = run,
                                                                  .user = system,
                                                                  .save = save,
                                                                  .restore = restore,
                                                                  .checksum = checksum});
        change->is_added = system->handle.id != 0;
        if (!change->is_added) {
            return refuse(why, instar_last_error_code(host->engine), "%s: %s", change->place,
                          instar_last_error(host->engine));
        }
    }
    return true;
}

void system_changes_withdraw(scripts *host, system_changes changes) {
    for (size_t i = 0; i < changes.count; i++) {
        if (changes.items[i].is_added) {
            instar_system_remove(host->engine, changes.items[i].system->handle);
        }
    }
}

void system_changes_put_in_force(scripts *host, system_changes changes) {
    for (size_t i = 0; i < changes.count; i++) {
        const system_change *change = &changes.items[i];
        change->system->has_failed = change->system->has_ever_failed = false;
        change->system->load_count++;
        if (change->place) {
            systems_place_scripted(host->engine, change->system->handle, change->phase,
                                   change->order);
        } else {
            instar_system_remove(host->engine, change->system->handle);
        }
    }
}

/* create(name): what C keeps of a system. */
static int create(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    size_t length = 0;
    const char *name = lua_tolstring(lua, 1, &length);
    script_system *system = lua_newuserdata(lua, sizeof *system + length + 1);
    *system = (script_system){.host = host};
    memcpy(system->name, name, length + 1);
    return 1;
}

void provide_systems(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {{"create", create}, {NULL, NULL}};
    scripts_provide(host, lua, "native.systems", functions);
}
