#include "support/testing.h"
#include "support/vm_fixture.h"

#include <stdio.h>

enum {
    SMALL_BUDGET = 200 * 1000,
};

#define LONG_FOLDER                                                                                \
    "scripts/a_folder_with_a_long_name/another_folder_with_a_long_name/and_one_more/"

static void scripts_reach_only_the_library(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/sandbox/reach.luau");
}

static void each_script_has_its_own_globals(void **state) {
    (void)state;
    vm_fixture fixture;
    assert_true(vm_fixture_open(&fixture, (vm_desc){0}));
    assert_true(vm_fixture_run(&fixture, "a.luau", "mine, _G.math, tostring = 1, nil, nil"));
    assert_true(vm_fixture_run(&fixture, "b.luau", "print(mine, tostring(math.pi), '\\0')"));
    assert_string_equal(text_buffer_text(&fixture.printed), "nil\t3.141592653589793\t\\0\n");
    vm_fixture_close(&fixture);
}

static void nothing_outlasts_the_budget(void **state) {
    (void)state;
    static const char *const endless[] = {
        "spin()",
        "while true do pcall(spin) end",
        "pcall(pcall, spin) print('outlasted')",
        "xpcall(spin, print) print('outlasted')",
        "xpcall(error, spin) print('outlasted')",
        "coroutine.resume(coroutine.create(spin)) print('outlasted')",
        "pcall(coroutine.wrap(spin)) print('outlasted')",
        "for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end",
        "pcall(table.sort, {1, 2}, spin) print('outlasted')",
        "local t = {1} for i in t do t[i + 1] = 1 end",
        "local function twice(n) if n > 0 then twice(n - 1) twice(n - 1) end end twice(99)",
        "string.find(('a'):rep(5000), '.-.-.-.-.-b')",
        "string.gsub(('a'):rep(60), ('a*'):rep(30) .. 'b', '')",
        "string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)",
        "string.rep('x', 1e8)",
        "table.move({}, 1, 2 ^ 25, 2)",
        "local b = buffer.create(1e6) for i = 1, 1e3 do buffer.fill(b, 0, i) end",
        "local s = '' for i = 1, 5e4 do s ..= 'x' end",
        "local s = '' for i = 1, 5e4 do s = `{s}x` end",
        "local t = table.create(1e4, 1) for i = 1, 1e4 do table.insert(t, 1, i) end",
    };
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        vm_fixture fixture;
        vm_desc desc = {.no_jit = no_jit, .step_budget = SMALL_BUDGET};
        assert_true(vm_fixture_open(&fixture, desc));
        for (size_t i = 0; i < sizeof endless / sizeof *endless; i++) {
            char source[256];
            (void)snprintf(source, sizeof source, "local function spin() while true do end end %s",
                           endless[i]);
            if (vm_fixture_run(&fixture, "endless.luau", source)) {
                fail_msg("this ran to its end: %s", endless[i]);
            }
            assert_contains(text_buffer_text(&fixture.error),
                            "endless.luau:1: the step budget of 200000");
            assert_true(vm_fixture_run(&fixture, "next.luau", "for i = 1, 1e5 do end"));
        }
        assert_string_equal(text_buffer_text(&fixture.printed), "");
        vm_fixture_close(&fixture);
    }
}

#define TRACEBACK "\nstack traceback:\n"

static void assert_error(const char *name, const char *source, const char *expected) {
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        vm_fixture fixture;
        assert_true(vm_fixture_open(&fixture, (vm_desc){.no_jit = no_jit}));
        assert_false(vm_fixture_run(&fixture, name, source));
        assert_string_equal(text_buffer_text(&fixture.error), expected);
        vm_fixture_close(&fixture);
    }
}

static void a_traceback_has_only_the_scripts_frames(void **state) {
    (void)state;
    assert_error("a.luau",
                 "local function fail() math.clamp('x') end\n"
                 "local function before() fail() end\n"
                 "table.sort({1, 2}, before)",
                 "a.luau:1: bad argument #1 to 'clamp' (number expected, got string)" TRACEBACK
                 "a.luau:1 function fail\na.luau:2\na.luau:3");
}

static void a_vm_error_inside_the_library_names_the_script(void **state) {
    (void)state;
    assert_error("a.luau", "\nrawset({}, nil, 1)",
                 "a.luau:2: table index is nil" TRACEBACK "a.luau:2");
    assert_error("a.luau", "\n\ncoroutine.wrap(function()\ntable.sort({{}, {}})\nend)()",
                 "a.luau:4: attempt to compare two table values" TRACEBACK "a.luau:5");
}

static void a_long_path_is_not_cut(void **state) {
    (void)state;
    assert_error(LONG_FOLDER "a.luau", "local x = {} + 1",
                 LONG_FOLDER
                 "a.luau:1: attempt to perform arithmetic on a table value" TRACEBACK LONG_FOLDER
                 "a.luau:1");
    assert_error(LONG_FOLDER "a.luau",
                 "error(select(2, pcall(function()\nassert(false, 'no') end)), 0)",
                 LONG_FOLDER "a.luau:2: no" TRACEBACK LONG_FOLDER "a.luau:1");
}

static void error_levels_skip_our_frames(void **state) {
    (void)state;
    assert_error("a.luau",
                 "local t = setmetatable({}, {__len = function() error('mine', 2) end})\n"
                 "local n = #t",
                 "a.luau:2: mine" TRACEBACK "a.luau:1\na.luau:2");
    assert_error("a.luau", "error(select(2, pcall(error, 'bare')), 0)",
                 "bare" TRACEBACK "a.luau:1");
}

static void an_error_of_any_type_becomes_text(void **state) {
    (void)state;
    assert_error("a.luau", "error()", "a.luau:1: nil" TRACEBACK "a.luau:1");
    assert_error("a.luau", "error(setmetatable({}, {__tostring = function() return 'mine' end}))",
                 "a.luau:1: mine" TRACEBACK "a.luau:1");
    assert_error("a.luau", "error(setmetatable({}, {__tostring = error}))",
                 "a.luau:1: an error value whose __tostring failed" TRACEBACK "a.luau:1");
}

static void debug_traceback_shows_handlers_and_other_threads(void **state) {
    (void)state;
    assert_error("a.luau",
                 "local function wait() coroutine.yield() end\n"
                 "local thread = coroutine.create(function() wait() end) coroutine.resume(thread)\n"
                 "error(debug.traceback(thread, 'waiting'), 0)",
                 "waiting\na.luau:1 function wait\na.luau:2\n" TRACEBACK "a.luau:3");
    assert_error("a.luau",
                 "local function fail() error('no') end\n"
                 "error(select(2, xpcall(fail, debug.traceback)), 0)",
                 "a.luau:1: no\na.luau:1\na.luau:2\n" TRACEBACK "a.luau:2");
}

static void a_deep_traceback_is_cut_short(void **state) {
    (void)state;
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        vm_fixture fixture;
        assert_true(vm_fixture_open(&fixture, (vm_desc){.no_jit = no_jit}));
        assert_false(vm_fixture_run(&fixture, "a.luau", "local function f() f() end f()"));
        assert_contains(text_buffer_text(&fixture.error),
                        "a.luau:1: stack overflow" TRACEBACK "a.luau:1");
        assert_contains(text_buffer_text(&fixture.error), "a.luau:1 function f\n...");
        vm_fixture_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_reach_only_the_library),
        cmocka_unit_test(each_script_has_its_own_globals),
        cmocka_unit_test(nothing_outlasts_the_budget),
        cmocka_unit_test(a_traceback_has_only_the_scripts_frames),
        cmocka_unit_test(a_vm_error_inside_the_library_names_the_script),
        cmocka_unit_test(a_long_path_is_not_cut),
        cmocka_unit_test(error_levels_skip_our_frames),
        cmocka_unit_test(an_error_of_any_type_becomes_text),
        cmocka_unit_test(debug_traceback_shows_handlers_and_other_threads),
        cmocka_unit_test(a_deep_traceback_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
