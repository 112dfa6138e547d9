/* The script layer's part of an engine, and the one way into its VM.
 *
 * Every entry is protected, so no Lua error unwinds through core. Before any script code runs, the
 * VM's view of core is brought up to date with registrations and restores. */
#ifndef INSTAR_SCRIPT_SCRIPTS_H
#define INSTAR_SCRIPT_SCRIPTS_H

#include "core/engine.h"
#include "script/vm.h"

#include <instar/script.h>

/* What C takes from lua/bridge.lua, by the names in scripts.c. */
typedef enum bridge_part {
    BRIDGE_TRACEBACK,
    BRIDGE_STEPS,
    BRIDGE_SYSTEMS,
    BRIDGE_BY_TAG,
    BRIDGE_BY_NAME,
    BRIDGE_BY_CLASS,
    BRIDGE_BIND,
    BRIDGE_REFRESH,
    BRIDGE_TYPEOF,
    BRIDGE_VECTORS,
    BRIDGE_ARRAY_VIEW,
    BRIDGE_LIST_OF,
    BRIDGE_CONSTRUCTED,
    BRIDGE_RUN_ALL,
    BRIDGE_LOADER,
    BRIDGE_COLLECT,
    BRIDGE_GUARD_WRITES,
    BRIDGE_TRAMPOLINE, /* the one that C makes itself */
    BRIDGE_PART_COUNT,
} bridge_part;

enum {
    REMEMBERED_FAILURES = 64,
};

typedef struct failure_tally {
    uint64_t place; /* a hash of the class and the line */
    uint32_t count;
} failure_tally;

typedef struct scripts {
    instar_engine *engine;
    instar_script_desc desc;
    instar_script_finder finder;
    script_vm *vm;
    lua_State *lua; /* the thread that called into C last, on which callbacks run */
    int bridge[BRIDGE_PART_COUNT];
    struct task_call **next_call;

    uint32_t entries; /* nested calls into the VM */
    bool is_loading;  /* a script's top level is running */
    bool are_writes_guarded;
    uint64_t seen_registrations, seen_restores;
    size_t seen_functions;
    text_buffer problem; /* why the latest entry failed */

    uint64_t aged_at_frame; /* proxy.c */
    uint32_t aging_tag, aging_slot;

    uint64_t failure_count; /* behaviours.c */
    failure_tally failures[REMEMBERED_FAILURES];

    struct table_loans *loans;

    text_buffer *captured_log; /* while a test script runs */
} scripts;

typedef void script_task(scripts *host, lua_State *lua, void *context);

/* NULL until the VM has been started. */
scripts *scripts_of(const instar_engine *engine);

/* Starts the VM if need be. NULL on failure, which is reported. */
scripts *scripts_start(instar_engine *engine, const instar_script_desc *desc);

/* Runs the task, which may raise. A callback that a script caused shares that script's step budget;
 * any other task gets a fresh one. On failure scripts_problem has the message and traceback. */
bool scripts_run(scripts *host, script_task *task, void *context);
const char *scripts_problem(const scripts *host);

/* The rest is for use inside a task or a C function that Lua calls. */

/* For an error that was caught short of scripts_run. If memory ran out, it frees the garbage: the
 * heap's own request may have come while that was still on a stack. It never raises. */
void scripts_recover(const scripts *host, lua_State *lua, const char *problem);

/* Keeps the message on top of the stack for scripts_problem. */
void scripts_set_problem(scripts *host, lua_State *lua);

void scripts_synchronise(scripts *host, lua_State *lua);

/* Refuses while a top level or a `migrate` is running. */
bool scripts_check_may_write(const scripts *host, reason *why);

/* Call it before such code, so that no write takes a short way around that check. The guard
 * costs only speed, and lasts until scripts_synchronise finds that writing is allowed again. */
void scripts_guard_writes(scripts *host, lua_State *lua);

double scripts_steps_left(const scripts *host, lua_State *lua);
void scripts_reset_budget(const scripts *host, lua_State *lua, double steps);

static inline void bridge_push(const scripts *host, lua_State *lua, bridge_part part) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, host->bridge[part]);
}

/* Makes an internal module of functions that have `host` as their upvalue, and leaves it pushed. */
void scripts_provide(scripts *host, lua_State *lua, const char *module, const luaL_Reg *functions);

/* Begins such a function. */
static inline scripts *scripts_enter(lua_State *lua) {
    scripts *host = lua_touserdata(lua, lua_upvalueindex(1));
    host->lua = lua;
    return host;
}

/* The same for one that touches a scene, which a script's top level may not. */
scripts *scripts_enter_scene(lua_State *lua, const char *function);

/* Raises the engine's last error. */
int scripts_raise_last_error(const scripts *host, lua_State *lua) NEVER_RETURNS;

#endif
