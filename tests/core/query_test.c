/* Loops at their edges. model_test.c covers loops whose bodies change the world at random. */
#include "support/engine_fixture.h"

static void runs_remembered_before_a_hole_was_filled_are_not_reused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type first = DEFINE(fixture, .name = "first");
    instar_type second = DEFINE(fixture, .name = "second");
    instar_query query = instar_query_create(
        engine, &(instar_query_desc){.terms = {{.type = first}, {.type = second}}});
    instar_object objects[4];
    for (size_t i = 0; i < 4; i++) {
        objects[i] = instar_object_spawn(engine, fixture->scene, NULL, &first, 1);
    }
    for (size_t i = 3; i-- > 0;) {
        instar_component_add(engine, objects[i], second);
    }
    instar_component last = instar_component_add(engine, objects[3], second);
    instar_loop outer = instar_query_begin(engine, query);
    assert_true(instar_component_remove(engine, last));
    instar_loop inner = instar_query_begin(engine, query);
    instar_loop_stop(&inner);
    instar_loop_stop(&outer);

    size_t visited = 0;
    for (instar_loop loop = instar_query_begin(engine, query); instar_loop_next(&loop);) {
        visited += loop.count;
        fixture_spawn(fixture, NULL, first);
    }
    assert_int_equal(visited, 3);
}

static void spawning_in_a_loop_moves_no_row_and_the_loop_ends(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    instar_query query = instar_query_create(
        engine, &(instar_query_desc){.terms = {{.type = type}}, .include_inactive = true});
    for (int i = 0; i < 2000; i++) {
        instar_object object = instar_object_spawn(engine, fixture->scene, NULL, &type, 1);
        assert_true(instar_object_set_active(engine, object, i % 2));
    }
    for (instar_loop loop = instar_query_begin(engine, query); instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            fixture_spawn(fixture, NULL, type);
            assert_ptr_equal((instar_transform *)loop.columns[0].data + i,
                             instar_component_read(engine, instar_loop_component(&loop, 0, i)));
        }
    }
    assert_int_equal(instar_component_count(engine, type), 4000);
}

static void forgotten_loop_blocks_a_snapshot_until_the_next_frame_closes_it(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = DEFINE(fixture, .name = "tag");
    fixture_spawn(fixture, NULL, type);
    instar_loop loop = instar_query_begin(
        engine, instar_query_create(engine, &(instar_query_desc){.terms = {{.type = type}}}));
    assert_refused(fixture, instar_snapshot_take(engine), INSTAR_ERROR_BUSY, "instar_loop_stop");
    assert_true(instar_engine_step(engine));
    assert_contains(fixture->log, "left open");
    assert_false(instar_loop_next(&loop));
    assert_non_null(instar_snapshot_take(engine));
}

static size_t count_matches(instar_engine *engine, instar_query query) {
    size_t count = 0;
    for (instar_loop loop = instar_query_begin(engine, query); instar_loop_next(&loop);) {
        count += loop.count;
    }
    return count;
}

static void optional_and_excluded_terms_keep_runs_as_long_as_they_can(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type types[] = {
        DEFINE(fixture, .name = "body"),
        DEFINE(fixture, .name = "armour", FIELDS({.name = "x", .kind = INSTAR_I32})),
        DEFINE(fixture, .name = "frozen")};
    for (size_t i = 0; i < 30; i++) {
        assert_true(instar_object_spawn(engine, fixture->scene, NULL, types, i / 10 + 1).id);
    }
    instar_query query = instar_query_create(
        engine, &(instar_query_desc){.terms = {{.type = types[2], .excluded = true},
                                               {.type = types[1], .optional = true},
                                               {.type = types[0]}}});
    instar_loop loop = instar_query_begin(engine, query);
    for (int has_armour = 0; has_armour < 2; has_armour++) {
        assert_true(instar_loop_next(&loop));
        assert_int_equal(loop.count, 10);
        assert_null(loop.columns[0].data);
        assert_int_equal(loop.columns[1].data != NULL, has_armour);
        assert_same(instar_loop_component(&loop, 1, 9),
                    instar_object_component(engine, instar_loop_object(&loop, 9), types[1]));
    }
    assert_true(instar_component_remove(engine, instar_loop_component(&loop, 1, 3)));
    assert_false(instar_loop_component(&loop, 1, 3).id);
    assert_true(instar_loop_object(&loop, 3).id);
    assert_false(instar_loop_next(&loop));
    assert_true(instar_engine_group_types(engine, types, 3));
    assert_int_equal(count_matches(engine, query), 20);
}

static void loop_keeps_the_target_that_it_began_with(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type follows = DEFINE(fixture, .name = "follows", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    instar_object leaders[] = {fixture_object(fixture, NULL), fixture_object(fixture, NULL)};
    for (size_t i = 0; i < 5; i++) {
        instar_edge_add(engine, fixture_object(fixture, NULL), follows, leaders[i % 2]);
    }
    instar_query query = instar_query_create(
        engine, &(instar_query_desc){.terms = {{.type = follows, .target = leaders[0]}}});
    size_t visited = 0;
    for (instar_loop loop = instar_query_begin(engine, query); instar_loop_next(&loop);) {
        assert_same(instar_edge_target(engine, instar_loop_component(&loop, 0, 0)), leaders[0]);
        assert_true(instar_query_set_target(engine, query, 0, leaders[1]));
        assert_int_equal(count_matches(engine, query), 2);
        assert_true(instar_query_set_target(engine, query, 0, (instar_object){0}));
        assert_int_equal(count_matches(engine, query), 5);
        visited += loop.count;
    }
    assert_int_equal(visited, 3);
    assert_true(instar_query_set_target(engine, query, 0, leaders[1]));
    assert_true(instar_object_destroy(engine, leaders[1]));
    instar_edge_add(engine, leaders[0], follows, fixture_object(fixture, "in the same slot"));
    assert_int_equal(count_matches(engine, query), 0);
}

static void terms_that_make_no_sense_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type tag = DEFINE(fixture, .name = "tag");
    instar_object object = fixture_object(fixture, NULL);
    instar_query_desc desc = {.terms = {{.type = tag, .optional = true}}};
    assert_refused(fixture, instar_query_create(engine, &desc).id, INSTAR_ERROR_ARGUMENT,
                   "neither optional nor excluded");
    desc.terms[0].excluded = true;
    assert_refused(fixture, instar_query_create(engine, &desc).id, INSTAR_ERROR_ARGUMENT,
                   "tag is both");
    desc.terms[0] = (instar_query_term){.type = tag, .target = object};
    assert_refused(fixture, instar_query_create(engine, &desc).id, INSTAR_ERROR_ARGUMENT,
                   "tag is no relationship");
    desc.terms[0] = (instar_query_term){.type = tag};
    instar_query query = instar_query_create(engine, &desc);
    assert_refused(fixture, instar_query_set_target(engine, query, 0, object),
                   INSTAR_ERROR_ARGUMENT, "tag is no relationship");
    assert_refused(fixture, instar_query_set_target(engine, query, 1, object),
                   INSTAR_ERROR_ARGUMENT, "from 0 to 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(runs_remembered_before_a_hole_was_filled_are_not_reused),
        ENGINE_TEST(spawning_in_a_loop_moves_no_row_and_the_loop_ends),
        ENGINE_TEST(forgotten_loop_blocks_a_snapshot_until_the_next_frame_closes_it),
        ENGINE_TEST(optional_and_excluded_terms_keep_runs_as_long_as_they_can),
        ENGINE_TEST(loop_keeps_the_target_that_it_began_with),
        ENGINE_TEST(terms_that_make_no_sense_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
