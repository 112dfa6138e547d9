#include "support/engine_fixture.h"

static instar_type define_score(engine_fixture *fixture) {
    return DEFINE(fixture, .name = "score", FIELDS({.name = "points", .kind = INSTAR_I32}));
}

static void singleton_is_created_once(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_score(fixture);
    instar_component score = instar_engine_singleton(fixture->engine, type);
    assert_same(instar_engine_singleton(fixture->engine, type), score);
    assert_same(instar_component_object(fixture->engine, score),
                instar_object_find(fixture->engine, "score"));
    assert_int_equal(instar_component_count(fixture->engine, type), 1);
}

static void several_instances_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_score(fixture);
    fixture_spawn(fixture, "a", type);
    fixture_spawn(fixture, "b", type);
    fixture_spawn(fixture, "c", type);
    assert_refused(fixture, instar_engine_singleton(fixture->engine, type).id, INSTAR_ERROR_REFUSED,
                   "there are 3, on \"a\" and \"b\" among others");
}

static void singleton_needs_a_type_and_a_scene(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_score(fixture);
    assert_refused(fixture, instar_engine_singleton(fixture->engine, (instar_type){0}).id,
                   INSTAR_ERROR_HANDLE, "is none");
    instar_scene_destroy(fixture->engine, fixture->scene);
    assert_refused(fixture, instar_engine_singleton(fixture->engine, type).id, INSTAR_ERROR_REFUSED,
                   "no scene is loaded");
}

static void running_out_of_memory_creates_nothing(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = define_score(fixture);
    uint64_t before = instar_engine_checksum(fixture->engine);
    size_t nth = 1;
    for (;; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        instar_component score = instar_engine_singleton(fixture->engine, type);
        counting_allocator_recover(&fixture->memory);
        if (score.id != 0) {
            break;
        }
        assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_int_equal(instar_engine_checksum(fixture->engine), before);
    }
    assert_true(nth > 1);
}

static void finding_a_singleton_makes_none(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "rules");
    assert_int_equal(instar_engine_find_singleton(engine, type).id, 0);
    assert_int_equal(instar_last_error_code(engine), INSTAR_OK);
    instar_component made = instar_engine_singleton(engine, type);
    assert_same(instar_engine_find_singleton(engine, type), made);
    fixture_spawn(fixture, "other", type);
    assert_refused(fixture, instar_engine_find_singleton(engine, type).id, INSTAR_ERROR_REFUSED,
                   "there are 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(singleton_is_created_once),
        ENGINE_TEST(several_instances_are_refused),
        ENGINE_TEST(singleton_needs_a_type_and_a_scene),
        ENGINE_TEST(running_out_of_memory_creates_nothing),
        ENGINE_TEST(finding_a_singleton_makes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
