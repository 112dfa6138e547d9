/* Creating and destroying an engine, its scenes, and the order of hooks. */
#include "support/engine_fixture.h"

static void count_message(void *user, instar_log_level level, const char *message) {
    assert_int_equal(level, INSTAR_LOG_ERROR);
    assert_contains(message, "cannot ");
    ++*(int *)user;
}

static void engine_that_cannot_be_created_says_why_and_leaks_nothing(void **state) {
    (void)state;
    counting_allocator memory = {0};
    int messages = 0;
    instar_engine_desc desc = {.allocator = counting_allocator_interface(&memory),
                               .logger = {count_message, &messages}};
    instar_engine *engine = NULL;
    for (size_t nth = 1; !engine; nth++) {
        messages = 0;
        counting_allocator_fail_nth(&memory, nth);
        engine = instar_engine_create(&desc);
        assert_int_equal(counting_allocator_recover(&memory), !engine);
        assert_int_equal(messages, !engine);
        instar_engine_destroy(engine);
        assert_int_equal(memory.live_blocks, 0);
    }
    desc.ticks_per_second = -1;
    assert_null(instar_engine_create(&desc));
    assert_true(messages == 1 && memory.live_blocks == 0);
}

static void scenes_are_listed_and_another_takes_over_as_the_active_one(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_scene second = instar_scene_create(engine, "second");
    assert_same(instar_scene_next(engine, (instar_scene){0}), fixture->scene);
    assert_same(instar_scene_next(engine, fixture->scene), second);
    assert_false(instar_scene_next(engine, second).id);
    assert_same(instar_engine_active_scene(engine), fixture->scene);
    instar_object kept = instar_object_create(engine, second, "kept");
    fixture_object(fixture, "lost");
    assert_true(instar_scene_destroy(engine, fixture->scene));
    assert_same(instar_engine_active_scene(engine), second);
    assert_string_equal(instar_scene_name(engine, second), "second");
    assert_same(instar_object_find(engine, "kept"), kept);
    assert_false(instar_object_find(engine, "lost").id);
}

static void siblings_keep_their_order(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_object parent = fixture_object(fixture, NULL);
    instar_object children[4];
    for (size_t i = 0; i < 4; i++) {
        children[i] = fixture_object(fixture, NULL);
        assert_true(instar_object_set_parent(engine, children[i], parent));
    }
    assert_true(instar_object_destroy(engine, children[3]));
    assert_true(instar_object_set_parent(engine, children[1], (instar_object){0}));
    assert_true(instar_object_set_parent(engine, children[0], parent));
    assert_same(instar_object_first_child(engine, parent), children[2]);
    assert_same(instar_object_next_sibling(engine, children[2]), children[0]);
    assert_false(instar_object_next_sibling(engine, children[0]).id);
    assert_same(instar_object_next_sibling(engine, instar_scene_first_root(engine, fixture->scene)),
                children[1]);
}

static void trace_type(instar_engine *engine, instar_component component, void *user) {
    char *trace = user;
    trace[strlen(trace)] = instar_schema(engine, instar_component_type(engine, component))->name[0];
}

static void requirements_come_first_and_go_last_in_edit_mode_too(void **state) {
    (void)state;
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    char trace[16] = "";
    instar_schema_desc desc = {
        .name = "b", .on_add = trace_type, .on_remove = trace_type, .user = trace};
    fixture_define(fixture, &desc);
    desc.requirement_count = 1;
    desc.requirements = (const char *const[]){"b"};
    desc.name = "c";
    fixture_define(fixture, &desc);
    desc.requirements = (const char *const[]){"c"};
    desc.name = "a";
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_EDIT));
    fixture_spawn(fixture, NULL, fixture_define(fixture, &desc));
    fixture_destroy(fixture);
    assert_string_equal(trace, "bcaacb");
}

static void try_what_needs_an_idle_engine(instar_engine *engine, instar_component component,
                                          void *user) {
    engine_fixture *fixture = user;
    (void)component;
    instar_engine_destroy(engine);
    assert_false(
        instar_engine_step(engine) || instar_engine_advance(engine, 1) ||
        instar_snapshot_take(engine) || instar_scene_destroy(engine, fixture->scene) ||
        instar_engine_set_mode(engine, INSTAR_MODE_EDIT) ||
        instar_engine_register_component_schema(engine, &(instar_schema_desc){.name = "a"}).id);
}

static void what_would_pull_the_ground_from_under_a_hook_is_refused(void **state) {
    engine_fixture *fixture = *state;
    fixture_spawn(
        fixture, NULL,
        DEFINE(fixture, .name = "a", .on_add = try_what_needs_an_idle_engine, .user = fixture));
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], 7);
    assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_BUSY);
}

static void bad_groups_and_spawns_are_refused(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_type twice = DEFINE(fixture, .name = "a");
    instar_type types[] = {twice, twice, DEFINE(fixture, .name = "b"), {99}};
    assert_refused(fixture, instar_engine_group_types(engine, types, 1), INSTAR_ERROR_ARGUMENT,
                   "from 2 to 8");
    assert_refused(fixture, instar_engine_group_types(engine, types, 2), INSTAR_ERROR_REFUSED,
                   "named twice");
    assert_true(instar_engine_group_types(engine, types + 1, 2));
    assert_refused(fixture, instar_engine_group_types(engine, types + 1, 2), INSTAR_ERROR_REFUSED,
                   "in a group already");
    assert_refused(fixture, instar_object_spawn(engine, fixture->scene, "x", types, 2).id,
                   INSTAR_ERROR_REFUSED, "given twice");
    assert_refused(fixture, instar_object_spawn(engine, fixture->scene, "x", types + 2, 2).id,
                   INSTAR_ERROR_HANDLE, "component type");
    assert_int_equal(instar_object_count(engine), 0);
}

static void a_host_logs_without_failing_and_can_clear_a_failure(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_true(instar_log(engine, INSTAR_LOG_ERROR, "100%s mine"));
    assert_string_equal(fixture->log, "100%s mine\n");
    assert_int_equal(instar_last_error_code(engine), INSTAR_OK);
    assert_refused(fixture, instar_log(engine, (instar_log_level)3, ""), INSTAR_ERROR_ARGUMENT,
                   "there is no level 3");
    instar_clear_error(engine);
    assert_int_equal(instar_last_error_code(engine), INSTAR_OK);
    assert_string_equal(instar_last_error(engine), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(engine_that_cannot_be_created_says_why_and_leaks_nothing),
        ENGINE_TEST(scenes_are_listed_and_another_takes_over_as_the_active_one),
        ENGINE_TEST(siblings_keep_their_order),
        ENGINE_TEST(requirements_come_first_and_go_last_in_edit_mode_too),
        ENGINE_TEST(what_would_pull_the_ground_from_under_a_hook_is_refused),
        ENGINE_TEST(bad_groups_and_spawns_are_refused),
        ENGINE_TEST(a_host_logs_without_failing_and_can_clear_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
