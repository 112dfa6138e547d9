#include "support/engine_fixture.h"

#include <math.h>

typedef struct stage {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type transform;
    instar_object runner; /* goes ten along x in each tick */
    instar_object other;
    void (*in_tick)(struct stage *test); /* runs once, in the next tick */
} stage;

static instar_transform *local_of(const stage *test, instar_object object) {
    return instar_component_data(test->engine,
                                 instar_object_component(test->engine, object, test->transform));
}

static instar_object spawn(const stage *test) {
    return instar_object_spawn(test->engine, test->fixture->scene, NULL, &test->transform, 1);
}

static void run_tick(instar_engine *engine, double seconds, void *user) {
    (void)engine;
    (void)seconds;
    stage *test = user;
    local_of(test, test->runner)->position.x += 10;
    if (test->in_tick) {
        test->in_tick(test);
        test->in_tick = NULL;
    }
}

/* A tick is one second long. */
static void open_stage(stage *test, bool is_interpolated) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){.ticks_per_second = 1});
    *test = (stage){.fixture = fixture, .engine = fixture->engine};
    test->transform = instar_engine_component_type(test->engine, INSTAR_TRANSFORM);
    test->runner = spawn(test);
    test->other = spawn(test);
    instar_system_desc system = {.name = "run", .run = run_tick, .user = test};
    assert_true(instar_system_add(test->engine, &system).id);
    assert_true(instar_engine_set_interpolation(test->engine, is_interpolated));
}

static int set_up(void **state) {
    *state = test_malloc(sizeof(stage));
    open_stage(*state, true);
    return 0;
}

static int tear_down(void **state) {
    fixture_destroy(((stage *)*state)->fixture);
    test_free(*state);
    return 0;
}

static void advance(stage *test, double seconds, void (*in_tick)(stage *test)) {
    test->in_tick = in_tick;
    assert_true(instar_engine_advance(test->engine, seconds));
}

/* The list has to agree with the single call. */
static instar_transform expect_drawn(const stage *test, instar_object object, float x, float y) {
    instar_transform world;
    assert_true(instar_transform_drawn(test->engine, object, &world));
    assert_float_equal(world.position.x, x, 1e-4);
    assert_float_equal(world.position.y, y, 1e-4);
    instar_drawn items[8];
    instar_drawn_list list = {.items = items, .capacity = 8};
    assert_true(instar_transform_drawn_all(test->engine, &list));
    size_t times_listed = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (items[i].object.id == object.id) {
            assert_memory_equal(&items[i].world, &world, sizeof world);
            times_listed++;
        }
    }
    assert_int_equal(times_listed, 1);
    return world;
}

static void a_mover_is_drawn_between_its_last_two_ticks(void **state) {
    stage *test = *state;
    advance(test, 0.5, NULL);
    expect_drawn(test, test->runner, 0, 0);
    advance(test, 0.75, NULL);
    expect_drawn(test, test->runner, 2.5F, 0);
    advance(test, 0.5, NULL);
    expect_drawn(test, test->runner, 7.5F, 0);
    advance(test, 2.75, NULL);
    expect_drawn(test, test->runner, 35, 0);
    assert_true(instar_engine_set_mode(test->engine, INSTAR_MODE_EDIT));
    expect_drawn(test, test->runner, 40, 0);
    assert_true(instar_engine_set_mode(test->engine, INSTAR_MODE_PLAY));
    assert_true(instar_engine_set_interpolation(test->engine, false));
    expect_drawn(test, test->runner, 40, 0);
}

/* The sign is the one that leads the long way round. */
static void turn_and_grow(stage *test) {
    local_of(test, test->runner)->rotation = (instar_quat){0, 0, -1, -1};
    local_of(test, test->runner)->scale = (instar_vec3){3, 3, 3};
}

static void a_child_swings_round_with_its_parent(void **state) {
    stage *test = *state;
    instar_object bare = fixture_object(test->fixture, NULL);
    assert_true(instar_object_set_parent(test->engine, bare, test->runner));
    assert_true(instar_object_set_parent(test->engine, test->other, bare));
    local_of(test, test->other)->position.x = 1;
    advance(test, 1.5, turn_and_grow);
    assert_float_equal(expect_drawn(test, test->other, 5 + sqrtf(2), sqrtf(2)).scale.x, 2, 1e-6);
}

static void replace_other(stage *test) {
    assert_true(instar_object_destroy(test->engine, test->other));
    test->other = spawn(test);
    local_of(test, test->other)->position.y = 100;
}

static void renew_transform(stage *test) {
    assert_true(instar_component_remove(
        test->engine, instar_object_component(test->engine, test->other, test->transform)));
    assert_true(instar_component_add(test->engine, test->other, test->transform).id);
    local_of(test, test->other)->position.y = 200;
}

static void wake_other(stage *test) {
    assert_true(instar_object_set_active(test->engine, test->other, true));
    local_of(test, test->other)->position.y = 300;
}

static void pick_up_other(stage *test) {
    assert_true(instar_object_set_parent(test->engine, test->other, test->runner));
    local_of(test, test->other)->position.y = 1;
}

static void what_is_new_in_a_tick_does_not_smear(void **state) {
    stage *test = *state;
    advance(test, 1.5, replace_other);
    expect_drawn(test, test->other, 0, 100);
    advance(test, 1, renew_transform);
    expect_drawn(test, test->other, 0, 200);
    assert_true(instar_object_set_active(test->engine, test->other, false));
    advance(test, 1, wake_other);
    expect_drawn(test, test->other, 0, 300);
    advance(test, 1, pick_up_other);
    expect_drawn(test, test->other, 35, 1);
}

static void jump(stage *test) {
    assert_true(instar_transform_teleport(test->engine, test->runner));
    local_of(test, test->runner)->position.x = 1000;
}

static void a_teleport_does_not_smear(void **state) {
    stage *test = *state;
    advance(test, 1.5, jump);
    expect_drawn(test, test->runner, 1000, 0);
    advance(test, 1, NULL);
    expect_drawn(test, test->runner, 1005, 0);
}

static void what_is_written_between_ticks_is_drawn_as_it_is(void **state) {
    stage *test = *state;
    advance(test, 1.5, NULL);
    local_of(test, test->runner)->rotation = (instar_quat){0, 0, 1, 0};
    assert_float_equal(expect_drawn(test, test->runner, 5, 0).rotation.z, 1, 1e-6);
    local_of(test, test->runner)->position.y = 7;
    expect_drawn(test, test->runner, 10, 7);
}

static void a_restored_world_is_drawn_as_it_was(void **state) {
    stage *test = *state;
    advance(test, 2.25, NULL);
    instar_snapshot *snapshot = instar_snapshot_take(test->engine);
    advance(test, 3.5, NULL);
    assert_true(instar_snapshot_restore(test->engine, snapshot));
    expect_drawn(test, test->runner, 12.5F, 0);
}

static void the_list_skips_inactive_objects_and_keeps_to_its_room(void **state) {
    stage *test = *state;
    instar_object child = spawn(test);
    instar_object last = spawn(test);
    assert_true(instar_object_set_parent(test->engine, child, test->other));
    assert_true(instar_object_set_active(test->engine, test->other, false));
    assert_true(instar_object_set_parent(test->engine, last, test->runner));
    instar_drawn item;
    instar_drawn_list list = {.items = &item, .capacity = 1};
    assert_true(instar_transform_drawn_all(test->engine, &list));
    assert_int_equal(list.count, 1);
    assert_int_equal(list.total, 2);
    assert_same(item.object, test->runner);
    counting_allocator_fail_nth(&test->fixture->memory, 1);
    assert_refused(test->fixture, instar_transform_drawn_all(test->engine, &list),
                   INSTAR_ERROR_OUT_OF_MEMORY, "list drawn transforms");
}

static void a_drawing_host_has_the_checksum_of_a_headless_one(void **state) {
    stage *drawing = *state;
    stage headless;
    open_stage(&headless, false);
    void (*const happenings[])(stage *) = {NULL, replace_other, renew_transform, jump, NULL};
    for (size_t i = 0; i < 5; i++) {
        advance(drawing, 1.1, happenings[i]);
        advance(&headless, 1.1, happenings[i]);
        assert_int_equal(instar_engine_checksum(drawing->engine),
                         instar_engine_checksum(headless.engine));
    }
    assert_int_equal(instar_object_components(headless.engine, headless.runner, NULL, 0), 1);
    assert_int_equal(instar_object_components(drawing->engine, drawing->runner, NULL, 0), 2);
    fixture_destroy(headless.fixture);
}

static void without_memory_an_object_is_drawn_where_it_is(void **state) {
    (void)state;
    for (size_t nth = 1, has_failed = true; has_failed; nth++) {
        stage test;
        open_stage(&test, false);
        counting_allocator_fail_nth(&test.fixture->memory, nth);
        bool is_on = instar_engine_set_interpolation(test.engine, true);
        advance(&test, 1.5, NULL);
        has_failed = counting_allocator_recover(&test.fixture->memory);
        expect_drawn(&test, test.runner, has_failed ? 10 : 5, 0);
        assert_true(is_on || instar_engine_set_interpolation(test.engine, true));
        advance(&test, 1, NULL);
        expect_drawn(&test, test.runner, 15, 0);
        fixture_destroy(test.fixture);
    }
}

#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_mover_is_drawn_between_its_last_two_ticks),
        STAGE_TEST(a_child_swings_round_with_its_parent),
        STAGE_TEST(what_is_new_in_a_tick_does_not_smear),
        STAGE_TEST(a_teleport_does_not_smear),
        STAGE_TEST(what_is_written_between_ticks_is_drawn_as_it_is),
        STAGE_TEST(a_restored_world_is_drawn_as_it_was),
        STAGE_TEST(the_list_skips_inactive_objects_and_keeps_to_its_room),
        STAGE_TEST(a_drawing_host_has_the_checksum_of_a_headless_one),
        cmocka_unit_test(without_memory_an_object_is_drawn_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
