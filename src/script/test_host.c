/* Running a test script, and the `Host` through which it drives the engine. */
#include "base/platform.h"
#include "script/input_access.h"
#include "script/loading.h"
#include "script/marshal.h"
#include "script/modules.h"

#include <instar/input.h>
#include <instar/object.h>
#include <instar/scene_file.h>
#include <instar/sim.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define SNAPSHOT_TYPE "Snapshot"

enum {
    OBJECTS_IN_A_KILOBYTE = 8,
    MOST_CAPTURED_BYTES = 64 << 20,
};

typedef struct log_capture {
    instar_logger inner;
    text_buffer text;
} log_capture;

/* A script may hand `Host` on, but it only works where the test script itself could use it. */
static scripts *enter_host(lua_State *lua, const char *action) {
    scripts *host = scripts_enter(lua);
    if (!host->captured_log || host->is_loading || host->engine->seal_depth > 0) {
        vm_raise(lua, "cannot %s: Host works only in the test script", action);
    }
    return host;
}

/* What the host's own call would log is logged. */
static uint32_t unmute(scripts *host) {
    uint32_t muted_depth = host->engine->muted_depth;
    host->engine->muted_depth = 0;
    return muted_depth;
}

static int return_outcome(scripts *host, lua_State *lua, uint32_t muted_depth, bool succeeded) {
    host->engine->muted_depth = muted_depth;
    scripts_synchronise(host, lua);
    lua_pushboolean(lua, succeeded);
    if (succeeded) {
        return 1;
    }
    lua_pushstring(lua, instar_last_error(host->engine));
    return 2;
}

static instar_text check_text(scripts *host, lua_State *lua, int index, const char *what) {
    instar_text text = marshal_text(lua, index);
    if (!text.data) {
        vm_raise(lua, "%s must be a string, got %s", what, marshal_type_name(host, lua, index));
    }
    return text;
}

static int load(lua_State *lua) {
    scripts *host = enter_host(lua, "load a script");
    instar_text name = check_text(host, lua, 1, "Host.load's name");
    instar_text source = check_text(host, lua, 2, "Host.load's source");
    uint32_t muted_depth = unmute(host);
    return return_outcome(host, lua, muted_depth,
                          instar_script_load(host->engine, name.data, source.data, source.length));
}

static int step(lua_State *lua) {
    scripts *host = enter_host(lua, "step");
    double count = lua_isnoneornil(lua, 1) ? 1 : lua_tonumber(lua, 1);
    if ((!lua_isnoneornil(lua, 1) && lua_type(lua, 1) != LUA_TNUMBER) ||
        !(count >= 0 && count <= UINT32_MAX && count == floor(count))) {
        vm_raise(lua, "Host.step takes a whole number of frames, from 0 to %" PRIu32, UINT32_MAX);
    }
    for (uint32_t frame = 0; frame < (uint32_t)count; frame++) {
        if (!instar_engine_step(host->engine)) {
            return scripts_raise_last_error(host, lua);
        }
    }
    return 0;
}

static int input(lua_State *lua) {
    scripts *host = enter_host(lua, "give input");
    uint32_t player = input_check_player(host, lua, 2, "Host.input");
    bool is_given = lua_isnoneornil(lua, 1) ? instar_input_leave(host->engine, player)
                                            : input_report_table(host, lua, 1, player);
    return is_given ? 0 : scripts_raise_last_error(host, lua);
}

static int push_text(lua_State *lua) {
    lua_pushstring(lua, *(const char **)lua_touserdata(lua, 1));
    return 1;
}

static int save(lua_State *lua) {
    scripts *host = enter_host(lua, "save the scene");
    /* Copying the text may raise, and it has to be freed either way. */
    lua_pushcfunction(lua, push_text);
    char **cell = lua_newuserdata(lua, sizeof *cell);
    char *text =
        instar_scene_save_text(host->engine, instar_engine_active_scene(host->engine), NULL);
    if (!text) {
        return scripts_raise_last_error(host, lua);
    }
    *cell = text;
    int status = lua_pcall(lua, 1, 1, 0);
    instar_free(host->engine, text);
    return status == LUA_OK ? 1 : lua_error(lua);
}

static int open_scene(lua_State *lua) {
    scripts *host = enter_host(lua, "open a scene");
    instar_text text = check_text(host, lua, 1, "Host.open's text");
    instar_scene scene = instar_engine_active_scene(host->engine);
    uint32_t muted_depth = unmute(host);
    return return_outcome(
        host, lua, muted_depth,
        instar_scene_load_text(host->engine, scene, "scene", text.data, text.length));
}

static int free_snapshot(lua_State *lua) {
    const scripts *host = lua_touserdata(lua, lua_upvalueindex(1));
    instar_snapshot **held = lua_touserdata(lua, 1);
    /* While it may not be destroyed it stays with the engine, which frees it in the end. */
    if (host->engine->seal_depth == 0) {
        instar_snapshot_destroy(host->engine, *held);
    }
    return 0;
}

static int snapshot(lua_State *lua) {
    scripts *host = enter_host(lua, "take a snapshot");
    /* The collector cannot see what snapshots weigh, so it is told. */
    lua_gc(lua, LUA_GCSTEP, (int)(instar_object_count(host->engine) / OBJECTS_IN_A_KILOBYTE));
    instar_snapshot **held = lua_newuserdata(lua, sizeof(instar_snapshot *));
    *held = NULL;
    luaL_setmetatable(lua, SNAPSHOT_TYPE);
    *held = instar_snapshot_take(host->engine);
    return *held ? 1 : scripts_raise_last_error(host, lua);
}

static int restore(lua_State *lua) {
    scripts *host = enter_host(lua, "restore a snapshot");
    instar_snapshot **held = luaL_testudata(lua, 1, SNAPSHOT_TYPE);
    if (!held) {
        vm_raise(lua, "Host.restore expects what Host.snapshot gave, got %s",
                 marshal_type_name(host, lua, 1));
    }
    if (!instar_snapshot_restore(host->engine, *held)) {
        return scripts_raise_last_error(host, lua);
    }
    return return_outcome(host, lua, host->engine->muted_depth, true);
}

static int checksum(lua_State *lua) {
    char text[sizeof(uint64_t) * 2 + 1];
    (void)snprintf(text, sizeof text, "%016" PRIx64,
                   instar_engine_checksum(enter_host(lua, "take a checksum")->engine));
    lua_pushstring(lua, text);
    return 1;
}

static int logs(lua_State *lua) {
    text_buffer *captured = enter_host(lua, "read the log")->captured_log;
    lua_pushstring(lua, text_buffer_text(captured));
    text_buffer_clear(captured);
    return 1;
}

static int read_clock(lua_State *lua) {
    enter_host(lua, "read the clock");
    lua_pushnumber(lua, platform_clock());
    return 1;
}

void provide_host(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"load", load},         {"step", step},       {"save", save},         {"open", open_scene},
        {"snapshot", snapshot}, {"restore", restore}, {"checksum", checksum}, {"logs", logs},
        {"clock", read_clock},  {"input", input},     {NULL, NULL},
    };
    scripts_provide(host, lua, "native.test_host", functions);
    luaL_newmetatable(lua, SNAPSHOT_TYPE);
    lua_pushlightuserdata(lua, host);
    lua_pushcclosure(lua, free_snapshot, 1);
    lua_setfield(lua, -2, "__gc");
    lua_pushliteral(lua, SNAPSHOT_TYPE);
    lua_setfield(lua, -2, "__type");
    lua_pushliteral(lua, "The metatable is locked");
    lua_setfield(lua, -2, "__metatable");
}

static void capture(void *user, instar_log_level level, const char *message) {
    log_capture *log = user;
    if (log->text.length < MOST_CAPTURED_BYTES) {
        text_append_format(&log->text, "%s\n", message);
    }
    log_write(&log->inner, level, message);
}

static void exec_task(scripts *host, lua_State *lua, void *context) {
    const instar_script_source *script = context;
    loader_push(host, lua, "exec");
    lua_pushstring(lua, script->name);
    lua_pushlstring(lua, script->source ? script->source : "", script->length);
    scripts_reset_budget(host, lua, HUGE_VAL);
    lua_call(lua, 2, 0);
}

bool instar_script_exec(instar_engine *engine, const char *name, const char *source,
                        size_t length) {
    instar_script_source script = {name, source, length};
    if (!engine_check_idle(engine, "run a test script") || !script_check_source(engine, &script)) {
        return false;
    }
    scripts *host = scripts_start(engine, NULL);
    if (!host) {
        return false;
    }
    log_capture log = {engine->logger, {.allocator = &engine->allocator}};
    engine->logger = (instar_logger){capture, &log};
    host->captured_log = &log.text;
    bool succeeded = scripts_run(host, exec_task, &script);
    host->captured_log = NULL;
    engine->logger = log.inner;
    text_buffer_free(&log.text);
    return succeeded || engine_fail(engine, INSTAR_ERROR_SCRIPT, "%s", scripts_problem(host));
}
