#include "script/scripts.h"

#include "script/modules.h"
#include "script/proxy.h"
#include "script/table_loans.h"

#include <instar/sim.h>

#include <math.h>
#include <string.h>

typedef struct task_call {
    scripts *host;
    script_task *task;
    void *context;
} task_call;

scripts *scripts_of(const instar_engine *engine) {
    return engine ? engine->modules[MODULE_SCRIPT].state : NULL;
}

static uint64_t random_bits(void *user) {
    return instar_random_bits(((scripts *)user)->engine);
}

static void random_seed(void *user, uint64_t seed) {
    instar_random_seed(((scripts *)user)->engine, seed);
}

static void print(void *user, const char *text) {
    const scripts *host = user;
    log_write(host->desc.print.write ? &host->desc.print : &host->engine->logger, INSTAR_LOG_INFO,
              text);
}

static int trampoline(lua_State *lua) {
    const task_call *call = *(task_call **)lua_touserdata(lua, lua_upvalueindex(1));
    scripts_synchronise(call->host, lua);
    call->task(call->host, lua, call->context);
    return 0;
}

static int open_modules(lua_State *lua) {
    static const char *const names[] = {
        [BRIDGE_TRACEBACK] = "traceback",      [BRIDGE_STEPS] = "steps",
        [BRIDGE_SYSTEMS] = "systems",          [BRIDGE_BY_TAG] = "byTag",
        [BRIDGE_BY_NAME] = "byName",           [BRIDGE_BIND] = "bind",
        [BRIDGE_REFRESH] = "refresh",          [BRIDGE_TYPEOF] = "typeof",
        [BRIDGE_VECTORS] = "vectors",          [BRIDGE_ARRAY_VIEW] = "arrayView",
        [BRIDGE_RUN_ALL] = "runAll",           [BRIDGE_LOADER] = "loader",
        [BRIDGE_CONSTRUCTED] = "constructed",  [BRIDGE_BY_CLASS] = "byClass",
        [BRIDGE_LIST_OF] = "listOf",           [BRIDGE_COLLECT] = "collect",
        [BRIDGE_GUARD_WRITES] = "guardWrites",
    };
    scripts *host = lua_touserdata(lua, 1);
    provide_behaviours(host, lua);
    provide_constructed(host, lua);
    provide_edges(host, lua);
    provide_events(host, lua);
    provide_fields(host, lua);
    provide_functions(host, lua);
    provide_host(host, lua);
    provide_input(host, lua);
    provide_net(host, lua);
    provide_loading(host, lua);
    provide_objects(host, lua);
    provide_prefabs(host, lua);
    provide_proxies(host, lua);
    provide_queries(host, lua);
    provide_scenes(host, lua);
    provide_schemas(host, lua);
    provide_sequences(host, lua);
    provide_space(host, lua);
    provide_singletons(host, lua);
    provide_storage(host, lua);
    provide_tables(host, lua);
    provide_systems(host, lua);
    provide_timers(host, lua);
    lua_settop(lua, 0);
    vm_require(lua, "bridge");
    for (size_t part = 0; part < COUNT_OF(names); part++) {
        lua_getfield(lua, 1, names[part]);
        host->bridge[part] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    /* A task is handed over in a cell, since even pushing a pointer may allocate. */
    host->next_call = lua_newuserdata(lua, sizeof(task_call *));
    lua_pushcclosure(lua, trampoline, 1);
    host->bridge[BRIDGE_TRAMPOLINE] = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

static void scripts_destroy(instar_engine *engine, void *state) {
    scripts *host = state;
    engine->after_restore = NULL;
    vm_destroy(host->vm);
    table_loans_destroy(host);
    text_buffer_free(&host->problem);
    memory_free(&engine->allocator, host);
}

static void do_nothing(scripts *host, lua_State *lua, void *context) {
    (void)host;
    (void)lua;
    (void)context;
}

/* Entering the VM retires the instances of the abandoned future. */
static void after_restore(instar_engine *engine) {
    scripts_run(scripts_of(engine), do_nothing, NULL);
}

static bool start_vm(scripts *host) {
    host->vm = vm_create(&(vm_desc){
        .allocator = &host->engine->allocator,
        .no_jit = host->desc.no_jit,
        .step_budget = host->desc.step_budget,
        .memory_cap = host->desc.memory_cap,
        .random_bits = random_bits,
        .random_seed = random_seed,
        .print = print,
        .user = host,
    });
    host->lua = host->vm ? vm_state(host->vm) : NULL;
    if (host->lua && lua_cpcall(host->lua, open_modules, host) == LUA_OK) {
        return true;
    }
    const char *cause = host->lua ? lua_tostring(host->lua, -1) : NULL;
    return engine_fail(host->engine, INSTAR_ERROR_OUT_OF_MEMORY, "cannot start the script VM: %s",
                       cause ? cause : "not enough memory");
}

scripts *scripts_start(instar_engine *engine, const instar_script_desc *desc) {
    if (!engine || scripts_of(engine)) {
        return scripts_of(engine);
    }
    scripts *host = memory_allocate_zeroed(&engine->allocator, 1, sizeof *host);
    if (!host) {
        engine_out_of_memory(engine, "start the script VM");
        return NULL;
    }
    host->engine = engine;
    host->desc = desc ? *desc : (instar_script_desc){0};
    host->desc.step_budget =
        host->desc.step_budget ? host->desc.step_budget : VM_DEFAULT_STEP_BUDGET;
    host->problem.allocator = &engine->allocator;
    host->seen_registrations = engine->types.version;
    host->seen_restores = engine->restore_count;
    if (!table_loans_create(host) || !start_vm(host)) {
        scripts_destroy(engine, host);
        return NULL;
    }
    engine->modules[MODULE_SCRIPT] = (engine_module){host, scripts_destroy};
    engine->after_restore = after_restore;
    return host;
}

static bool may_write(const scripts *host) {
    return !host->is_loading && host->engine->seal_depth == 0;
}

bool scripts_check_may_write(const scripts *host, reason *why) {
    return may_write(host) ||
           refuse(why, INSTAR_ERROR_BUSY, "%s may not change the scene; do it in OnReload",
                  host->engine->seal_depth > 0 ? "`migrate`" : "a script that is loading");
}

static void set_guard(scripts *host, lua_State *lua, bool is_guarded) {
    if (host->are_writes_guarded != is_guarded) {
        bridge_push(host, lua, BRIDGE_GUARD_WRITES);
        lua_pushboolean(lua, is_guarded);
        lua_call(lua, 1, 0);
        host->are_writes_guarded = is_guarded;
    }
}

void scripts_guard_writes(scripts *host, lua_State *lua) {
    set_guard(host, lua, true);
}

void scripts_synchronise(scripts *host, lua_State *lua) {
    const instar_engine *engine = host->engine;
    if (host->are_writes_guarded && may_write(host)) {
        set_guard(host, lua, false);
    }
    if (host->seen_restores != engine->restore_count) {
        proxies_retire_abandoned(host, lua);
        host->seen_restores = engine->restore_count;
    }
    if (host->seen_registrations != engine->types.version) {
        bridge_push(host, lua, BRIDGE_REFRESH);
        lua_call(lua, 0, 0);
        host->seen_registrations = engine->types.version;
    }
    if (host->seen_functions != engine->functions.by_name.count) {
        vm_require(lua, "api");
        lua_getfield(lua, -1, "refreshFunctions");
        lua_call(lua, 0, 0);
        lua_pop(lua, 1);
        host->seen_functions = engine->functions.by_name.count;
    }
}

double scripts_steps_left(const scripts *host, lua_State *lua) {
    bridge_push(host, lua, BRIDGE_STEPS);
    lua_getfield(lua, -1, "left");
    double steps = lua_tonumber(lua, -1);
    lua_pop(lua, 2);
    return steps;
}

void scripts_reset_budget(const scripts *host, lua_State *lua, double steps) {
    bridge_push(host, lua, BRIDGE_STEPS);
    lua_pushnumber(lua, steps);
    lua_setfield(lua, -2, "left");
    lua_pop(lua, 1);
}

/* A collection can raise: it allocates a smaller table when many strings have gone. */
void scripts_recover(const scripts *host, lua_State *lua, const char *problem) {
    if (strstr(problem, "not enough memory")) {
        int top = lua_gettop(lua);
        bridge_push(host, lua, BRIDGE_COLLECT);
        (void)lua_pcall(lua, 0, 0, 0);
        lua_settop(lua, top);
    }
}

void scripts_set_problem(scripts *host, lua_State *lua) {
    text_buffer_clear(&host->problem);
    text_append(&host->problem, lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "");
}

bool scripts_run(scripts *host, script_task *task, void *context) {
    instar_engine *engine = host->engine;
    if (engine->functions.running_leaf) { /* compiled code may be calling it */
        return engine_check_unsealed(engine, "enter the script VM");
    }
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    uint32_t muted_depth = engine->muted_depth;
    double outer_steps = scripts_steps_left(host, lua);
    bool has_own_budget = host->entries == 0 || isinf(outer_steps);
    if (has_own_budget) {
        scripts_reset_budget(host, lua, (double)host->desc.step_budget);
    }
    engine->muted_depth = engine->callback_depth + 1;
    host->entries++;

    size_t outer_loans = table_loans_count(host);
    task_call call = {host, task, context};
    *host->next_call = &call;
    bridge_push(host, lua, BRIDGE_TRACEBACK);
    bridge_push(host, lua, BRIDGE_TRAMPOLINE);
    bool succeeded = lua_pcall(lua, 0, 0, top + 1) == LUA_OK;
    *host->next_call = NULL;
    if (!succeeded) {
        scripts_set_problem(host, lua);
    }
    lua_settop(lua, top);
    table_loans_end(host, lua, outer_loans);
    if (!succeeded) {
        scripts_recover(host, lua, scripts_problem(host));
    }

    host->entries--;
    host->lua = lua;
    engine->muted_depth = muted_depth;
    if (has_own_budget) {
        scripts_reset_budget(host, lua, outer_steps);
    }
    return succeeded;
}

const char *scripts_problem(const scripts *host) {
    return host->problem.failed ? "not enough memory" : text_buffer_text(&host->problem);
}

void scripts_provide(scripts *host, lua_State *lua, const char *module, const luaL_Reg *functions) {
    lua_newtable(lua);
    lua_pushlightuserdata(lua, host);
    luaL_setfuncs(lua, functions, 1);
    lua_pushvalue(lua, -1);
    vm_provide(lua, module);
}

scripts *scripts_enter_scene(lua_State *lua, const char *function) {
    scripts *host = scripts_enter(lua);
    if (host->is_loading && host->engine->seal_depth > 0) {
        vm_raise(lua, "`migrate` may not call %s; change the scene from OnReload", function);
    }
    if (host->is_loading) {
        vm_raise(lua,
                 "a script's top level may not call %s, since it runs again at each reload; touch "
                 "the scene from a callback such as Awake or Start",
                 function);
    }
    return host;
}

int scripts_raise_last_error(const scripts *host, lua_State *lua) {
    vm_raise(lua, "%s", instar_last_error(host->engine));
}
