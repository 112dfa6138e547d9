/* What cases/sequences.luau cannot show without C. */
#include "script/script_fixture.h"

#include "script/scripts.h"

static void a_hosts_value_type_reaches_scripts(void **state) {
    engine_fixture *fixture = *state;
    const instar_value_type types[] = {
        {.name = "Path", .kind = INSTAR_VEC3, .has_envelope = true},
        {.name = "Track", .kind = INSTAR_VEC2},
        {.name = "Blend", .kind = INSTAR_VEC4},
        {.name = "Time", .kind = INSTAR_F64},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_true(instar_value_type_register(fixture->engine, &types[i]));
    }
    fixture_exec(fixture, "local path = Path.new(vector.zero, { x = 2, y = 4, z = 6 })\n"
                          "expectEqual(path:evaluate(0.5), vector.create(1, 2, 3))\n"
                          "expectEqual(ValueType.kindOf(path), 'Path')\n"
                          "expectEqual(ValueType.revive(path:serialize()), path)\n"
                          "expectEqual(Track.new({ 1, 2 }):evaluate(0), vector.create(1, 2, 0))\n"
                          "expectEqual(Blend.new({ 1, 2, 3, 4 }):evaluate(0).w, 4)\n"
                          "expectEqual(Time.tick, 0)");
}

static void reloading_does_not_grow_the_registry(void **state) {
    static const char source[] = "return { NumberSequence.new(1, 5), ColorSequence.new({1,0,0}) }";
    engine_fixture *fixture = *state;
    size_t before = instar_sequence_count(fixture->engine);
    for (int load = 0; load < 3; load++) {
        fixture_load_script(fixture, "curves.luau", source);
        assert_int_equal(instar_sequence_count(fixture->engine), before + 2);
    }
}

static void a_script_sees_the_same_handle_whatever_was_made_before(void **state) {
    static const char show[] = "print(NumberSequence.new(1, 5).__h)";
    engine_fixture *fixture = *state;
    engine_fixture *busier = fixture_create_scripted((instar_script_desc){0});
    fixture_exec(busier, "for end_ = 1, 4 do NumberSequence.new(1, end_) end");
    fixture_exec(busier, show);
    fixture_exec(fixture, show);
    assert_true(strlen(fixture->log) > 1);
    assert_string_equal(fixture->log, busier->log);
    fixture_destroy(busier);
}

/* The heap may grow by what compiling a loop takes, but not by a byte for each turn. */
static void assert_makes_no_garbage(engine_fixture *fixture, const char *call) {
    enum {
        TURNS = 200000,
        SOURCE_SIZE = 512,
        BYTES_IN_A_KILOBYTE = 1024
    };
    char source[SOURCE_SIZE];
    (void)snprintf(source, sizeof source,
                   "local fade = ColorSequence.new({ 1, 0, 0 }, { 0, 0, 1 })\n"
                   "local map, sum = { color = fade, deep = { 1, {} } }, 0\n"
                   "for turn = 1, %d do sum += %s end",
                   TURNS, call);
    lua_State *lua = scripts_of(fixture->engine)->lua;
    fixture_exec(fixture, "");
    lua_gc(lua, LUA_GCSTOP, 0);
    int before = lua_gc(lua, LUA_GCCOUNT, 0);
    fixture_exec(fixture, source);
    int grown = lua_gc(lua, LUA_GCCOUNT, 0) - before;
    assert_in_range(grown, 0, TURNS / BYTES_IN_A_KILOBYTE);
}

static void with_revived_allocates_nothing_without_a_payload(void **state) {
    assert_makes_no_garbage(*state, "select(2, ValueType.withRevived(map))");
}

static void compiled_code_evaluates_a_colour_without_garbage(void **state) {
    assert_makes_no_garbage(*state, "fade:evaluate(turn / 1e5).r");
}

static void long_sequences_count_against_the_step_budget(void **state) {
    (void)state;
    engine_fixture *fixture = fixture_create_scripted((instar_script_desc){.step_budget = 100000});
    assert_false(fixture_try_script(fixture, "busy.luau",
                                    "local keypoints = table.create(999, { 0, 0 })\n"
                                    "table.insert(keypoints, { 1, 0 })\n"
                                    "for _ = 1, 100 do NumberSequence.new(keypoints) end"));
    assert_contains(instar_last_error(fixture->engine), "step budget");
    fixture_destroy(fixture);
}

static void running_out_of_memory_is_an_error_and_leaks_nothing(void **state) {
    static const char source[] = "local line = NumberSequence.new({ { 0, 1 }, { 1, 7 } })\n"
                                 "local map = ValueType.withRevived({ line:serialize() })\n"
                                 "assert(map[1]:evaluate(0.5) == 4)";
    engine_fixture *fixture = *state;
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_loaded = fixture_try_script(fixture, "line.luau", source);
        has_failed = counting_allocator_recover(&fixture->memory);
        assert_true(has_failed || (is_loaded && nth > 1));
        if (!is_loaded) {
            assert_contains(instar_last_error(fixture->engine), "memory");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(a_hosts_value_type_reaches_scripts),
        SCRIPT_TEST(reloading_does_not_grow_the_registry),
        SCRIPT_TEST(a_script_sees_the_same_handle_whatever_was_made_before),
        SCRIPT_TEST(with_revived_allocates_nothing_without_a_payload),
        cmocka_unit_test_setup_teardown(compiled_code_evaluates_a_colour_without_garbage,
                                        fixture_set_up_compiled, fixture_tear_down),
        cmocka_unit_test(long_sequences_count_against_the_step_budget),
        SCRIPT_TEST(running_out_of_memory_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
