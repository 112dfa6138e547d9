#include "support/counting_allocator.h"
#include "support/testing.h"
#include "support/vm_fixture.h"

#include <stdlib.h>

enum {
    SMALL_CAP = 4 * 1024 * 1024,
};

static void assert_runs(vm_fixture *fixture, const char *source) {
    if (!vm_fixture_run(fixture, "a.luau", source)) {
        fail_msg("%s", text_buffer_text(&fixture->error));
    }
}

/* Trying every allocation takes a while, so by default a spread of them is tried. */
static size_t next_to_fail(size_t nth) {
    enum {
        ALL_UP_TO = 10,
        STRIDE = 13,
    };
    return nth + (nth < ALL_UP_TO || getenv("INSTAR_TEST_THOROUGH") ? 1 : STRIDE);
}

static void creation_survives_a_failed_allocation(void **state) {
    (void)state;
    bool failed = true;
    for (size_t nth = 1; failed; nth = next_to_fail(nth)) {
        counting_allocator counter = {.keep_failing = nth % 2 == 0};
        instar_allocator allocator = counting_allocator_interface(&counter);
        counting_allocator_fail_nth(&counter, nth);
        vm_fixture fixture;
        bool opened = vm_fixture_open(&fixture, (vm_desc){.allocator = &allocator});
        failed = counting_allocator_recover(&counter);
        assert_true(opened || failed);
        if (opened) {
            assert_true(
                vm_fixture_run(&fixture, "a.luau", "equal(tostring(vector.one), '1, 1, 1')"));
        }
        vm_fixture_close(&fixture);
        assert_int_equal(counter.live_blocks, 0);
    }
}

static const char busy_script[] =
    "local t, text = {}, ('abcdefghijk'):rep(30)\n"
    "for i = 1, 300 do t.piece = {}; t.piece = text:sub(i) .. string.char(i % 256) end\n"
    "for i = 1, 150 do t['k' .. i] = {i, vector.one * i}; t[i] = i / 7 end\n"
    "for k, v in pairs(table.freeze(t)) do string.format('%s %s', k, v) end\n"
    "local co = coroutine.wrap(function() coroutine.yield(buffer.create(64)) end)\n"
    "equal(buffer.len(co()), 64)\n"
    "local function deep(n) return n > 0 and deep(n - 1) + 1 or 0 end\n"
    "equal(deep(300), 300)\n"
    "equal(#string.split(('a,'):rep(50):gsub('a', string.upper), ',,'), 1)\n";

static void a_script_survives_a_failed_allocation(void **state) {
    (void)state;
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        bool failed = true;
        for (size_t nth = 1; failed; nth = next_to_fail(nth)) {
            counting_allocator counter = {.keep_failing = nth % 2 == 0};
            instar_allocator allocator = counting_allocator_interface(&counter);
            vm_fixture fixture;
            assert_true(
                vm_fixture_open(&fixture, (vm_desc){.allocator = &allocator, .no_jit = no_jit}));
            counting_allocator_fail_nth(&counter, nth);
            if (!vm_fixture_run(&fixture, "busy.luau", busy_script)) {
                assert_contains(text_buffer_text(&fixture.error), "memory");
            }
            failed = counting_allocator_recover(&counter);
            assert_runs(&fixture, busy_script);
            vm_fixture_close(&fixture);
            assert_int_equal(counter.live_blocks, 0);
        }
    }
}

static void a_cap_too_small_for_the_library_is_refused(void **state) {
    (void)state;
    vm_fixture fixture;
    assert_false(vm_fixture_open(&fixture, (vm_desc){.memory_cap = 50000}));
    vm_fixture_close(&fixture);
}

static void the_cap_stops_a_script_and_the_next_one_runs(void **state) {
    (void)state;
    static const char *const hoarders[] = {
        "local t = {} for i = 1, 1e9 do t[i] = i end",
        "local t = {} for i = 1, 1e9 do t[i] = {i} end",
        "local t = {} for i = 1, 1e9 do t['key' .. i] = true end",
        "local list for i = 1, 1e9 do list = {list} end",
        "local list for i = 1, 1e9 do list = {list, vector.one * i} end",
        "local f for i = 1, 1e9 do local g = f; f = function() return g end end",
        "local s = 'x' for i = 1, 40 do s = s .. s end",
        "local t = {} for i = 1, 1e9 do table.insert(t, coroutine.create(print)) end",
        "local t = {} for i = 1, 1e9 do t[i] = buffer.create(1000) end",
        "coroutine.wrap(function() local l for i = 1, 1e9 do l = {l} end end)()",
        "local s = string.rep('x', 1e8)",
        "local t = table.create(1e7, 0)",
    };
    for (size_t round = 0; round < 6; round++) {
        vm_fixture fixture;
        vm_desc desc = {.memory_cap = SMALL_CAP / 2 + round * 77777, .no_jit = round % 3 == 0};
        assert_true(vm_fixture_open(&fixture, desc));
        for (size_t i = 0; i < sizeof hoarders / sizeof *hoarders; i++) {
            assert_false(vm_fixture_run(&fixture, "hoarder.luau", hoarders[i]));
            assert_contains(text_buffer_text(&fixture.error), "not enough memory");
            assert_runs(&fixture, "equal(#table.create(5e4, 1), 5e4)");
        }
        vm_fixture_close(&fixture);
    }
}

static void headroom_lets_the_engine_work_beside_a_hoard(void **state) {
    (void)state;
    vm_fixture fixture;
    assert_true(vm_fixture_open(&fixture, (vm_desc){.memory_cap = SMALL_CAP}));
    lua_State *lua = vm_state(fixture.vm);
    assert_true(luaL_dostring(lua, "while true do hoard = {hoard} end"));
    lua_pop(lua, 1);
    const char *needs_room = "equal(buffer.len(buffer.create(1.5e5)), 1.5e5)";
    assert_false(vm_fixture_run(&fixture, "a.luau", needs_room));
    vm_allow_headroom(fixture.vm, true);
    assert_runs(&fixture, needs_room);
    vm_fixture_close(&fixture);
}

static void assert_runs_under_small_cap(const char *source) {
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        vm_fixture fixture;
        assert_true(
            vm_fixture_open(&fixture, (vm_desc){.memory_cap = SMALL_CAP, .no_jit = no_jit}));
        assert_runs(&fixture, source);
        vm_fixture_close(&fixture);
    }
}

static void garbage_does_not_use_up_the_cap(void **state) {
    (void)state;
    assert_runs_under_small_cap("local kept, recent = buffer.create(3e6), {}\n"
                                "for i = 1, 3e5 do recent[i % 10] = {i, i, tostring(i)} end\n"
                                "equal(buffer.len(kept), 3e6)");
}

static void a_script_can_catch_running_out_and_go_on(void **state) {
    (void)state;
    assert_runs_under_small_cap(
        "for round = 1, 5 do\n"
        "  fails('memory', function() local l for i = 1, 1e9 do l = {l} end end)\n"
        "  equal(#table.create(1e5, 1), 1e5)\n"
        "end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_survives_a_failed_allocation),
        cmocka_unit_test(a_script_survives_a_failed_allocation),
        cmocka_unit_test(a_cap_too_small_for_the_library_is_refused),
        cmocka_unit_test(the_cap_stops_a_script_and_the_next_one_runs),
        cmocka_unit_test(headroom_lets_the_engine_work_beside_a_hoard),
        cmocka_unit_test(garbage_does_not_use_up_the_cap),
        cmocka_unit_test(a_script_can_catch_running_out_and_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
