#include "support/vm_fixture.h"

#include "base/embedded.h"
#include "support/testing.h"

#include <stdio.h>

extern const embedded_file script_modules[];

static const instar_allocator c_allocator = {0};

/* SplitMix64. */
static uint64_t next_random_bits(void *user) {
    vm_fixture *fixture = user;
    fixture->random_state += 0x9E3779B97F4A7C15U;
    uint64_t bits = fixture->random_state;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

static void seed_random(void *user, uint64_t seed) {
    ((vm_fixture *)user)->random_state = seed;
}

static void keep_line(void *user, const char *text) {
    text_append_format(&((vm_fixture *)user)->printed, "%s\n", text);
}

static text_buffer read_source(const char *path) {
    char whole_path[FILENAME_MAX];
    (void)snprintf(whole_path, sizeof whole_path, "%s/%s", SOURCE_ROOT, path);
    FILE *file = fopen(whole_path, "rb");
    assert_non_null(file);
    text_buffer source = {.allocator = &c_allocator};
    char block[BUFSIZ];
    size_t length = sizeof block;
    while (length == sizeof block) {
        length = fread(block, 1, sizeof block, file);
        text_append_bytes(&source, block, length);
    }
    (void)fclose(file);
    return source;
}

bool vm_fixture_open(vm_fixture *fixture, vm_desc desc) {
    *fixture = (vm_fixture){
        .allocator = desc.allocator ? *desc.allocator : c_allocator,
        .printed = {.allocator = &c_allocator},
        .error = {.allocator = &c_allocator},
    };
    desc.allocator = &fixture->allocator;
    desc.random_bits = next_random_bits;
    desc.random_seed = seed_random;
    desc.print = keep_line;
    desc.user = fixture;
    fixture->vm = vm_create(&desc);
    return fixture->vm != NULL;
}

void vm_fixture_close(vm_fixture *fixture) {
    vm_destroy(fixture->vm);
    text_buffer_free(&fixture->printed);
    text_buffer_free(&fixture->error);
}

typedef struct script {
    const char *name, *source, *harness;
} script;

static int run_in_harness(lua_State *lua) {
    const script *subject = lua_touserdata(lua, 1);
    if (luaL_loadbuffer(lua, subject->harness, strlen(subject->harness), "=instar:harness")) {
        return lua_error(lua);
    }
    lua_pushstring(lua, subject->name);
    lua_pushstring(lua, subject->source);
    lua_call(lua, 2, 0);
    return 0;
}

bool vm_fixture_run(vm_fixture *fixture, const char *name, const char *source) {
    lua_State *lua = vm_state(fixture->vm);
    text_buffer_clear(&fixture->error);
    text_buffer harness = read_source("tests/support/vm_harness.lua");
    int status = lua_cpcall(lua, run_in_harness, &(script){name, source, harness.data});
    text_buffer_free(&harness);
    if (status != LUA_OK) {
        text_append(&fixture->error, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    return status == LUA_OK;
}

/* What is compiled then no longer depends on addresses, by which LuaJIT shares its counters. */
static void compile_at_once(lua_State *lua) {
    vm_require(lua, "jit.opt");
    lua_getfield(lua, -1, "start");
    lua_pushliteral(lua, "hotloop=1");
    lua_call(lua, 1, 0);
    lua_pop(lua, 1);
}

static void assert_passes(const char *path, bool also_eagerly) {
    enum {
        JIT_OFF,
        JIT_ON,
        JIT_EAGER,
        MODE_COUNT
    };
    static const char *const mode_names[] = {"off", "on", "compiling at once"};
    text_buffer source = read_source(path);
    vm_fixture fixtures[MODE_COUNT];
    size_t modes = also_eagerly ? MODE_COUNT : JIT_EAGER;
    for (size_t mode = 0; mode < modes; mode++) {
        vm_fixture *fixture = &fixtures[mode];
        assert_true(vm_fixture_open(fixture, (vm_desc){.no_jit = mode == JIT_OFF}));
        if (mode == JIT_EAGER) {
            compile_at_once(vm_state(fixture->vm));
        }
        if (!vm_fixture_run(fixture, path, text_buffer_text(&source))) {
            fail_msg("with the JIT %s: %s", mode_names[mode], text_buffer_text(&fixture->error));
        }
        assert_string_equal(text_buffer_text(&fixture->printed),
                            text_buffer_text(&fixtures[JIT_OFF].printed));
    }
    for (size_t mode = 0; mode < modes; mode++) {
        vm_fixture_close(&fixtures[mode]);
    }
    text_buffer_free(&source);
}

void vm_assert_file_passes(const char *path) {
    assert_passes(path, false);
}

void vm_assert_file_passes_eagerly(const char *path) {
    assert_passes(path, true);
}

static void push_embedded_sources(lua_State *lua) {
    lua_newtable(lua);
    for (const embedded_file *file = script_modules; file->path; file++) {
        lua_pushlstring(lua, file->data, file->length);
        lua_setfield(lua, -2, file->path);
    }
}

void vm_assert_internal_file_passes(const char *path) {
    text_buffer source = read_source(path);
    vm_fixture fixture;
    assert_true(vm_fixture_open(&fixture, (vm_desc){0}));
    lua_State *lua = vm_state(fixture.vm);
    int status = luaL_loadbuffer(lua, source.data, source.length, path);
    if (status == LUA_OK) {
        push_embedded_sources(lua);
        status = lua_pcall(lua, 1, 0, 0);
    }
    if (status != LUA_OK) {
        fail_msg("%s", lua_tostring(lua, -1));
    }
    vm_fixture_close(&fixture);
    text_buffer_free(&source);
}
