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

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(runs_remembered_before_a_hole_was_filled_are_not_reused),
        ENGINE_TEST(spawning_in_a_loop_moves_no_row_and_the_loop_ends),
        ENGINE_TEST(forgotten_loop_blocks_a_snapshot_until_the_next_frame_closes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
