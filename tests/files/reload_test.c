/* Applying the difference between two texts of a scene. */
#include "files/prefab_fixture.h"

#define HERO(fields) "{'id': '#1', 'name': 'hero', 'components': {'unit': {" fields "}}}"
#define GOAL "{'id': '#2', 'name': 'goal'}"
#define FADE "'fade': {'keypoints': [{'time': 0, 'value': 1}, {'time': 1, 'value': 0}]}"

static void change(prefab_fixture *fixture, const char *old_text, const char *new_text) {
    if (!change_scene(fixture, old_text, new_text)) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
}

static void only_the_difference_is_applied(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, FILE_OF(HERO("'max': 50, " FADE) "," GOAL));
    instar_object hero = named(fixture, "hero");
    instar_component unit = unit_of(fixture, hero);
    instar_object spawned = fixture_object(fixture->world, "spawned");
    set_hp(fixture, hero, 3);
    fixture_set(fixture->world, unit, "fade", instar_value_sequence((instar_sequence){0}));
    instar_sequence fade = unit_value(fixture, hero, "fade").as.sequence;
    change(
        fixture, FILE_OF(HERO("'max': 50, " FADE) "," GOAL),
        FILE_OF(HERO(
            "'max': 60, 'friend': '#3', " FADE) ", {'id': '#3', 'name': 'pet', 'parent': '#1'}"));
    assert_int_equal(fixture_get(fixture->world, unit, "max").as.integer, 60);
    assert_int_equal(hp_of(fixture, hero), 3);
    assert_same(unit_value(fixture, hero, "fade").as.sequence, fade);
    assert_same(unit_value(fixture, hero, "friend").as.object, child_named(fixture, hero, "pet"));
    assert_int_equal(instar_object_find(fixture->engine, "goal").id, 0);
    assert_true(instar_object_is_alive(fixture->engine, spawned));
}

static void file_that_is_saved_unchanged_applies_nothing(void **state) {
    prefab_fixture *fixture = *state;
    const char *typed = FILE_OF(HERO(
        FADE ", 'bag': {'b': 1, 'a': [{'$object': '#2'}]}") "," GOAL
                                                            ", {'id': '#5', 'prefab': 'tank', "
                                                            "'overrides': {'unit': {'hp': 1}}}");
    open_scene(fixture, typed);
    const char *saved = saved_scene(fixture);
    set_hp(fixture, named(fixture, "tank"), 2);
    instar_object_destroy(fixture->engine, named(fixture, "goal"));
    uint64_t before = instar_engine_checksum(fixture->engine);
    change(fixture, typed, saved);
    assert_int_equal(instar_engine_checksum(fixture->engine), before);
}

static void broken_file_changes_nothing_and_says_why(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, FILE_OF(HERO("")));
    set_hp(fixture, named(fixture, "hero"), 80);
    uint64_t before = instar_engine_checksum(fixture->engine);
    static const char *const cases[][2] = {
        {FILE_OF(GOAL "," HERO("'hp': true")), "\"hero\" unit.hp: expected"},
        {FILE_OF(HERO("") "," HERO("")), "duplicate id"},
        {FILE_OF(HERO("") ", {'parent': '#9'}"), "is not in this scene"},
        {FILE_OF(GOAL "," HERO("'max': 20")), "\"hero\" unit: hp is above max"},
        {"{'format': 'instar-scene', 'ver", "main:1:"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_false(change_scene(fixture, FILE_OF(HERO("")), cases[i][0]));
        assert_contains(instar_last_error(fixture->engine), cases[i][1]);
        assert_int_equal(instar_engine_checksum(fixture->engine), before);
    }
}

static void destroyed_object_stays_gone_with_its_new_children(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, FILE_OF(HERO("") "," GOAL));
    instar_object_destroy(fixture->engine, named(fixture, "goal"));
    change(fixture, FILE_OF(HERO("") "," GOAL),
           FILE_OF(HERO("'friend': '#2'") ", {'id': '#2', 'name': 'end'}, {'parent': '#2'}"));
    assert_int_equal(instar_object_count(fixture->engine), 1);
    assert_contains(saved_objects(fixture), "'friend':null");
}

static void references_to_an_object_that_comes_back_are_mended(void **state) {
    prefab_fixture *fixture = *state;
#define FOLLOWER                                                                                   \
    "{'id': '#1', 'components': {'unit': {'friend': '#2'}, 'follows': {'target': '#2'}}}"
    open_scene(fixture, FILE_OF(FOLLOWER "," GOAL));
    uint64_t edges = instar_component_count(fixture->engine, fixture->follows);
    change(fixture, FILE_OF(FOLLOWER "," GOAL), FILE_OF(FOLLOWER));
    change(fixture, FILE_OF(FOLLOWER), FILE_OF(FOLLOWER "," GOAL));
    instar_object follower = instar_object_from_id(fixture->engine, id_number(1));
    assert_same(unit_value(fixture, follower, "friend").as.object, named(fixture, "goal"));
    assert_int_equal(instar_component_count(fixture->engine, fixture->follows), edges);
}

static void objects_without_ids_go_by_name(void **state) {
    prefab_fixture *fixture = *state;
#define NAMESAKES(max)                                                                             \
    FILE_OF("{'name': 'a', 'components': {'unit': {}}},"                                           \
            "{'name': 'a', 'components': {'unit': {'max': " max "}}},"                             \
            "{'prefab': 'tank', 'overrides': {'unit': {'max': " max "}}}")
    open_scene(fixture, NAMESAKES("70"));
    instar_object first = instar_scene_first_root(fixture->engine, fixture->scene);
    instar_object second = instar_object_next_sibling(fixture->engine, first);
    instar_object tank = named(fixture, "tank");
    change(fixture, NAMESAKES("70"), NAMESAKES("80"));
    assert_int_equal(instar_object_count(fixture->engine), 4);
    assert_int_equal(unit_value(fixture, first, "max").as.integer, 100);
    assert_int_equal(unit_value(fixture, second, "max").as.integer, 80);
    assert_int_equal(unit_value(fixture, tank, "max").as.integer, 80);
}

static void values_reach_their_rows_when_activation_reorders_a_group(void **state) {
    prefab_fixture *fixture = *state;
    instar_type grouped[] = {instar_engine_component_type(fixture->engine, "unit"),
                             DEFINE(fixture->world, .name = "armed")};
    assert_true(instar_engine_group_types(fixture->engine, grouped, 2));
#define PAIR(active, hp)                                                                           \
    FILE_OF("{'name': 'a', 'active': " active ", 'components': {'unit': {'hp': " hp "}, "          \
            "'armed': {}}}, {'name': 'b', 'components': {'unit': {'hp': 7}, 'armed': {}}}")
    open_scene(fixture, PAIR("true", "1"));
    instar_object first = named(fixture, "a");
    change(fixture, PAIR("true", "1"), PAIR("false", "2"));
    assert_int_equal(hp_of(fixture, first), 2);
    assert_int_equal(hp_of(fixture, named(fixture, "b")), 7);
}

static void count_call(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ++*(int *)user;
}

static void hooks_run_for_what_comes_changes_and_goes(void **state) {
    prefab_fixture *fixture = *state;
    int loads = 0;
    int lives = 0;
    DEFINE(fixture->world, .name = "cache", .after_load = count_call, .user = &loads,
           FIELDS({.name = "size", .kind = INSTAR_I32}));
    DEFINE(fixture->world, .name = "life", .on_add = count_call, .on_remove = count_call,
           .user = &lives);
#define WITH(components) FILE_OF("{'id': '#1', 'components': {" components "}}")
    open_scene(fixture, WITH("'cache': {}"));
    change(fixture, WITH("'cache': {}"), WITH("'cache': {}, 'life': {}"));
    assert_true(loads == 1 && lives == 1);
    change(fixture, WITH("'cache': {}, 'life': {}"), WITH("'cache': {'size': 2}"));
    assert_true(loads == 2 && lives == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PREFAB_TEST(only_the_difference_is_applied),
        PREFAB_TEST(file_that_is_saved_unchanged_applies_nothing),
        PREFAB_TEST(broken_file_changes_nothing_and_says_why),
        PREFAB_TEST(destroyed_object_stays_gone_with_its_new_children),
        PREFAB_TEST(references_to_an_object_that_comes_back_are_mended),
        PREFAB_TEST(objects_without_ids_go_by_name),
        PREFAB_TEST(values_reach_their_rows_when_activation_reorders_a_group),
        PREFAB_TEST(hooks_run_for_what_comes_changes_and_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
