/* Luau as a script sees it, with the JIT on and off. Most cases are in the language folder. */
#include "base/array.h"
#include "luau/translate.h"
#include "support/testing.h"
#include "support/vm_fixture.h"

static const instar_allocator system_allocator = {0};

enum {
    SMALL_BUDGET = 20000,
};

/* `expected` is part of the error, or NULL if the script has to succeed. */
static void assert_outcome(const char *source, const char *expected) {
    for (int no_jit = 0; no_jit < 2; no_jit++) {
        vm_fixture fixture;
        assert_true(
            vm_fixture_open(&fixture, (vm_desc){.no_jit = no_jit, .step_budget = SMALL_BUDGET}));
        bool succeeded = vm_fixture_run(&fixture, "game.luau", source);
        if (succeeded != (expected == NULL)) {
            fail_msg("%.300s\ngave: %s", source, text_buffer_text(&fixture.error));
        }
        assert_contains(text_buffer_text(&fixture.error), expected ? expected : "");
        assert_string_equal(text_buffer_text(&fixture.printed), "");
        vm_fixture_close(&fixture);
    }
}

/* Text in which `$` stands for a number, written once for each from 1 to `count`. */
typedef struct repeated {
    const char *text;
    int count;
} repeated;

/* The pieces end with one that has no text. */
static void assert_generated_outcome(const repeated *pieces, const char *expected) {
    text_buffer source = {.allocator = &system_allocator};
    for (const repeated *piece = pieces; piece->text; piece++) {
        for (int number = 1; number <= piece->count; number++) {
            for (const char *character = piece->text; *character; character++) {
                if (*character == '$') {
                    text_append_format(&source, "%d", number);
                } else {
                    text_append_bytes(&source, character, 1);
                }
            }
        }
    }
    assert_outcome(source.data, expected);
    text_buffer_free(&source);
}

#define ASSERT_GENERATED(expected, ...)                                                            \
    assert_generated_outcome((const repeated[]){__VA_ARGS__, {NULL, 0}}, (expected))

static void type_syntax_has_no_effect(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/language/types.luau");
}

static void literals_have_luaus_values(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/language/literals.luau");
}

static void operators_give_luaus_results(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/language/operators.luau");
}

static void control_flows_as_in_luau(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/language/control.luau");
}

static void errors_speak_of_the_users_code(void **state) {
    (void)state;
    vm_assert_file_passes("tests/script/language/errors.luau");
}

static void a_syntax_error_gives_file_line_and_column(void **state) {
    (void)state;
    assert_outcome("local a = 1\nlocal b = = 2", "game.luau:2:11: expected an expression");
}

static void files_read_the_same_however_they_were_saved(void **state) {
    (void)state;
    assert_outcome("", NULL);
    assert_outcome("-- only a comment, and no line break", NULL);
    assert_outcome("\xEF\xBB\xBF#!/usr/bin/env instar\r\n"
                   "equal([[\r\na\r\nb]], 'a\\nb')\r\n"
                   "equal('a\\\r\nb', 'a\\nb') -- caf\xE9\r\n"
                   "error('here')\r\n",
                   "game.luau:7: here");
    assert_outcome("local _ = [[\n<<<<<<< in a string\n]]", NULL);
}

static void nothing_runs_for_ever(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "while true do end",
        "repeat until false",
        "for _ = 1, math.huge do end",
        "for _ in math.max, 1, 2 do end",
        "while true do continue end",
        "repeat continue until false",
        "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(60)",
        "while true do pcall(function() while true do end end) end",
        "pcall(function() while true do end end) print('carried on')",
        "xpcall(function() while true do end end, print) print('carried on')",
        "coroutine.resume(coroutine.create(function() repeat until false end)) print('carried on')",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        assert_outcome(scripts[i], "game.luau:1: the step budget");
    }
}

static void a_step_is_one_loop_turn_or_one_call(void **state) {
    (void)state;
    assert_outcome("local function f() end for _ = 1, 9999 do f() end f()", NULL);
    assert_outcome("local function f() end for _ = 1, 9999 do f() end f() f()", "step budget");
}

static void a_function_may_use_every_local_at_the_top_of_its_file(void **state) {
    (void)state;
    ASSERT_GENERATED(NULL, {"local v$ = $\n", 190},
                     {"local v1, t, unset = v1 + 1, {}\n"
                      "local function twice(n) return if n then twice() * 2 else v2 end\n"
                      "function t:sum() v3 += 1 return 0",
                      1},
                     {" + v$", 190},
                     {" end\nequal(t:sum(), 190 * 191 / 2 + 2) equal(v3, 4) equal(unset, nil)"
                      "equal(twice(1), 4)",
                      1});
}

static void forty_eight_upvalues_fit_beside_every_operator(void **state) {
    (void)state;
    ASSERT_GENERATED(NULL, {"local top = {} local function outer()\n", 1}, {"local v$ = $\n", 48},
                     {"return function() for _, k in top do top[k] = `{k // k ^ k .. #k}` end\n"
                      "return tonumber(if v1 then 0 ",
                      1},
                     {" + v$", 48},
                     {" + (top.x or 0) else nil) end end equal(outer()(), 1176)", 1});
}

static void long_flat_code_is_not_nesting(void **state) {
    (void)state;
    ASSERT_GENERATED(NULL, {"local n = 1 equal(n", 1}, {" + n", 999}, {", 1000)", 1});
    ASSERT_GENERATED(NULL, {"equal(string.len(''", 1}, {" .. 'x'", 999}, {"), 999)", 1});
    ASSERT_GENERATED(NULL, {"equal(string.len(`", 1}, {"{1}", 2000}, {"`), 2000)", 1});
    ASSERT_GENERATED(NULL, {"local n = 900 equal(if n == 0 then 0", 1},
                     {" elseif n == $ then -$", 1000}, {" else nil, -900)", 1});
    ASSERT_GENERATED(NULL, {"local n = 900 if n == 0 then", 1},
                     {" elseif n == $ then n = -$\n", 1000}, {" end equal(n, -900)", 1});
    ASSERT_GENERATED(NULL, {"local t = {", 1}, {"$, k$ = 'v$',\n", 70000},
                     {"} equal(t.k70000, 'v' .. t[70000])", 1});
}

static void blocks_and_tables_nest_up_to_the_limit(void **state) {
    (void)state;
    ASSERT_GENERATED(NULL, {"do ", LUAU_MAX_NESTING - 1}, {"end ", LUAU_MAX_NESTING - 1});
    ASSERT_GENERATED(NULL, {"local _ = ", 1}, {"{", LUAU_MAX_NESTING - 1},
                     {"}", LUAU_MAX_NESTING - 1});
}

static void each_of_luajits_limits_is_stated_with_the_users_line(void **state) {
    (void)state;
    ASSERT_GENERATED("game.luau:201:1: this function has too many locals", {"local v$\n", 201});
    ASSERT_GENERATED("game.luau:62:1: this function uses too many locals", {"do\n", 1},
                     {"local v$\n", 60}, {"function f() return 0", 1}, {" + v$", 60},
                     {" end end", 1});
    ASSERT_GENERATED("game.luau:2:1: this is nested too deeply", {"\nx = ", 1}, {"`{", 100},
                     {"x", 1}, {"}`", 100});
    ASSERT_GENERATED("game.luau:2:1: this needs too many values", {"\nf(0", 1}, {", $", 250},
                     {")", 1});
    ASSERT_GENERATED("game.luau:1:1: this needs too many values", {"f(0", 1},
                     {", ':7: upvalues' == 1", 250}, {")", 1});
    ASSERT_GENERATED("game.luau:20001:1: this loop, branch or function is too long",
                     {"while x do\n", 1}, {"f(x)\n", 20000}, {"end", 1});
    ASSERT_GENERATED(":1: this function has too many different strings", {"x = 'v$'\n", 70000});
    ASSERT_GENERATED(":1: this function and those around it declare", {"do local v end\n", 70000});
}

static int run_chunk(lua_State *lua) {
    if (luaL_loadfile(lua, lua_touserdata(lua, 1)) != LUA_OK) {
        return lua_error(lua);
    }
    lua_call(lua, 0, 0);
    return 0;
}

/* Runs plain Lua that can see the internal modules. */
static void assert_internal_file_passes(const char *path) {
    vm_fixture fixture;
    assert_true(vm_fixture_open(&fixture, (vm_desc){0}));
    lua_State *lua = vm_state(fixture.vm);
    if (lua_cpcall(lua, run_chunk, (void *)path) != LUA_OK) {
        fail_msg("%s", lua_tostring(lua, -1));
    }
    vm_fixture_close(&fixture);
}

static void fields_written_in_a_definition_are_passed_on(void **state) {
    (void)state;
    assert_internal_file_passes(SOURCE_ROOT "/tests/script/language/written_fields.lua");
}

static void translated_operators_compile_and_make_no_garbage(void **state) {
    (void)state;
    assert_internal_file_passes(SOURCE_ROOT "/tests/script/language/compiled.lua");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(type_syntax_has_no_effect),
        cmocka_unit_test(literals_have_luaus_values),
        cmocka_unit_test(operators_give_luaus_results),
        cmocka_unit_test(control_flows_as_in_luau),
        cmocka_unit_test(errors_speak_of_the_users_code),
        cmocka_unit_test(a_syntax_error_gives_file_line_and_column),
        cmocka_unit_test(files_read_the_same_however_they_were_saved),
        cmocka_unit_test(nothing_runs_for_ever),
        cmocka_unit_test(a_step_is_one_loop_turn_or_one_call),
        cmocka_unit_test(a_function_may_use_every_local_at_the_top_of_its_file),
        cmocka_unit_test(forty_eight_upvalues_fit_beside_every_operator),
        cmocka_unit_test(long_flat_code_is_not_nesting),
        cmocka_unit_test(blocks_and_tables_nest_up_to_the_limit),
        cmocka_unit_test(each_of_luajits_limits_is_stated_with_the_users_line),
        cmocka_unit_test(fields_written_in_a_definition_are_passed_on),
        cmocka_unit_test(translated_operators_compile_and_make_no_garbage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
