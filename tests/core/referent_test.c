/* References that are limited to a type, from C. */
#include "support/function_fixture.h"

#include <string.h>

#define SCENE_OF(object) "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [" object "]}"
#define TARGET_ID "\"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\""

static instar_type define_turret(engine_fixture *fixture) {
    return DEFINE(fixture, .name = "turret",
                  FIELDS({"prey", .kind = INSTAR_OBJECT, .refers_to = "health"},
                         {"wound", .kind = INSTAR_COMPONENT, .refers_to = "health"}));
}

static bool try_load(engine_fixture *fixture, instar_scene scene, const char *text) {
    return instar_scene_load_text(fixture->engine, scene, NULL, text, strlen(text));
}

static void only_a_reference_can_be_limited(void **state) {
    engine_fixture *fixture = *state;
    instar_schema_desc desc = {.name = "a", FIELDS({"x", .kind = INSTAR_F64, .refers_to = "a"})};
    assert_refused(fixture, instar_engine_register_component_schema(fixture->engine, &desc).id,
                   INSTAR_ERROR_ARGUMENT, "only a reference has `refers_to`");
}

static const char *hurt(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static void writes_and_arguments_are_checked(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component turret = fixture_spawn(fixture, "turret", define_turret(fixture));
    instar_component health = fixture_spawn(fixture, "orc", DEFINE(fixture, .name = "health"));
    instar_value orc = instar_value_object(instar_component_object(engine, health));
    instar_value rock = instar_value_object(fixture_object(fixture, "rock"));
    fixture_set(fixture, turret, "prey", orc);
    assert_refused(fixture, instar_component_set(engine, turret, "prey", rock), INSTAR_ERROR_VALUE,
                   "turret.prey: expected an object with health");
    assert_refused(fixture,
                   instar_component_set(engine, turret, "wound", instar_value_component(turret)),
                   INSTAR_ERROR_VALUE, "type health, got one of turret");
    REGISTER(fixture, .name = "hurt", .call = hurt,
             ARGUMENTS({"whom", .kind = INSTAR_OBJECT, .refers_to = "health"}));
    assert_true(instar_function_call(engine, "hurt", &orc, 1, NULL));
    assert_refused(fixture, instar_function_call(engine, "hurt", &rock, 1, NULL),
                   INSTAR_ERROR_VALUE, "\"rock\" has none");
}

static void a_target_in_another_scene_counts_only_if_it_fits(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = define_turret(fixture);
    DEFINE(fixture, .name = "health");
    assert_true(try_load(
        fixture, fixture->scene,
        SCENE_OF("{\"name\": \"t\", \"components\": {\"turret\": {\"prey\": " TARGET_ID "}}}")));
    char *saved = instar_scene_save_text(engine, fixture->scene, NULL);
    assert_contains(saved, TARGET_ID);
    instar_free(engine, saved);

    instar_component turret =
        instar_object_component(engine, instar_object_find(engine, "t"), type);
    instar_scene other = instar_scene_create(engine, "other");
    assert_true(try_load(fixture, other, SCENE_OF("{\"id\": " TARGET_ID "}")));
    assert_int_equal(fixture_get(fixture, turret, "prey").as.object.id, 0);
    assert_true(try_load(fixture, other,
                         SCENE_OF("{\"id\": " TARGET_ID ", \"components\": {\"health\": {}}}")));
    assert_same(fixture_get(fixture, turret, "prey").as.object,
                instar_scene_first_root(engine, other));
}

static void running_out_of_memory_in_the_check_loads_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_component turret = fixture_spawn(fixture, "turret", define_turret(fixture));
    instar_component health = fixture_spawn(fixture, "orc", DEFINE(fixture, .name = "health"));
    fixture_set(fixture, turret, "wound", instar_value_component(health));
    char *text = instar_scene_save_text(fixture->engine, fixture->scene, NULL);
    for (size_t nth = 1;; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        bool is_loaded = try_load(fixture, fixture->scene, text);
        bool has_failed = counting_allocator_recover(&fixture->memory);
        if (is_loaded) {
            break;
        }
        assert_true(has_failed);
        assert_same(fixture_get(fixture, turret, "wound").as.component, health);
    }
    instar_free(fixture->engine, text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(only_a_reference_can_be_limited),
        ENGINE_TEST(writes_and_arguments_are_checked),
        ENGINE_TEST(a_target_in_another_scene_counts_only_if_it_fits),
        ENGINE_TEST(running_out_of_memory_in_the_check_loads_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
