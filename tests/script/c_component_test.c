/* Components from C, for the cases in c_component.luau. */
#include "script/script_fixture.h"

typedef struct engine_part {
    float power;
    int32_t serial;
    int64_t huge;
    uint8_t gears[3];
    instar_component secret;
    void *unreflected;
} engine_part;

typedef struct range {
    double low, high;
} range;

static const char *validate_range(const instar_engine *engine, const void *data, void *user) {
    (void)engine;
    (void)user;
    const range *value = data;
    return value->low <= value->high ? NULL : "low is above high";
}

static void prepare(engine_fixture *fixture) {
    instar_type part = DEFINE(
        fixture, .name = "part", .size = sizeof(engine_part), .align = _Alignof(engine_part),
        .defaults = &(engine_part){.power = 2, .serial = 77, .huge = INT64_MAX, .gears = {1, 2, 3}},
        FIELDS({INSTAR_FIELD(engine_part, power), .min = instar_value_number(0)},
               {INSTAR_FIELD(engine_part, serial), .flags = INSTAR_FIELD_READONLY},
               {INSTAR_FIELD(engine_part, huge)},
               {INSTAR_ARRAY_FIELD(engine_part, gears), .flags = INSTAR_FIELD_READONLY},
               {INSTAR_FIELD(engine_part, secret)}));
    DEFINE(fixture, .name = "range", .size = sizeof(range), .align = _Alignof(range),
           .validate = validate_range,
           FIELDS({INSTAR_FIELD(range, low)}, {INSTAR_FIELD(range, high)}));
    DEFINE(fixture, .name = "described", FIELDS({.name = "x", .kind = INSTAR_F64}));
    fixture_spawn(fixture, "gauge",
                  DEFINE(fixture, .name = "unmet", FIELDS({.name = "x", .kind = INSTAR_F64})));
    instar_type hidden = DEFINE(fixture, .name = "hidden", .flags = INSTAR_SCHEMA_INTERNAL);
    fixture_set(fixture, fixture_spawn(fixture, "motor", part), "secret",
                instar_value_component(fixture_spawn(fixture, NULL, hidden)));
}

static void script_follows_a_schema_that_c_replaces(void **state) {
    engine_fixture *fixture = *state;
    instar_type type =
        DEFINE(fixture, .name = "fuel", FIELDS({.name = "left", .kind = INSTAR_F64}));
    instar_component fuel = fixture_spawn(fixture, "tank", type);
    fixture_load_script(fixture, "pump.luau",
                        "local Fuel, Pump = Component.find('fuel'), Component.define('pump', {})\n"
                        "function Pump:Update() self.gameObject:get(Fuel).left += 1 end");
    instar_component_add(fixture->engine, instar_component_object(fixture->engine, fuel),
                         fixture_type(fixture, "pump"));
    fixture_step(fixture, 300);
    DEFINE(fixture, .name = "fuel",
           FIELDS({.name = "first", .kind = INSTAR_F64}, {.name = "left", .kind = INSTAR_F64}));
    fixture_step(fixture, 300);
    assert_true(fixture_get(fixture, fuel, "left").as.number == 600);
    assert_true(fixture_get(fixture, fuel, "first").as.number == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRIPT_TEST(script_follows_a_schema_that_c_replaces)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           fixture_run_cases("tests/script/c_component.luau", prepare);
}
