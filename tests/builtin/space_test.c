#include "builtin/space_index.h"
#include "support/engine_fixture.h"

#include <math.h>

static const instar_space_filter everything = {0};

static instar_component spawn_at(engine_fixture *fixture, float x, float y) {
    instar_component transform = fixture_spawn(
        fixture, "thing", instar_engine_component_type(fixture->engine, INSTAR_TRANSFORM));
    fixture_set(fixture, transform, "position", instar_value_vec3(x, y, 0));
    return transform;
}

static size_t count_near(instar_engine *engine, float x, float y, double radius) {
    instar_found found = {0};
    assert_true(instar_space_near(engine, (instar_vec3){x, y, 0}, radius, everything, &found));
    return found.total;
}

static instar_query query_transforms(instar_engine *engine) {
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    return instar_query_create(engine, &(instar_query_desc){.terms = {{.type = type}}});
}

static void a_short_list_gets_the_nearest(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_int_equal(count_near(engine, 0, 0, INFINITY), 0);
    spawn_at(fixture, 3, 0);
    instar_component closest = spawn_at(fixture, 1, 0);
    instar_object object;
    instar_found found = {.objects = &object, .capacity = 1};
    assert_true(instar_space_near(engine, (instar_vec3){0}, 5, everything, &found));
    assert_int_equal(found.count, 1);
    assert_int_equal(found.total, 2);
    assert_same(object, instar_component_object(engine, closest));
}

static void a_write_through_a_kept_pointer_is_seen(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component other = spawn_at(fixture, -50, 0);
    instar_transform *kept = instar_component_data(engine, spawn_at(fixture, 0, 0));
    for (int step = 1; step <= 2 * POINTER_LOANS; step++) {
        kept->position.x = (float)step;
        assert_int_equal(count_near(engine, (float)step, 0, 0.1), 1);
    }
    kept->position.x = 100;
    for (int i = 0; i < 2 * POINTER_LOANS; i++) {
        assert_non_null(instar_component_data(engine, other));
    }
    assert_int_equal(count_near(engine, 100, 0, 0.1), 1);
}

static void writes_are_seen_from_any_number_of_open_loops(void **state) {
    enum {
        LOOPS = LOOP_LOANS + 2,
        OBJECTS = 600
    };
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    for (int i = 0; i < OBJECTS; i++) {
        spawn_at(fixture, (float)i, 0);
    }
    instar_query query = query_transforms(engine);
    instar_loop loops[LOOPS];
    for (size_t i = 0; i < LOOPS; i++) {
        loops[i] = instar_query_begin(engine, query);
        assert_true(instar_loop_next(&loops[i]));
        /* The last one is alone in the second run. */
        assert_true(i < LOOPS - 1 || instar_loop_next(&loops[i]));
        assert_int_equal(count_near(engine, 0, 0, INFINITY), OBJECTS);
        ((instar_transform *)loops[i].columns[0].data)[i].position = (instar_vec3){0, 9, 0};
        assert_int_equal(count_near(engine, 0, 9, 0), i + 1);
    }
    ((instar_transform *)loops[LOOPS - 1].columns[0].data)->position = (instar_vec3){0, 9, 0};
    for (size_t i = 0; i < LOOPS; i++) {
        instar_loop_stop(&loops[i]);
    }
    assert_int_equal(count_near(engine, 0, 9, 0), LOOPS + 1);
}

static void a_very_deep_chain_follows_its_links(void **state) {
    enum {
        DEPTH = 50000,
        MOVED = 2000
    };
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object tip = {0};
    for (int i = 0; i < DEPTH; i++) {
        instar_object link = instar_component_object(engine, spawn_at(fixture, 1, 0));
        assert_true(instar_object_set_parent(engine, link, tip));
        tip = link;
    }
    assert_int_equal(count_near(engine, DEPTH, 0, 1), 2);
    instar_type type = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    instar_object link = tip;
    for (int i = 0; i < MOVED; i++, link = instar_object_parent(engine, link)) {
        fixture_set(fixture, instar_object_component(engine, link, type), "position",
                    instar_value_vec3(0, 1, 0));
    }
    instar_object nearest;
    instar_transform world;
    assert_true(instar_transform_world(engine, tip, &world));
    assert_true(world.position.x == DEPTH - MOVED && world.position.y == MOVED);
    assert_true(instar_space_nearest(engine, world.position, 0, everything, &nearest));
    assert_same(nearest, tip);
}

static void a_crowd_that_spreads_from_one_spot_gets_a_tree_that_fits(void **state) {
    enum {
        CROWD = 20000,
        STRIDE = 7919
    };
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    for (int i = 0; i < CROWD; i++) {
        spawn_at(fixture, 0, 0);
    }
    instar_object nearest;
    assert_true(instar_space_nearest(engine, (instar_vec3){1, 1, 1}, 2, everything, &nearest));
    assert_int_equal(space_of(engine)->wasted_visits, 0);
    size_t place = 0;
    for (instar_loop loop = instar_query_begin(engine, query_transforms(engine));
         instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++, place += STRIDE) {
            ((instar_transform *)loop.columns[0].data)[i].position.y = (float)(place % CROWD);
        }
    }
    for (int i = 0; i < CROWD; i++) {
        assert_int_equal(count_near(engine, 0, (float)i, 0.5), 1);
    }
    assert_int_equal(space_of(engine)->wasted_visits, 0);
}

typedef struct overlap_case {
    instar_shape_kind kind;
    float width, height, x, y, degrees;
    bool overlaps;
} overlap_case;

static void expect_overlaps(engine_fixture *fixture, const overlap_case *cases, size_t count) {
    for (const overlap_case *each = cases; each < cases + count; each++) {
        float half_turn = each->degrees * acosf(-1) / 360;
        instar_shape shape = {.kind = each->kind, .size = {each->width, each->height}};
        instar_transform world = {
            {each->x, each->y, 0}, {0, 0, sinf(half_turn), cosf(half_turn)}, {1, 1, 1}};
        instar_found found = {0};
        assert_true(
            instar_space_overlapping_shape(fixture->engine, &shape, &world, everything, &found));
        if (found.total != each->overlaps) {
            fail_msg("case %td found %zu", each - cases, found.total);
        }
    }
}

static void overlap_is_exact_at_corners_edges_and_thin_shapes(void **state) {
    const instar_shape_kind box = INSTAR_SHAPE_BOX;
    const instar_shape_kind circle = INSTAR_SHAPE_CIRCLE;
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component transform = spawn_at(fixture, 0, 0);
    instar_component shape =
        instar_component_add(engine, instar_component_object(engine, transform),
                             instar_engine_component_type(engine, INSTAR_SHAPE));
    fixture_set(fixture, transform, "scale", instar_value_vec3(-4, 2, 1));
    const overlap_case with_circle_of_two[] = {
        {circle, 2, 0, 0, 3, 0, true},    {circle, 2, 0, 0, 3.01F, 0, false},
        {box, 2, 2, 2.4F, 2.4F, 0, true}, {box, 2, 2, 2.45F, 2.45F, 0, false},
        {box, 2, 2, 3.4F, 0, 45, true},   {box, 2, 2, 2.4F, 2.4F, 45, false},
        {box, 90, 90, 20, -20, 30, true},
    };
    expect_overlaps(fixture, with_circle_of_two, COUNT_OF(with_circle_of_two));

    ((instar_shape *)instar_component_data(engine, shape))->kind = box;
    const overlap_case with_four_by_two[] = {
        {circle, 10, 0, 5, 5, 0, true},    {circle, 9.9F, 0, 5, 5, 0, false},
        {circle, 0, 0, 1, 0.5F, 0, true},  {box, 2, 2, 3, 2, 0, true},
        {box, 2, 2, 2.6F, 1.6F, 45, true}, {box, 2, 2, 2.8F, 1.8F, 45, false},
        {box, 20, 0, 1, 5, 90, true},      {box, 20, 0, 0, 1.01F, 0, false},
    };
    expect_overlaps(fixture, with_four_by_two, COUNT_OF(with_four_by_two));

    fixture_set(fixture, shape, "size", instar_value_vec2(1, 0));
    const overlap_case with_a_line[] = {
        {box, 2, 0, 3, 0, 0, true},    {box, 2, 0, 3.0001F, 0, 0, false},
        {box, 0, 0, 1, 0, 0, true},    {box, 0, 0, 1, 0.1F, 0, false},
        {circle, 2, 0, 1, 1, 0, true},
    };
    expect_overlaps(fixture, with_a_line, COUNT_OF(with_a_line));
}

static void bad_arguments_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object bare = instar_component_object(engine, spawn_at(fixture, 0, 0));
    const instar_vec3 origin = {0};
    instar_found found = {0};
    assert_false(instar_space_near(NULL, origin, 1, everything, &found));
    assert_refused(fixture, instar_space_near(engine, origin, NAN, everything, &found),
                   INSTAR_ERROR_ARGUMENT, "radius");
    assert_refused(fixture,
                   instar_space_near(engine, (instar_vec3){0, 0, NAN}, 1, everything, &found),
                   INSTAR_ERROR_ARGUMENT, "position is not finite");
    assert_refused(fixture,
                   instar_space_near(engine, origin, 1, everything, &(instar_found){.capacity = 1}),
                   INSTAR_ERROR_ARGUMENT, "`objects` is NULL");
    assert_refused(fixture, instar_space_nearest(engine, origin, 1, everything, NULL),
                   INSTAR_ERROR_ARGUMENT, "`nearest` is NULL");
    assert_refused(
        fixture, instar_space_near(engine, origin, 1, (instar_space_filter){.type = {999}}, &found),
        INSTAR_ERROR_HANDLE, "component type");
    assert_refused(fixture, instar_space_overlapping(engine, bare, (instar_type){0}, &found),
                   INSTAR_ERROR_REFUSED, "\"thing\" has no Shape");
    assert_refused(fixture,
                   instar_space_overlapping_shape(engine, &(instar_shape){.kind = INSTAR_SHAPE_BOX},
                                                  &(instar_transform){0}, everything, &found),
                   INSTAR_ERROR_ARGUMENT, "rotation that is not zero");
}

static void a_search_that_runs_out_of_memory_can_be_tried_again(void **state) {
    enum {
        OBJECTS = 200
    };
    (void)state;
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        engine_fixture *fixture = fixture_create((instar_engine_desc){0});
        instar_engine *engine = fixture->engine;
        counting_allocator *memory = &fixture->memory;
        size_t left = nth;
        has_failed = false;
        /* The first round builds the tree, and the second makes it grow. */
        for (size_t total = OBJECTS; total <= 2 * OBJECTS && !has_failed; total += OBJECTS) {
            for (size_t i = 0; i < OBJECTS; i++) {
                assert_non_null(instar_component_data(engine, spawn_at(fixture, (float)i, 0)));
            }
            size_t requests = memory->requests;
            counting_allocator_fail_nth(memory, left);
            bool is_done = instar_space_near(engine, (instar_vec3){0}, INFINITY, everything,
                                             &(instar_found){0});
            has_failed = counting_allocator_recover(memory);
            left -= memory->requests - requests;
            assert_int_equal(is_done, !has_failed);
            assert_true(is_done || instar_last_error_code(engine) == INSTAR_ERROR_OUT_OF_MEMORY);
            assert_int_equal(count_near(engine, 0, 0, INFINITY), total);
        }
        fixture_destroy(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_short_list_gets_the_nearest),
        ENGINE_TEST(a_write_through_a_kept_pointer_is_seen),
        ENGINE_TEST(writes_are_seen_from_any_number_of_open_loops),
        ENGINE_TEST(a_very_deep_chain_follows_its_links),
        ENGINE_TEST(a_crowd_that_spreads_from_one_spot_gets_a_tree_that_fits),
        ENGINE_TEST(overlap_is_exact_at_corners_edges_and_thin_shapes),
        ENGINE_TEST(bad_arguments_are_refused),
        cmocka_unit_test(a_search_that_runs_out_of_memory_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
