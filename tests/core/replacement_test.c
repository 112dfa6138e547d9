/* Replacing a live schema: what stays the same, and what a failure leaves behind. */
#include "support/engine_fixture.h"

static const instar_schema_desc first_mover = {
    .name = "game.mover",
    FIELDS({.name = "speed", .kind = INSTAR_F64}, {.name = "enabled", .kind = INSTAR_BOOL},
           {.name = "target", .kind = INSTAR_OBJECT}, {.name = "peer", .kind = INSTAR_COMPONENT},
           {.name = "lives", .kind = INSTAR_I32}),
};

static const instar_schema_desc second_mover = {
    .name = "game.mover",
    FIELDS({.name = "jump", .kind = INSTAR_VEC4}, {.name = "peer", .kind = INSTAR_COMPONENT},
           {.name = "lives", .kind = INSTAR_F32}, {.name = "target", .kind = INSTAR_OBJECT},
           {.name = "speed", .kind = INSTAR_F64}),
};

static instar_component spawn_mover(engine_fixture *fixture, double speed) {
    instar_type type = instar_engine_component_type(fixture->engine, "game.mover");
    instar_component mover = fixture_spawn(fixture, "mover", type);
    fixture_set(fixture, mover, "speed", instar_value_number(speed));
    fixture_set(fixture, mover, "lives", instar_value_integer(3));
    return mover;
}

static void same_name_replaces_and_returns_the_same_type(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = fixture_define(fixture, &first_mover);
    size_t type_count = instar_type_count(fixture->engine);
    assert_null(instar_schema_last_migration(fixture->engine, type));
    assert_same(fixture_define(fixture, &second_mover), type);
    assert_int_equal(instar_type_count(fixture->engine), type_count);
    assert_non_null(instar_schema_field(fixture->engine, type, "jump"));
}

static void fields_keep_their_values_by_name_and_not_position(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = fixture_define(fixture, &first_mover);
    instar_component mover = spawn_mover(fixture, 2.5);
    fixture_define(fixture, &second_mover);
    size_t offset = instar_schema_field(fixture->engine, type, "speed")->offset;
    assert_int_not_equal(offset, 0);
    const char *data = instar_component_read(fixture->engine, mover);
    assert_true(*(const double *)(data + offset) == 2.5);
}

static void removed_field_is_dropped_and_added_or_changed_ones_read_as_zero(void **state) {
    engine_fixture *fixture = *state;
    instar_type type = fixture_define(fixture, &first_mover);
    instar_component mover = spawn_mover(fixture, 2.5);
    fixture_set(fixture, mover, "enabled", instar_value_bool(true));
    fixture_define(fixture, &second_mover);
    assert_null(instar_schema_field(fixture->engine, type, "enabled"));
    assert_memory_equal(fixture_get(fixture, mover, "jump").as.vector, (float[4]){0}, 16);
    assert_true(fixture_get(fixture, mover, "lives").as.number == 0);
    fixture_define(fixture, &first_mover);
    assert_false(fixture_get(fixture, mover, "enabled").as.boolean);
}

static void handles_ids_and_references_survive(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_define(fixture, &first_mover);
    instar_type watcher_type =
        DEFINE(fixture, .name = "watcher", FIELDS({.name = "watched", .kind = INSTAR_COMPONENT}));
    instar_component gone = spawn_mover(fixture, 0);
    instar_component mover = spawn_mover(fixture, 1);
    instar_component watcher = fixture_spawn(fixture, "watcher", watcher_type);
    instar_object goal = instar_component_object(engine, watcher);
    instar_uuid id = instar_component_id(engine, mover);
    assert_true(instar_component_remove(engine, gone));
    fixture_set(fixture, watcher, "watched", instar_value_component(mover));
    fixture_set(fixture, mover, "peer", instar_value_component(watcher));
    fixture_set(fixture, mover, "target", instar_value_object(goal));

    fixture_define(fixture, &second_mover);
    assert_true(instar_component_is_alive(engine, mover));
    assert_false(instar_component_is_alive(engine, gone));
    assert_true(instar_uuid_equal(instar_component_id(engine, mover), id));
    assert_same(instar_component_from_id(engine, id), mover);
    assert_same(fixture_get(fixture, watcher, "watched").as.component, mover);
    assert_same(fixture_get(fixture, mover, "peer").as.component, watcher);
    assert_same(fixture_get(fixture, mover, "target").as.object, goal);
}

static void struct_schema_is_never_replaced(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_schema_desc desc = {
        .name = "clock", .size = 8, .align = 8, FIELDS({.name = "time", .kind = INSTAR_F64})};
    instar_type type = fixture_define(fixture, &desc);
    fixture_set(fixture, fixture_spawn(fixture, NULL, type), "time", instar_value_number(4));
    const instar_schema_info *info = instar_schema(engine, type);
    uint64_t checksum = instar_engine_checksum(engine);
    assert_refused(fixture, instar_engine_register_component_struct(engine, &desc).id,
                   INSTAR_ERROR_REFUSED, "clock is a struct schema");
    const instar_schema_desc described[] = {{.name = "clock"}, {.name = "timer", .was = "clock"}};
    for (size_t i = 0; i < 2; i++) {
        assert_refused(fixture, instar_engine_register_component_schema(engine, &described[i]).id,
                       INSTAR_ERROR_REFUSED, "clock is a struct schema");
    }
    assert_ptr_equal(instar_schema(engine, type), info);
    assert_int_equal(instar_engine_checksum(engine), checksum);

    fixture_define(fixture, &first_mover);
    desc.name = "game.mover";
    assert_refused(fixture, instar_engine_register_component_struct(engine, &desc).id,
                   INSTAR_ERROR_REFUSED, "a struct schema cannot replace it");
}

static void failing_each_allocation_leaves_the_old_schema_in_force(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = fixture_define(fixture, &first_mover);
    instar_component last = {0};
    for (int i = 0; i < 3000; i++) {
        last = spawn_mover(fixture, i);
    }
    instar_schema_desc desc = second_mover;
    desc.requirements = (const char *const[]){INSTAR_SHAPE};
    desc.requirement_count = 1;
    const instar_schema_info *info = instar_schema(engine, type);
    const void *data = instar_component_read(engine, last);
    uint64_t checksum = instar_engine_checksum(engine);
    size_t nth = 1;
    for (;; nth++) {
        counting_allocator_fail_nth(&fixture->memory, nth);
        instar_type replaced = instar_engine_register_component_schema(engine, &desc);
        if (!counting_allocator_recover(&fixture->memory)) {
            assert_same(replaced, type);
            break;
        }
        assert_false(replaced.id);
        assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_ptr_equal(instar_schema(engine, type), info);
        assert_ptr_equal(instar_component_read(engine, last), data);
        assert_int_equal(instar_engine_checksum(engine), checksum);
    }
    assert_true(nth > 10);
    assert_true(fixture_get(fixture, last, "speed").as.number == 2999);
}

static void bad_description_leaves_the_old_schema_in_force(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_define(fixture, &first_mover);
    DEFINE(fixture, .name = "rider", REQUIRES("game.mover"));
    spawn_mover(fixture, 1);
    uint64_t checksum = instar_engine_checksum(engine);
    const instar_schema_desc bad[] = {
        {.name = "game.mover", FIELDS({.name = "speed"})},
        {.name = "game.mover", REQUIRES(INSTAR_SHAPE, "nothing")},
        {.name = "game.mover", REQUIRES("rider")},
    };
    for (size_t i = 0; i < 3; i++) {
        assert_false(instar_engine_register_component_schema(engine, &bad[i]).id);
        assert_int_equal(instar_engine_checksum(engine), checksum);
    }
}

static double total_speed(instar_engine *engine, instar_query query, instar_type type) {
    size_t offset = instar_schema_field(engine, type, "speed")->offset;
    double total = 0;
    for (instar_loop loop = instar_query_begin(engine, query); instar_loop_next(&loop);) {
        assert_int_equal(loop.columns[0].stride, instar_schema(engine, type)->size);
        for (size_t i = 0; i < loop.count; i++) {
            total +=
                *(double *)((char *)loop.columns[0].data + i * loop.columns[0].stride + offset);
        }
    }
    return total;
}

static void every_scene_migrates_and_cached_queries_see_the_new_layout(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type type = fixture_define(fixture, &first_mover);
    instar_component movers[3] = {{0}};
    for (size_t scene = 0; scene < 3; scene++) {
        fixture->scene = instar_scene_create(engine, "level");
        for (int i = 0; i < 1000; i++) {
            movers[scene] = spawn_mover(fixture, (double)scene + 1);
        }
    }
    fixture_set(fixture, movers[0], "peer", instar_value_component(movers[2]));
    instar_query query =
        instar_query_create(engine, &(instar_query_desc){.terms = {{.type = type}}});
    assert_true(total_speed(engine, query, type) == 6000);
    fixture_define(fixture, &second_mover);
    assert_true(total_speed(engine, query, type) == 6000);
    assert_same(fixture_get(fixture, movers[0], "peer").as.component, movers[2]);
    assert_int_equal(instar_schema_last_migration(engine, type)->instances, 3000);
}

static void new_requirements_are_added_to_live_instances(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    fixture_define(fixture, &first_mover);
    instar_object object = instar_component_object(engine, spawn_mover(fixture, 1));
    instar_object bystander = fixture_object(fixture, NULL);
    DEFINE(fixture, .name = "game.mover", REQUIRES(INSTAR_SHAPE));
    assert_int_equal(instar_object_components(engine, object, NULL, 0), 3);
    assert_int_equal(instar_object_components(engine, bystander, NULL, 0), 0);
}

static void a_name_given_up_by_a_rename_makes_ids_of_its_own(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_component renamed = fixture_spawn(fixture, NULL, DEFINE(fixture, .name = "old"));
    DEFINE(fixture, .name = "new", .was = "old");
    instar_component fresh = instar_component_add(engine, instar_component_object(engine, renamed),
                                                  DEFINE(fixture, .name = "old"));
    assert_same(instar_component_from_id(engine, instar_component_id(engine, renamed)), renamed);
    assert_same(instar_component_from_id(engine, instar_component_id(engine, fresh)), fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(same_name_replaces_and_returns_the_same_type),
        ENGINE_TEST(fields_keep_their_values_by_name_and_not_position),
        ENGINE_TEST(removed_field_is_dropped_and_added_or_changed_ones_read_as_zero),
        ENGINE_TEST(handles_ids_and_references_survive),
        ENGINE_TEST(struct_schema_is_never_replaced),
        ENGINE_TEST(failing_each_allocation_leaves_the_old_schema_in_force),
        ENGINE_TEST(bad_description_leaves_the_old_schema_in_force),
        ENGINE_TEST(every_scene_migrates_and_cached_queries_see_the_new_layout),
        ENGINE_TEST(new_requirements_are_added_to_live_instances),
        ENGINE_TEST(a_name_given_up_by_a_rename_makes_ids_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
