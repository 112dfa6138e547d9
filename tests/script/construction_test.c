/* Construction where C takes part; cases/construction.luau has the rest. */
#include "script/script_fixture.h"

static void an_add_from_c_takes_defaults_and_runs_no_constructor(void **state) {
    engine_fixture *fixture = *state;
    fixture_load_script(fixture, "health.luau",
                        "local Health = Component.define({ name = 'health',\n"
                        "    fields = { { 'current', 'int32_t' } }, defaults = { 100 },\n"
                        "    init = function(health) health.current += 1 end })\n"
                        "Component.define({ name = 'boss', requires = { Health(400) } })");
    instar_type health = fixture_type(fixture, "health");
    instar_component plain = fixture_spawn(fixture, "plain", health);
    assert_int_equal(fixture_get(fixture, plain, "current").as.integer, 100);

    instar_component boss = fixture_spawn(fixture, "boss", fixture_type(fixture, "boss"));
    instar_object object = instar_component_object(fixture->engine, boss);
    instar_component required = instar_object_component(fixture->engine, object, health);
    assert_int_equal(fixture_get(fixture, required, "current").as.integer, 401);
}

typedef struct range {
    int32_t low, high, serial;
    int32_t unreflected;
} range;

static const char *validate_range(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    const range *value = data;
    return value->low <= value->high ? NULL : "low is above high";
}

static void a_struct_is_constructed_under_its_own_rules(void **state) {
    engine_fixture *fixture = *state;
    instar_type type =
        DEFINE(fixture, .name = "range", .size = sizeof(range), .align = _Alignof(range),
               .defaults = &(range){.unreflected = 7}, .validate = validate_range,
               FIELDS({INSTAR_FIELD(range, low)}, {INSTAR_FIELD(range, high)},
                      {INSTAR_FIELD(range, serial), .flags = INSTAR_FIELD_READONLY}));
    fixture_exec(
        fixture,
        "local Range = Component.find('range')\n"
        "GameObject.spawn('good', Range(5, 9))\n"
        "expectError(function() GameObject.spawn('bad', Range(5, 1)) end, 'low is above')\n"
        "expectError(function() Range(1, 2, 3) end, 'range.serial', 'read-only')");
    assert_int_equal(instar_object_count(fixture->engine), 1);
    instar_object good = instar_object_find(fixture->engine, "good");
    const range *value = instar_component_read(
        fixture->engine, instar_object_component(fixture->engine, good, type));
    assert_memory_equal(value, (&(range){5, 9, 0, 7}), sizeof *value);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(an_add_from_c_takes_defaults_and_runs_no_constructor),
        SCRIPT_TEST(a_struct_is_constructed_under_its_own_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
