/* The values that a schema gives to what it requires. */
#include "support/engine_fixture.h"

#include <stdio.h>

#define GIVES(...)                                                                                 \
    .requirement_values = (const instar_requirement_value[]){__VA_ARGS__},                         \
    .requirement_value_count =                                                                     \
        sizeof((const instar_requirement_value[]){__VA_ARGS__}) / sizeof(instar_requirement_value)

static instar_type define_health(engine_fixture *fixture) {
    return DEFINE(fixture, .name = "health",
                  FIELDS({"hp", INSTAR_I32, .default_value = instar_value_integer(100),
                          .max = instar_value_integer(500)},
                         {.name = "label", .kind = INSTAR_STRING}));
}

static instar_type define_boss(engine_fixture *fixture) {
    return DEFINE(fixture, .name = "boss", REQUIRES("health"),
                  GIVES({"health", "hp", .value = instar_value_integer(400)},
                        {"health", "label", .value = instar_value_string("the boss")}));
}

static instar_value get_on(engine_fixture *fixture, const char *object, const char *field) {
    instar_engine *engine = fixture->engine;
    instar_type health = instar_engine_component_type(engine, "health");
    return fixture_get(fixture,
                       instar_object_component(engine, instar_object_find(engine, object), health),
                       field);
}

static void values_reach_only_a_component_that_was_missing(void **state) {
    engine_fixture *fixture = *state;
    instar_type health = define_health(fixture);
    instar_type boss = define_boss(fixture);
    fixture_spawn(fixture, "fresh", boss);
    instar_component had = fixture_spawn(fixture, "had one", health);
    instar_component_add(fixture->engine, instar_component_object(fixture->engine, had), boss);
    assert_int_equal(get_on(fixture, "fresh", "hp").as.integer, 400);
    assert_int_equal(get_on(fixture, "had one", "hp").as.integer, 100);
}

static void the_nearest_requirement_gives_the_values(void **state) {
    engine_fixture *fixture = *state;
    define_health(fixture);
    define_boss(fixture);
    fixture_spawn(fixture, "x",
                  DEFINE(fixture, .name = "last", REQUIRES("boss", "health"),
                         GIVES({"health", "hp", .value = instar_value_integer(7)})));
    assert_int_equal(get_on(fixture, "x", "hp").as.integer, 7);
}

static void a_scene_file_gets_the_values_too(void **state) {
    static const char text[] = "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": "
                               "[{\"name\": \"x\", \"components\": {\"boss\": {}}}]}";
    engine_fixture *fixture = *state;
    define_health(fixture);
    define_boss(fixture);
    assert_true(
        instar_scene_load_text(fixture->engine, fixture->scene, "s", text, sizeof text - 1));
    assert_int_equal(get_on(fixture, "x", "hp").as.integer, 400);
}

static void values_follow_a_replacement_and_outlive_collection(void **state) {
    engine_fixture *fixture = *state;
    define_health(fixture);
    instar_type boss = define_boss(fixture);
    DEFINE(fixture, .name = "health",
           FIELDS({.name = "label", .kind = INSTAR_STRING}, {"points", INSTAR_F64, .was = "hp"}));
    for (int i = 0; i < 20000; i++) {
        char garbage[32];
        instar_string string;
        int length = snprintf(garbage, sizeof garbage, "garbage %d", i);
        assert_true(instar_string_make(fixture->engine, garbage, (size_t)length, &string));
        assert_true(instar_engine_step(fixture->engine));
    }
    fixture_spawn(fixture, "x", boss);
    assert_true(get_on(fixture, "x", "points").as.number == 400);
    assert_string_equal(get_on(fixture, "x", "label").as.text.data, "the boss");
}

static void a_value_is_clamped_to_limits_that_came_later(void **state) {
    engine_fixture *fixture = *state;
    define_health(fixture);
    instar_type boss = define_boss(fixture);
    DEFINE(fixture, .name = "health", FIELDS({"hp", INSTAR_I32, .max = instar_value_integer(10)}));
    fixture_spawn(fixture, "x", boss);
    assert_int_equal(get_on(fixture, "x", "hp").as.integer, 10);
}

static void wrong_values_are_refused_at_registration(void **state) {
    static const struct {
        const char *type, *field, *message;
    } cases[] = {
        {"health", "hp", "health.hp: 900 is above the maximum, 500"},
        {"health", "hpp", "did you mean \"hp\""},
        {"Transform", "position", "\"Transform\" is not among them"},
    };
    engine_fixture *fixture = *state;
    define_health(fixture);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        instar_schema_desc desc = {
            .name = "boss",
            REQUIRES("health"),
            GIVES({cases[i].type, cases[i].field, .value = instar_value_integer(900)})};
        assert_false(instar_engine_register_component_schema(fixture->engine, &desc).id);
        assert_contains(instar_last_error(fixture->engine), cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(values_reach_only_a_component_that_was_missing),
        ENGINE_TEST(the_nearest_requirement_gives_the_values),
        ENGINE_TEST(a_scene_file_gets_the_values_too),
        ENGINE_TEST(values_follow_a_replacement_and_outlive_collection),
        ENGINE_TEST(a_value_is_clamped_to_limits_that_came_later),
        ENGINE_TEST(wrong_values_are_refused_at_registration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
