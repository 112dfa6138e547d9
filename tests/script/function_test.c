#include "script/script_fixture.h"
#include "support/function_fixture.h"

static const char caller[] = "local Caller = Component.define('caller', { sum = 0 })\n"
                             "function Caller:FixedUpdate()\n"
                             "    for _ = 1, 500 do\n"
                             "        self.sum += Leaf.scale(1) + Plain.scale(1)\n"
                             "        Leaf.sound() Plain.sound()\n"
                             "    end\n"
                             "end\n";

static instar_component spawn_caller(engine_fixture *fixture) {
    fixture_load_script(fixture, "caller.luau", caller);
    return fixture_spawn(fixture, "caller", fixture_type(fixture, "caller"));
}

static void a_script_sees_functions_that_are_registered_after_it_loads(void **state) {
    engine_fixture *fixture = *state;
    instar_component component = spawn_caller(fixture);
    fixture_register_functions(fixture);
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, component, "sum").as.number == 2000);
}

static void a_resimulated_tick_skips_side_effects_and_ends_the_same(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_register_functions(fixture);
    spawn_caller(fixture);
    instar_snapshot *before = instar_snapshot_take(engine);
    fixture_step(fixture, 2);
    uint64_t checksum = instar_engine_checksum(engine);
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 2000);
    assert_true(instar_snapshot_restore(engine, before) &&
                instar_engine_set_resimulating(engine, true));
    fixture_step(fixture, 2);
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 2000);
    assert_int_equal(instar_engine_checksum(engine), checksum);
    assert_true(instar_engine_set_resimulating(engine, false));
    fixture_step(fixture, 1);
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 3000);
}

/* Reads what it may, and tries each way back in. */
static const char *intrude(instar_engine *engine, const instar_value *arguments,
                           instar_value *results, void *user) {
    (void)user;
    instar_component holder = arguments[0].as.component;
    instar_object object = instar_component_object(engine, holder);
    instar_value bag;
    bool has_read =
        instar_component_get(engine, holder, "bag", &bag) && instar_engine_checksum(engine) != 0;
    bool has_entered =
        instar_script_is_loaded(engine, "holder.luau") ||
        instar_script_load(engine, "other.luau", "", 0) || instar_script_exec(engine, "x", "", 0) ||
        instar_script_unload(engine, "holder.luau") || instar_engine_step(engine) ||
        instar_object_destroy(engine, object) || instar_object_set_active(engine, object, false) ||
        instar_component_remove(engine, holder) ||
        instar_component_set(engine, holder, "bag", bag) ||
        instar_scene_destroy(engine, instar_engine_active_scene(engine)) ||
        instar_function_call(engine, "intrude", arguments, 1, NULL) || instar_snapshot_take(engine);
    instar_engine_destroy(engine);
    results[0].as.boolean = has_read && !has_entered;
    return NULL;
}

static void every_way_back_in_is_closed_to_a_leaf(void **state) {
    engine_fixture *fixture = *state;
    REGISTER(fixture, .name = "intrude", .call = intrude, .flags = INSTAR_FUNCTION_LEAF,
             ARGUMENTS({"holder", .kind = INSTAR_COMPONENT}), RESULTS({"ok", .kind = INSTAR_BOOL}));
    fixture_load_script(fixture, "holder.luau",
                        "Component.define('holder', { bag = Field.table({ gold = 0 }) })");
    fixture_exec(fixture, "local holder = GameObject.spawn('h'):add(Component.find('holder'))\n"
                          "local bag = holder.bag\n"
                          "for i = 1, 300 do bag.gold = i assert(intrude(holder)) end");
    assert_contains(fixture->log, "inside \"intrude\", which promised not to re-enter");
}

static const char *never_called(instar_engine *engine, const instar_value *arguments,
                                instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return "it was called";
}

static void a_name_that_scripts_cannot_use_is_reported(void **state) {
    engine_fixture *fixture = *state;
    REGISTER(fixture, .name = "math.abs", .call = never_called);
    REGISTER(fixture, .name = "Audio.end", .call = never_called);
    fixture_exec(fixture, "expectEqual(math.abs(-1), 1) expectEqual(Audio, nil)");
    assert_contains(fixture->log, "host function \"math.abs\": \"math\" is built in");
    assert_contains(fixture->log, "host function \"Audio.end\": its name has a keyword");
}

static void binding_goes_on_after_running_out_of_memory(void **state) {
    engine_fixture *fixture = *state;
    instar_component component = spawn_caller(fixture);
    fixture_register_functions(fixture);
    size_t nth = 0;
    do {
        counting_allocator_fail_nth(&fixture->memory, ++nth);
        instar_script_is_loaded(fixture->engine, "caller.luau");
    } while (counting_allocator_recover(&fixture->memory));
    fixture_step(fixture, 1);
    assert_true(fixture_get(fixture, component, "sum").as.number == 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(a_script_sees_functions_that_are_registered_after_it_loads),
        SCRIPT_TEST(a_resimulated_tick_skips_side_effects_and_ends_the_same),
        SCRIPT_TEST(every_way_back_in_is_closed_to_a_leaf),
        SCRIPT_TEST(a_name_that_scripts_cannot_use_is_reported),
        SCRIPT_TEST(binding_goes_on_after_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           fixture_run_cases("tests/script/host_functions.luau", fixture_register_functions);
}
