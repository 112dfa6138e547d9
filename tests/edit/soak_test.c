/* The short form of bench/long_soak_bench.c: what an engine holds may not grow with its age. */
#include "edit/arena_fixture.h"
#include "script/script_fixture.h"
#include "script/scripts.h"

enum {
    INSTANCES = 70, /* enough for the compiler to take the loops */
    HISTORY_TICKS = 8,
    RELOADS_IN_A_PART = 80,
    MOST_BYTES_FOR_A_RELOAD = 16,
    WAVE_SIZE = 30,
    TICKS_IN_A_PART = 3000,
    SAMPLES_IN_A_PART = 15,
    MOST_BYTES_FOR_A_TICK = 16,
};

/* Without what the VM would free by itself, and without compiled code, which comes and goes. */
static size_t bytes_held(const engine_fixture *fixture) {
    lua_State *lua = vm_state(scripts_of(fixture->engine)->vm);
    assert_int_equal(luaL_dostring(lua, "jit.flush()"), 0);
    for (int round = 0; round < 4; round++) {
        lua_gc(lua, LUA_GCCOLLECT, 0);
    }
    return fixture->memory.live_bytes;
}

/* Strings are collected at each reload, or their garbage would hide a leak. */
static size_t held_after_reloads(engine_fixture *fixture, size_t first_version) {
    for (size_t i = 0; i < RELOADS_IN_A_PART; i++) {
        assert_true(load_changing_script(fixture->engine, first_version + i));
        fixture->engine->strings.bytes_since_sweep = SIZE_MAX / 2;
        fixture_step(fixture, 2);
    }
    return bytes_held(fixture);
}

static void reloads_with_changing_fields_leave_nothing_behind(void **state) {
    engine_fixture *fixture = *state;
    assert_true(load_changing_script(fixture->engine, 0));
    for (size_t i = 0; i < INSTANCES; i++) {
        fixture_spawn(fixture, NULL, fixture_type(fixture, "soak.changing"));
    }
    assert_true(
        instar_history_start(fixture->engine, &(instar_history_desc){.ticks = HISTORY_TICKS}));
    held_after_reloads(fixture, 1);
    size_t early = held_after_reloads(fixture, 1 + RELOADS_IN_A_PART);
    size_t late = held_after_reloads(fixture, 1 + 2 * RELOADS_IN_A_PART);
    assert_in_range(late, 0, early + (size_t)RELOADS_IN_A_PART * MOST_BYTES_FOR_A_RELOAD);
    assert_int_equal(instar_script_failure_count(fixture->engine), 0);
}

/* The VM's caches of proxies swell and shrink by tens of kilobytes. A leak raises their floor. */
static size_t least_held_over_a_part(engine_fixture *fixture) {
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < SAMPLES_IN_A_PART; i++) {
        fixture_step(fixture, TICKS_IN_A_PART / SAMPLES_IN_A_PART);
        size_t held = bytes_held(fixture);
        least = held < least ? held : least;
    }
    return least;
}

static void ticks_of_the_arena_leave_nothing_behind(void **state) {
    (void)state;
    engine_fixture *fixture =
        arena_create((instar_script_desc){0}, INSTAR_PROJECT_EVERYTHING, WAVE_SIZE);
    fixture_step(fixture, TICKS_IN_A_PART);
    size_t early = least_held_over_a_part(fixture);
    size_t late = least_held_over_a_part(fixture);
    assert_in_range(late, 0, early + (size_t)TICKS_IN_A_PART * MOST_BYTES_FOR_A_TICK);
    assert_int_equal(instar_script_failure_count(fixture->engine), 0);
    fixture_destroy(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reloads_with_changing_fields_leave_nothing_behind,
                                        fixture_set_up_compiled, fixture_tear_down),
        cmocka_unit_test(ticks_of_the_arena_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
