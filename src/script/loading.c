#include "script/loading.h"

#include "base/hash.h"
#include "core/lifecycle.h"
#include "core/registration.h"
#include "script/behaviours.h"
#include "script/definitions.h"
#include "script/event_loading.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/script_systems.h"
#include "sim/script_prints.h"
#include "sim/sim.h"

#include <string.h>

enum {
    LONGEST_SCRIPT_NAME = 4096,
};

/* One change to the registry, from the transaction that lua/loader.lua hands over. */
typedef struct change_set {
    scripts *host;
    schema_change *changes;
    behaviour *behaviours;
    bool *is_dependent;
    size_t count;
    component_type **dormant;
    size_t dormant_count;
    const char *headline;
    bool is_news; /* a reload or an unload, which is logged even if nothing migrates */
} change_set;

typedef struct script_list {
    const instar_script_source *scripts;
    size_t count;
    bool is_loaded;
} script_list;

void loader_push(scripts *host, lua_State *lua, const char *function) {
    bridge_push(host, lua, BRIDGE_LOADER);
    lua_getfield(lua, -1, function);
    lua_remove(lua, -2);
}

static lua_Integer get_integer(lua_State *lua, int table, const char *key) {
    lua_getfield(lua, table, key);
    lua_Integer integer = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return integer;
}

static change_set read_change_set(scripts *host, lua_State *lua, int definitions, int dormant,
                                  int keep) {
    change_set set = {.host = host,
                      .count = lua_objlen(lua, definitions),
                      .dormant_count = lua_objlen(lua, dormant)};
    instar_schema_desc *descs = definition_allocate(lua, keep, set.count, sizeof *descs);
    set.changes = definition_allocate(lua, keep, set.count, sizeof *set.changes);
    set.behaviours = definition_allocate(lua, keep, set.count, sizeof *set.behaviours);
    set.is_dependent = definition_allocate(lua, keep, set.count, sizeof *set.is_dependent);
    set.dormant = definition_allocate(lua, keep, set.dormant_count, sizeof(component_type *));
    for (size_t i = 0; i < set.count; i++) {
        lua_rawgeti(lua, definitions, (int)i + 1);
        descs[i] = definition_read(host, lua, -1, keep);
        set.changes[i] = (schema_change){.desc = &descs[i], .origin = SCHEMA_FROM_SCRIPT};
        set.behaviours[i] = behaviour_for_class(host, (uint32_t)get_integer(lua, -1, "callbacks"),
                                                (int32_t)get_integer(lua, -1, "order"));
        lua_getfield(lua, -1, "isDependent");
        set.is_dependent[i] = lua_toboolean(lua, -1);
        lua_pop(lua, 2);
    }
    for (size_t i = 0; i < set.dormant_count; i++) {
        lua_rawgeti(lua, dormant, (int)i + 1);
        set.dormant[i] = registry_type(&host->engine->types, (uint32_t)lua_tointeger(lua, -1));
        lua_pop(lua, 1);
    }
    return set;
}

static bool kept_everything(const schema_change *change) {
    const instar_migration_report *report = change->type->last_migration;
    return !change->is_new && report->fields_added + report->fields_dropped + report->fields_reset +
                                      report->values_adjusted + report->values_retuned +
                                      report->old_defaults_kept ==
                                  0;
}

/* A class that was reloaded only because its script requires another is left out if it is the same.
 */
static void log_changes(const change_set *set) {
    instar_engine *engine = set->host->engine;
    text_buffer line = {.allocator = &engine->allocator};
    const char *separator = ": ";
    bool has_migration = false;
    text_append(&line, set->headline);
    for (size_t i = 0; i < set->count; i++) {
        const schema_change *change = &set->changes[i];
        has_migration |= !change->is_new;
        if (!set->is_dependent[i] || !kept_everything(change)) {
            text_append_format(&line, "%s%s%s", separator,
                               change->is_new ? type_name(change->type)
                                              : change->type->last_migration->summary,
                               change->is_new ? ": new" : "");
            separator = " | ";
        }
    }
    for (size_t i = 0; i < set->dormant_count; i++, separator = " | ") {
        uint32_t count = set->dormant[i]->pool.live_count;
        text_append_format(&line, "%s%s: dormant, with %u instance%s kept", separator,
                           type_name(set->dormant[i]), count, count == 1 ? "" : "s");
    }
    if (set->is_news || has_migration) {
        engine_log_text(engine, INSTAR_LOG_INFO, line.failed ? set->headline : line.data);
    }
    text_buffer_free(&line);
}

static void put_behaviours_in_force(const change_set *set) {
    instar_engine *engine = set->host->engine;
    for (size_t i = 0; i < set->dormant_count; i++) {
        set->dormant[i]->behaviour = (behaviour){0};
    }
    for (size_t i = 0; i < set->count; i++) {
        set->changes[i].type->behaviour = set->behaviours[i];
        lifecycle_revive(set->changes[i].type);
    }
    registry_reindex(&engine->types);
    timers_resume(engine);
    memset(set->host->failures, 0, sizeof set->host->failures);
}

/* Tells each binding its tag. There is room for each already, so nothing is allocated. */
static void hand_out_tags(const change_set *set, lua_State *lua, int definitions) {
    bridge_push(set->host, lua, BRIDGE_BY_TAG);
    for (size_t i = 0; i < set->count; i++) {
        lua_rawgeti(lua, definitions, (int)i + 1);
        lua_getfield(lua, -1, "binding");
        lua_pushinteger(lua, set->changes[i].type->tag);
        lua_setfield(lua, -2, "tag");
        lua_rawseti(lua, -3, (int)set->changes[i].type->tag);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void run_callbacks(const change_set *set) {
    scripts *host = set->host;
    const type_list *types = &host->engine->types.with_callbacks;
    uint32_t entries = host->entries;
    host->entries = 0; /* each gets a budget of its own */
    lifecycle_run_hooks(host->engine);
    for (size_t i = 0; i < types->count; i++) {
        for (size_t j = 0; j < set->count; j++) {
            if (set->changes[j].type == types->items[i]) {
                lifecycle_reload(host->engine, types->items[i]);
            }
        }
    }
    lifecycle_catch_up(host->engine);
    host->entries = entries;
}

/* commit(transaction): registers its definitions, or changes nothing and returns why, and which is
 * to blame. Once they are registered nothing here raises, since the caller would undo its half. */
static int commit(lua_State *lua) {
    enum {
        TRANSACTION = 1,
        DEFINITIONS,
        DORMANT,
        HEADLINE,
        IS_NEWS,
        KEEP
    };
    scripts *host = scripts_enter(lua);
    instar_engine *engine = host->engine;
    lua_settop(lua, TRANSACTION);
    lua_getfield(lua, TRANSACTION, "definitions");
    lua_getfield(lua, TRANSACTION, "dormant");
    lua_getfield(lua, TRANSACTION, "headline");
    lua_getfield(lua, TRANSACTION, "isNews");
    lua_newtable(lua);
    if (!engine_check_idle(engine, "define a component")) {
        return scripts_raise_last_error(host, lua);
    }
    change_set set = read_change_set(host, lua, DEFINITIONS, DORMANT, KEEP);
    set.headline = lua_tostring(lua, HEADLINE);
    set.is_news = lua_toboolean(lua, IS_NEWS);
    event_load events = event_load_prepare(host, lua, TRANSACTION, KEEP);
    system_changes systems = system_changes_read(lua, TRANSACTION, KEEP);
    size_t failed = set.count;
    reason why;
    if (!system_changes_add(host, systems, &why) ||
        !registration_apply(engine, set.changes, set.count, &failed, &why)) {
        system_changes_withdraw(host, systems);
        lua_pushstring(lua, why.text);
        lua_pushinteger(lua, (lua_Integer)failed + 1);
        return 2;
    }
    hand_out_tags(&set, lua, DEFINITIONS);
    event_load_commit(host, lua, &events);
    put_behaviours_in_force(&set);
    system_changes_put_in_force(host, systems);
    host->is_loading = false;
    log_changes(&set);
    run_callbacks(&set);
    return 0;
}

/* find(name): the text of a script that is not loaded, or nil. */
static int find(lua_State *lua) {
    const scripts *host = scripts_enter(lua);
    instar_text source = {0};
    if (!host->finder.find ||
        !host->finder.find(host->finder.user, lua_tostring(lua, 1), &source)) {
        return 0;
    }
    lua_pushlstring(lua, source.data ? source.data : "", source.data ? source.length : 0);
    return 1;
}

static int warn(lua_State *lua) {
    engine_log_text(scripts_enter(lua)->engine, INSTAR_LOG_WARNING, lua_tostring(lua, 1));
    return 0;
}

static void load_task(scripts *host, lua_State *lua, void *context) {
    script_list *list = context;
    loader_push(host, lua, "load");
    lua_createtable(lua, 0, (int)list->count);
    for (size_t i = 0; i < list->count; i++) {
        const instar_script_source *script = &list->scripts[i];
        lua_pushlstring(lua, script->source ? script->source : "", script->length);
        lua_setfield(lua, -2, script->name);
    }
    scripts_guard_writes(host, lua);
    host->is_loading = true;
    lua_call(lua, 1, 1);
    list->is_loaded = lua_isnil(lua, -1);
    scripts_set_problem(host, lua);
}

bool script_check_source(instar_engine *engine, const instar_script_source *script) {
    size_t length = script->name ? strlen(script->name) : 0;
    if (length == 0 || length > LONGEST_SCRIPT_NAME) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot load a script: its name must have from 1 to %d bytes",
                           LONGEST_SCRIPT_NAME);
    }
    return script->length == 0 ||
           engine_check_pointer(engine, script->source, "load a script", "source");
}

static void add_prints(scripts *host, lua_State *lua, void *prints) {
    loader_push(host, lua, "sources");
    lua_call(lua, 0, 1);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        instar_text source = marshal_text(lua, -1);
        if (!script_prints_add(&host->engine->allocator, prints, marshal_text(lua, -2),
                               hash_bytes(source.data, source.length, 0))) {
            luaL_error(lua, "not enough memory");
        }
    }
}

static bool list_scripts(instar_engine *engine, script_prints *prints) {
    scripts *host = scripts_of(engine);
    vm_allow_headroom(host->vm, true);
    bool is_listed = scripts_run(host, add_prints, prints);
    vm_allow_headroom(host->vm, false);
    return is_listed;
}

static bool load_list(scripts *host, script_list list) {
    sim_of(host->engine)->list_scripts = list_scripts;
    random_state *random = &sim_of(host->engine)->state.random;
    random_state before = *random;
    vm_allow_headroom(host->vm, true);
    bool is_loaded = scripts_run(host, load_task, &list) && list.is_loaded;
    host->is_loading = false;
    vm_allow_headroom(host->vm, false);
    if (!is_loaded) {
        *random = before;
        scripts_recover(host, host->lua, scripts_problem(host));
    }
    return is_loaded;
}

bool instar_script_load_all(instar_engine *engine, const instar_script_source *sources,
                            size_t count) {
    static const char action[] = "load a script";
    if (!engine_check_idle(engine, action) ||
        (count > 0 && !engine_check_pointer(engine, sources, action, "scripts"))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!script_check_source(engine, &sources[i])) {
            return false;
        }
    }
    scripts *host = scripts_start(engine, NULL);
    if (!host || count == 0 || load_list(host, (script_list){sources, count, false})) {
        return host != NULL;
    }
    const char *problem = scripts_problem(host);
    bool names_itself =
        count > 1 || strncmp(problem, sources[0].name, strlen(sources[0].name)) == 0;
    return engine_fail(engine, INSTAR_ERROR_SCRIPT, "cannot load %s: %s",
                       names_itself ? "a script" : sources[0].name, problem);
}

bool instar_script_load(instar_engine *engine, const char *name, const char *source,
                        size_t length) {
    return instar_script_load_all(engine, &(instar_script_source){name, source, length}, 1);
}

/* loadRequired(name, source): for a test script's `require`. It raises on failure. */
static int load_required(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_text source = marshal_text(lua, 2);
    if (!instar_script_load(host->engine, lua_tostring(lua, 1), source.data, source.length)) {
        return scripts_raise_last_error(host, lua);
    }
    scripts_synchronise(host, lua);
    return 0;
}

/* synchronise(): after a test script's own define. */
static int synchronise(lua_State *lua) {
    scripts_synchronise(scripts_enter(lua), lua);
    return 0;
}

/* callUnyielding(f, ...): gives two of its results. Nothing can yield across a call from C. */
static int call_unyielding(lua_State *lua) {
    lua_call(lua, lua_gettop(lua) - 1, 2);
    return 2;
}

typedef struct name_task {
    const char *function, *name;
    bool result;
} name_task;

static void call_with_name(scripts *host, lua_State *lua, void *context) {
    name_task *task = context;
    loader_push(host, lua, task->function);
    lua_pushstring(lua, task->name);
    lua_call(lua, 1, 1);
    task->result = lua_toboolean(lua, -1);
}

bool instar_script_is_loaded(instar_engine *engine, const char *name) {
    name_task task = {"isLoaded", name, false};
    return scripts_of(engine) && name && scripts_run(scripts_of(engine), call_with_name, &task) &&
           task.result;
}

bool instar_script_unload(instar_engine *engine, const char *name) {
    static const char action[] = "unload a script";
    if (!engine_check_idle(engine, action) || !engine_check_pointer(engine, name, action, "name")) {
        return false;
    }
    scripts *host = scripts_of(engine);
    name_task task = {"unload", name, false};
    if (host && !scripts_run(host, call_with_name, &task)) {
        return engine_fail(engine, INSTAR_ERROR_SCRIPT, "cannot unload %s: %s", name,
                           scripts_problem(host));
    }
    return task.result ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot unload %s: it is not loaded", name);
}

bool instar_script_configure(instar_engine *engine, const instar_script_desc *desc) {
    if (!ENGINE_CHECK_DESC(engine, desc, "configure scripts")) {
        return false;
    }
    if (scripts_of(engine)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot configure scripts: the VM has started; do it before anything "
                           "else with scripts");
    }
    return scripts_start(engine, desc) != NULL;
}

bool instar_script_set_finder(instar_engine *engine, instar_script_finder finder) {
    scripts *host = finder.find ? scripts_start(engine, NULL) : scripts_of(engine);
    if (host) {
        host->finder = finder;
    }
    return host || (engine && !finder.find);
}

uint64_t instar_script_failure_count(const instar_engine *engine) {
    return scripts_of(engine) ? scripts_of(engine)->failure_count : 0;
}

void provide_loading(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"callUnyielding", call_unyielding},
        {"commit", commit},
        {"find", find},
        {"warn", warn},
        {"loadRequired", load_required},
        {"synchronise", synchronise},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.loading", functions);
}
