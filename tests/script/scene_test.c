/* Changes of scene, asked for by scripts and by C. */
#include "script/script_fixture.h"

#include <string.h>

#define SCENE_OF(name, id)                                                                         \
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": \"" name "\", "       \
    "\"id\": \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e0" id "\", \"components\": {\"greeter\": {}}}]}"

static const char *find(void *user, const char *name, instar_scene_source *source) {
    (void)user;
    static const char *const scenes[][3] = {
        {"cave", NULL, SCENE_OF("cave", "1")},
        {"town", NULL, SCENE_OF("town", "2")},
        {"broken", "broken.json", SCENE_OF("broken", "x")},
    };
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(name, scenes[i][0]) == 0) {
            *source =
                (instar_scene_source){scenes[i][1], instar_value_string(scenes[i][2]).as.text};
            return NULL;
        }
    }
    return "no such scene";
}

static void set_finder(engine_fixture *fixture) {
    assert_true(instar_scene_set_finder(fixture->engine, (instar_scene_finder){.find = find}));
}

static void a_request_waits_in_edit_mode_and_fails_without_a_finder(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    assert_refused(fixture, instar_scene_request(engine, INSTAR_SCENE_SWITCH + 1, "cave"),
                   INSTAR_ERROR_ARGUMENT, "no action");
    assert_true(instar_engine_set_mode(engine, INSTAR_MODE_EDIT) &&
                instar_scene_request(engine, INSTAR_SCENE_LOAD, "cave"));
    fixture_step(fixture, 1);
    assert_int_equal(instar_scene_request_count(engine), 1);
    assert_true(instar_engine_set_mode(engine, INSTAR_MODE_PLAY));
    fixture_step(fixture, 1);
    assert_int_equal(instar_scene_request_count(engine), 0);
    assert_int_equal(instar_scene_request_failure_count(engine), 1);
    assert_contains(fixture->log, "the host has set no scene finder");
}

static void moving_an_object_moves_the_counts(void **state) {
    engine_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    instar_scene other = instar_scene_create(engine, "other");
    instar_object parent = fixture_object(fixture, "parent");
    fixture_object(fixture, "stays");
    assert_true(instar_object_set_parent(engine, fixture_object(fixture, "child"), parent) &&
                instar_object_set_scene(engine, parent, other));
    assert_int_equal(instar_scene_object_count(engine, fixture->scene), 1);
    assert_int_equal(instar_scene_object_count(engine, other), 2);
    assert_same(instar_scene_first_root(engine, instar_scene_find(engine, "other")), parent);
    assert_refused(fixture, instar_object_set_scene(engine, parent, (instar_scene){0}),
                   INSTAR_ERROR_HANDLE, "the scene is none");
}

/* True if no allocation failed. */
static bool try_request(instar_scene_action action, size_t nth) {
    void *state = NULL;
    fixture_set_up(&state);
    engine_fixture *fixture = state;
    instar_engine *engine = fixture->engine;
    set_finder(fixture);
    DEFINE(fixture, .name = "greeter");
    instar_object old = fixture_object(fixture, "old");
    instar_snapshot *before = instar_snapshot_take(engine);
    fixture_step(fixture, 1);
    uint64_t untouched = instar_engine_checksum(engine);
    assert_true(instar_snapshot_restore(engine, before));

    counting_allocator_fail_nth(&fixture->memory, nth);
    instar_scene_request(engine, action, "cave");
    fixture_step(fixture, 1);
    bool has_failed = counting_allocator_recover(&fixture->memory);
    if (instar_scene_find(engine, "cave").id != 0) {
        assert_true(instar_object_find(engine, "cave").id != 0);
        assert_true(instar_object_is_alive(engine, old) == (action == INSTAR_SCENE_LOAD));
    } else {
        assert_true(has_failed);
        assert_contains(fixture->log, "memory");
        assert_int_equal(instar_engine_checksum(engine), untouched);
    }
    fixture_destroy(fixture);
    return !has_failed;
}

static void running_out_of_memory_leaves_the_scenes_whole(void **state) {
    (void)state;
    for (size_t nth = 1; !try_request(INSTAR_SCENE_LOAD, nth); nth++) {
    }
    for (size_t nth = 1; !try_request(INSTAR_SCENE_SWITCH, nth); nth++) {
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_request_waits_in_edit_mode_and_fails_without_a_finder),
        ENGINE_TEST(moving_an_object_moves_the_counts),
        cmocka_unit_test(running_out_of_memory_leaves_the_scenes_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           fixture_run_cases("tests/script/scenes.luau", set_finder);
}
