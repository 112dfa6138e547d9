#include "files/scene_fixture.h"
#include "support/scratch_folder.h"

static const char level[] =
    SCENE_OF("{'id': '" ID_1 "', 'name': 'seeker', 'components': {'game.kinds': {"
             "'object': '" ID_2 "', 'component': '" ID_3 "', 'friends': [null, '" ID_2 "'],"
             "'string': 'two\\nlines'}}},");
static const char annex[] = SCENE_OF("{'id': '" ID_2 "', 'name': 'goal', 'components': {"
                                     "'game.health': {'$id': '" ID_3 "'}}}");

static void assert_seeker_sees(scene_fixture *fixture, bool is_there) {
    instar_object object = scene_fixture_get(fixture, "seeker", fixture->kinds, "object").as.object;
    instar_value component = scene_fixture_get(fixture, "seeker", fixture->kinds, "component");
    assert_int_equal(object.id != 0, is_there);
    assert_int_equal(object.id, instar_object_find(fixture->engine, "goal").id);
    assert_int_equal(component.as.component.id,
                     is_there ? fixture_component(fixture, "goal", fixture->health).id : 0);
}

static void a_reference_follows_a_scene_that_comes_and_goes(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, level);
    assert_seeker_sees(fixture, false);
    char *saved = fixture_save(fixture, fixture->scene);
    assert_contains(saved, "\"object\": \"" ID_2 "\"");
    assert_contains(saved, "\"component\": \"" ID_3 "\"");
    for (int round = 0; round < 3; round++) {
        instar_scene other = instar_scene_create(fixture->engine, "annex");
        fixture_load(fixture, other, annex);
        assert_seeker_sees(fixture, true);
        fixture_load(fixture, other, annex);
        assert_seeker_sees(fixture, true);
        assert_saves_as(fixture, fixture->scene, saved);
        assert_true(instar_scene_destroy(fixture->engine, other));
        assert_seeker_sees(fixture, false);
        assert_saves_as(fixture, fixture->scene, saved);
    }
    instar_free(fixture->engine, saved);
}

static void a_reference_to_a_destroyed_object_is_saved_as_null(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, instar_scene_create(fixture->engine, "annex"), annex);
    fixture_load(fixture, fixture->scene, level);
    assert_true(
        instar_object_destroy(fixture->engine, instar_object_find(fixture->engine, "goal")));
    char *saved = fixture_save(fixture, fixture->scene);
    assert_contains(saved, "\"object\": null");
    assert_contains(saved, "\"component\": null");
    instar_free(fixture->engine, saved);
}

static void an_id_that_another_scene_has_is_refused(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, annex);
    assert_false(fixture_try_load(fixture, instar_scene_create(fixture->engine, "copy"), annex));
    assert_contains(instar_last_error(fixture->engine), "a.json:2:8: \"goal\": ");
}

/* Each attempt gets a new engine, since a failed one may leave capacity that shortens the next. */
static bool load_fails_cleanly_at(size_t nth, bool keep_failing) {
    void *state = NULL;
    scene_fixture_open(&state);
    scene_fixture *fixture = state;
    fixture_load(fixture, fixture->scene, annex);
    char *before = fixture_save(fixture, fixture->scene);
    instar_object goal = instar_object_find(fixture->engine, "goal");
    fixture->counter.keep_failing = keep_failing;
    counting_allocator_fail_nth(&fixture->counter, nth);
    bool is_loaded = fixture_try_load(fixture, fixture->scene, level);
    bool has_failed = counting_allocator_recover(&fixture->counter);
    if (!is_loaded) {
        assert_true(has_failed);
        assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_true(instar_object_is_alive(fixture->engine, goal));
        assert_saves_as(fixture, fixture->scene, before);
        fixture_load(fixture, fixture->scene, level);
    }
    fixture_load(fixture, instar_scene_create(fixture->engine, "annex"), annex);
    assert_seeker_sees(fixture, true);
    instar_free(fixture->engine, before);
    assert_int_equal(scene_fixture_close(&state), 0);
    return has_failed;
}

static void a_load_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    size_t nth = 1;
    while (load_fails_cleanly_at(nth, false) && load_fails_cleanly_at(nth, true)) {
        nth++;
    }
    assert_true(nth > 10);
}

static void a_save_that_runs_out_of_memory_leaves_the_old_file(void **state) {
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, level);
    scratch_write("old.json", "old");
    size_t nth = 1;
    counting_allocator_fail_nth(&fixture->counter, nth);
    while (!instar_scene_save_file(fixture->engine, fixture->scene, "old.json")) {
        assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
        assert_file_holds("old.json", "old");
        counting_allocator_fail_nth(&fixture->counter, ++nth);
    }
    assert_false(counting_allocator_recover(&fixture->counter));
    assert_true(nth > 3);
}

static void a_scene_goes_to_a_file_and_back(void **state) {
    static const char path[] = "caf\xC3\xA9 1.scene.json";
    scene_fixture *fixture = *state;
    fixture_load(fixture, fixture->scene, level);
    char *saved = fixture_save(fixture, fixture->scene);
    assert_true(instar_scene_save_file(fixture->engine, fixture->scene, path));
    assert_file_holds(path, saved);
    fixture_load(fixture, fixture->scene, SCENE_OF(""));
    assert_int_equal(instar_object_count(fixture->engine), 0);
    assert_true(instar_scene_load_file(fixture->engine, fixture->scene, path));
    assert_saves_as(fixture, fixture->scene, saved);
    instar_free(fixture->engine, saved);
}

static void a_missing_file_or_folder_is_named(void **state) {
    scene_fixture *fixture = *state;
    assert_false(instar_scene_load_file(fixture->engine, fixture->scene, "absent.json"));
    assert_contains(instar_last_error(fixture->engine), "cannot load absent.json: No such file");
    assert_false(instar_scene_save_file(fixture->engine, fixture->scene, "absent/a.json"));
    assert_contains(instar_last_error(fixture->engine), "cannot save absent/a.json: No such file");
}

static void count_resolved(instar_engine *engine, instar_component component, void *user) {
    instar_value next;
    assert_true(instar_component_get(engine, component, "next", &next));
    *(size_t *)user += instar_object_is_alive(engine, next.as.object);
}

static void hooks_see_every_reference_resolved(void **state) {
    scene_fixture *fixture = *state;
    size_t resolved = 0;
    const instar_schema_desc desc = {
        .name = "link",
        .fields = &(instar_field_desc){.name = "next", .kind = INSTAR_OBJECT},
        .field_count = 1,
        .on_add = count_resolved,
        .after_load = count_resolved,
        .user = &resolved,
    };
    instar_engine_register_component_schema(fixture->engine, &desc);
    fixture_load(fixture, fixture->scene,
                 SCENE_OF("{'id': '" ID_1 "', 'components': {'link': {'next': '" ID_2 "'}}},"
                          "{'id': '" ID_2 "', 'components': {'link': {'next': '" ID_1 "'}}}"));
    assert_int_equal(resolved, 4);
}

static void *outer_folder;

static int enter_folder(void **state) {
    (void)state;
    return scratch_folder_enter(&outer_folder);
}

static int leave_folder(void **state) {
    (void)state;
    return scratch_folder_leave(&outer_folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_reference_follows_a_scene_that_comes_and_goes),
        scene_test(a_reference_to_a_destroyed_object_is_saved_as_null),
        scene_test(an_id_that_another_scene_has_is_refused),
        scene_test(a_load_that_runs_out_of_memory_changes_nothing),
        scene_test(a_save_that_runs_out_of_memory_leaves_the_old_file),
        scene_test(a_scene_goes_to_a_file_and_back),
        scene_test(a_missing_file_or_folder_is_named),
        scene_test(hooks_see_every_reference_resolved),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
