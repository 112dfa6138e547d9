/* Scripts' queries and systems, where a test needs C: memory, and what the host has added. */
#include "script/script_fixture.h"

#include <stdio.h>

static void print_name(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds;
    engine_fixture *fixture = user;
    (void)snprintf(fixture->log + strlen(fixture->log), sizeof "from C\n", "from C\n");
}

#define SYSTEM(name, order)                                                                        \
    "System.define({ name = '" name "', order = " order ", run = function() print('" name order    \
    "') end })\n"

static void expect_frame(engine_fixture *fixture, const char *expected) {
    fixture_clear_log(fixture);
    fixture_step(fixture, 1);
    assert_string_equal(fixture->log, expected);
}

static void script_systems_run_among_those_from_c_and_cannot_replace_them(void **state) {
    engine_fixture *fixture = *state;
    instar_system_add(fixture->engine,
                      &(instar_system_desc){.name = "b", .run = print_name, .user = fixture});
    fixture_load_script(fixture, "s.luau", SYSTEM("c", "0") SYSTEM("a", "0"));
    assert_refused(fixture,
                   fixture_try_script(fixture, "t.luau", SYSTEM("d", "0") SYSTEM("b", "0")),
                   INSTAR_ERROR_SCRIPT, "t.luau:2: cannot add a system: there is one named \"b\"");
    expect_frame(fixture, "a0\nfrom C\nc0\n");
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    expect_frame(fixture, "");
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY));
    assert_true(instar_script_unload(fixture->engine, "s.luau"));
    expect_frame(fixture, "from C\n");
}

static void failed_system_counts_as_a_script_failure(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "s.luau", "System.define({ name = 'bad', run = error })");
    fixture_step(fixture, 3);
    assert_int_equal(instar_script_failure_count(fixture->engine), 1);
}

static void reload_of_systems_is_all_or_nothing_without_memory(void **state) {
    engine_fixture *fixture = *state;
    size_t refusals = 0;
    /* The VM gets over some failures, so a load that succeeds is not the end. */
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        fixture_load_script(fixture, "s.luau", SYSTEM("a", "0") SYSTEM("b", "0"));
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_loaded = fixture_try_script(fixture, "s.luau",
                                            SYSTEM("a", "1") SYSTEM("c", "0")
                                                SYSTEM("d", "0") "Component.define('new', {})");
        has_failed = counting_allocator_recover(&fixture->memory);
        expect_frame(fixture, is_loaded ? "c0\nd0\na1\n" : "a0\nb0\n");
        refusals += !is_loaded;
    }
    assert_true(refusals > 20);
}

#define WORLD                                                                                      \
    "local Body = Component.define('body', { x = 0 })\n"                                           \
    "local Frozen = Component.define('frozen', {})\n"                                              \
    "local Follows = Component.define({ name = 'follows', relationship = true })\n"                \
    "local leaders = { GameObject.spawn(), GameObject.spawn() }\n"                                 \
    "for n = 1, 200 do\n"                                                                          \
    "    local object = GameObject.spawn(nil, Body, Follows(leaders[n % 2 + 1]))\n"                \
    "    if n % 4 == 0 then object:add(Frozen) end\n"                                              \
    "end\n"                                                                                        \
    "function count()\n"                                                                           \
    "    local total = 0\n"                                                                        \
    "    for _, body, frozen in World.query(Body, World.optional(Frozen)) do\n"                    \
    "        total += if frozen then body.x + 1 else 0\n"                                          \
    "    end\n"                                                                                    \
    "    for _, edge in World.query(World.targeting(Follows, leaders[1]), World.without(Frozen)) " \
    "do\n"                                                                                         \
    "        for object in World.query(World.targeting(Follows, leaders[2]), "                     \
    "World.without(Frozen)) do\n"                                                                  \
    "            total += if object:get(Follows, edge.target) then 0 else 1\n"                     \
    "        end\n"                                                                                \
    "    end\n"                                                                                    \
    "    return total\n"                                                                           \
    "end\n"                                                                                        \
    "local TOTAL = 50 + 50 * 100\n"

/* Compiling a rare path takes memory too, so it waits for a stretch without any. */
static void steady_compiled_loops_make_no_garbage_even_when_nested(void **state) {
    fixture_exec(*state, WORLD "local isClean = false\n"
                               "for _ = 1, 100 do\n"
                               "    local before = collectgarbage('count')\n"
                               "    for _ = 1, 20 do assert(count() == TOTAL) end\n"
                               "    isClean = collectgarbage('count') == before\n"
                               "    if isClean then break end\n"
                               "end\n"
                               "assert(isClean)");
}

static void compiled_code_follows_an_edge_without_garbage(void **state) {
    fixture_exec(*state,
                 "Host.load('seeks', [[\n"
                 "local Seeks = Component.define('seeks', {}, { relationship = {} })\n"
                 "function Seeks:FixedUpdate()\n"
                 "    local own = self.gameObject:get(Transform)\n"
                 "    local from = own.position\n"
                 "    own.position = (from + self.target:get(Transform).position) / 2\n"
                 "end]])\n"
                 "local goal = GameObject.spawn('goal', Transform(vector.one))\n"
                 "for _ = 1, 500 do\n"
                 "    GameObject.spawn('seeker', Transform, Component.find('seeks')(goal))\n"
                 "end\n"
                 "local isClean = false\n"
                 "for _ = 1, 200 do\n"
                 "    local before = collectgarbage('count')\n"
                 "    Host.step(1)\n"
                 "    isClean = collectgarbage('count') == before\n"
                 "    if isClean then break end\n"
                 "end\n"
                 "assert(isClean)\n"
                 "assert(GameObject.find('seeker'):get(Transform).position.x >= 0.5)");
}

static void query_that_ran_out_of_memory_works_the_next_time(void **state) {
    size_t failures = 0;
    for (size_t nth = 1; nth < 400; nth += 13) {
        engine_fixture *fixture =
            fixture_create_scripted((instar_script_desc){.no_jit = !fixture_has_jit(*state)});
        fixture_exec(fixture, WORLD "Body.check = function() assert(count() == TOTAL) end");
        fixture_load_script(fixture, "s.luau",
                            "System.define({ name = 's', run = Component.find('body').check })");
        counting_allocator_fail_nth(&fixture->memory, nth);
        fixture_step(fixture, 1);
        counting_allocator_recover(&fixture->memory);
        if (instar_script_failure_count(fixture->engine) > 0) {
            assert_contains(fixture->log, "memory");
            failures++;
        }
        fixture_exec(fixture, "Component.find('body').check()");
        fixture_destroy(fixture);
    }
    assert_true(failures > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(script_systems_run_among_those_from_c_and_cannot_replace_them),
        SCRIPT_TEST(failed_system_counts_as_a_script_failure),
        SCRIPT_TEST(reload_of_systems_is_all_or_nothing_without_memory),
        cmocka_unit_test_setup_teardown(steady_compiled_loops_make_no_garbage_even_when_nested,
                                        fixture_set_up_compiled, fixture_tear_down),
        cmocka_unit_test_setup_teardown(compiled_code_follows_an_edge_without_garbage,
                                        fixture_set_up_compiled, fixture_tear_down),
        SCRIPT_TEST(query_that_ran_out_of_memory_works_the_next_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
