#include "support/engine_fixture.h"

#include <stdio.h>

typedef struct scene {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_type unit, likes;
    instar_object wolf, sheep;
    instar_component body;
    instar_snapshot *before;
    instar_diff *diff;
    int counter;
} scene;

static void do_nothing(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component, (void)user;
}

static int set_up(void **state) {
    static scene test;
    memset(&test, 0, sizeof test);
    test.fixture = fixture_create((instar_engine_desc){0});
    test.engine = test.fixture->engine;
    test.unit = DEFINE(
        test.fixture, .name = "unit",
        FIELDS({.name = "hp", .kind = INSTAR_I32}, {.name = "speed", .kind = INSTAR_F32},
               {.name = "path", .kind = INSTAR_VEC2, .count = 3},
               {.name = "story", .kind = INSTAR_STRING}, {.name = "prey", .kind = INSTAR_OBJECT},
               {.name = "bag", .kind = INSTAR_ANY}));
    test.likes = DEFINE(test.fixture, .name = "likes", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    instar_method_register(
        test.engine, &(instar_method_desc){.type = test.unit, .name = "Howl", .run = do_nothing});
    test.body = fixture_spawn(test.fixture, "wolf", test.unit);
    test.wolf = instar_component_object(test.engine, test.body);
    test.sheep = fixture_object(test.fixture, "sheep");
    test.before = instar_snapshot_take(test.engine);
    *state = &test;
    return 0;
}

static int tear_down(void **state) {
    scene *test = *state;
    instar_diff_destroy(test->engine, test->diff);
    fixture_destroy(test->fixture);
    return 0;
}

/* Against the last call's world. A difference has to show in the checksum too, and the reverse. */
static const instar_diff *compare(scene *test, size_t limit) {
    uint64_t checksum = instar_engine_checksum(test->engine);
    instar_snapshot *after = instar_snapshot_take(test->engine);
    instar_diff_destroy(test->engine, test->diff);
    test->diff = instar_snapshot_diff(test->engine, test->before, after, limit);
    assert_non_null(test->diff);
    assert_int_equal(instar_engine_checksum(test->engine), checksum);
    assert_true(instar_snapshot_restore(test->engine, test->before));
    assert_int_equal(instar_engine_checksum(test->engine) == checksum, test->diff->total == 0);
    assert_true(instar_snapshot_restore(test->engine, after));
    test->before = after;
    return test->diff;
}

static void assert_only(scene *test, const char *field, const char *first, const char *second) {
    const instar_diff *diff = compare(test, 0);
    if (diff->total != 1) {
        fail_msg("%s", diff->text);
    }
    assert_contains(diff->differences[0].field, field);
    assert_contains(diff->differences[0].first, first);
    assert_contains(diff->differences[0].second, second);
}

static void names_object_component_field_and_both_values(void **state) {
    scene *test = *state;
    assert_string_equal(compare(test, 0)->text, "");
    fixture_set(test->fixture, test->body, "hp", instar_value_integer(-7));
    const instar_diff *diff = compare(test, 0);
    const instar_difference *only = &diff->differences[0];
    assert_int_equal(diff->count, 1);
    assert_int_equal(only->kind, INSTAR_DIFFERENCE_FIELD);
    assert_true(instar_uuid_equal(only->object_id, instar_object_id(test->engine, test->wolf)));
    assert_string_equal(only->object, "wolf");
    assert_string_equal(only->component, "unit");
    assert_string_equal(only->field, "hp");
    assert_string_equal(only->first, "0");
    assert_string_equal(only->second, "-7");
    char id[INSTAR_UUID_TEXT_SIZE];
    char line[100];
    instar_uuid_format(only->object_id, id);
    (void)snprintf(line, sizeof line, "\"wolf\" (%.8s) unit.hp: 0, against -7\n", id);
    assert_string_equal(diff->text, line);
}

static void shows_each_kind_where_it_differs(void **state) {
    scene *test = *state;
    fixture_set(test->fixture, test->body, "speed", instar_value_number(0.1));
    assert_only(test, "speed", "0", "0.1");
    instar_component_set_element(test->engine, test->body, "path", 1, instar_value_vec2(1.5F, 2));
    assert_only(test, "path[2]", "(0, 0)", "(1.5, 2)");
    fixture_set(test->fixture, test->body, "prey", instar_value_object(test->sheep));
    assert_only(test, "prey", "none", "\"sheep\"");

    char story[400];
    (void)snprintf(story, sizeof story, "%0300d\xC3\xA9 said \"no\"\n", 0);
    fixture_set(test->fixture, test->body, "story", instar_value_string(story));
    assert_only(test, "story", "\"\"", "000\"...");
    (void)snprintf(story, sizeof story, "%0300d\xC3\xA9 said \"go\"\n", 0);
    fixture_set(test->fixture, test->body, "story", instar_value_string(story));
    assert_only(test, "story", "0\xC3\xA9 said \\\"no\\\"\\n\"", "...\"000");
}

static void set_bag(scene *test, const char *key, double amount) {
    instar_value purse;
    instar_value bag;
    instar_table_entry coins[] = {{instar_value_string("copper"), instar_value_number(1)},
                                  {instar_value_string(key), instar_value_number(amount)}};
    assert_true(instar_table_make(test->engine, coins, 2, &purse));
    assert_true(instar_table_make_list(test->engine, &purse, 1, &bag));
    fixture_set(test->fixture, test->body, "bag", bag);
}

static void goes_into_tables(void **state) {
    scene *test = *state;
    set_bag(test, "gold", 3);
    assert_only(test, "bag", "nil", "a table of 1");
    set_bag(test, "gold", 4);
    assert_only(test, "bag[1].gold", "3", "4");
    set_bag(test, "amber", 5);
    assert_contains(compare(test, 0)->text, "unit.bag[1].amber: nil, against 5\n");
    assert_contains(test->diff->text, "unit.bag[1].gold: 4, against nil\n");
}

static void shows_what_came_went_and_moved(void **state) {
    scene *test = *state;
    instar_engine *engine = test->engine;
    instar_object_set_name(engine, test->sheep, "ram");
    assert_only(test, "name", "\"sheep\"", "\"ram\"");
    instar_object_set_parent(engine, test->wolf, (instar_object){0});
    assert_contains(compare(test, 0)->text, "next sibling: \"ram\"");
    instar_object_set_parent(engine, test->sheep, test->wolf);
    assert_only(test, "parent", "none", "\"wolf\"");
    instar_object_set_active(engine, test->sheep, false);
    assert_only(test, "active", "yes", "no");
    instar_edge_add(engine, test->wolf, test->likes, test->sheep);
    assert_only(test, "exists for \"ram\"", "no", "yes");
    instar_component_add(engine, test->sheep, test->unit);
    assert_only(test, "exists", "no", "yes");
    instar_component_remove(engine, test->body);
    instar_component_add(engine, test->wolf, test->unit);
    assert_contains(compare(test, 0)->text, "unit place in loops: 1, against 2");
    instar_object cub =
        instar_component_object(engine, fixture_spawn(test->fixture, "cub", test->unit));
    assert_only(test, "exists", "no", "yes");
    instar_object_destroy(engine, cub);
    assert_only(test, "exists", "yes", "no");
    instar_object_destroy(engine, fixture_object(test->fixture, "ghost"));
    assert_only(test, "ids made", "3", "4");
    instar_scene_create(engine, "cave");
    assert_only(test, "a scene", "none", "\"cave\"");
}

static size_t save_counter(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    if (capacity >= sizeof(int)) {
        memcpy(bytes, user, sizeof(int));
    }
    return sizeof(int);
}

static void restore_counter(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    memcpy(user, size > 0 ? bytes : &(int){0}, sizeof(int));
}

static uint64_t hash_counter(const instar_engine *engine, void *user) {
    (void)engine;
    return (uint64_t) * (int *)user;
}

static void rest(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds, (void)user;
}

static void shows_the_state_of_the_simulation(void **state) {
    scene *test = *state;
    instar_random_bits(test->engine);
    assert_only(test, "the random generator", "state", "state");
    instar_timer_every(test->engine, test->body, 1, "Howl");
    assert_only(test, "a timer", "none", "unit at tick 60 and every 60");
    instar_system_add(test->engine, &(instar_system_desc){.name = "count",
                                                          .run = rest,
                                                          .user = &test->counter,
                                                          .save = save_counter,
                                                          .restore = restore_counter,
                                                          .checksum = hash_counter});
    test->counter = 1;
    assert_only(test, "the state of system \"count\"", "none", "4 bytes");
    test->counter = 2;
    assert_only(test, "the state of system \"count\"", "4 bytes", "4 bytes");
    instar_engine_step(test->engine);
    assert_contains(compare(test, 0)->text, "the tick: 0, against 1\n");
}

static void lists_up_to_the_limit_and_counts_the_rest(void **state) {
    scene *test = *state;
    for (int i = 0; i < 10; i++) {
        fixture_object(test->fixture, "lamb");
    }
    const instar_diff *diff = compare(test, 3);
    assert_int_equal(diff->count, 3);
    assert_int_equal(diff->total, 10);
    assert_contains(diff->text, "exists: no, against yes\nand 7 more\n");
}

static void define_moods(scene *test, const char *name, const char *was) {
    const instar_enum_member moods[] = {{.name = "calm"}, {.name = name, .was = was}};
    DEFINE(test->fixture, .name = "unit",
           FIELDS({.name = "mood", .kind = INSTAR_ENUM, .members = moods, .member_count = 2}));
}

static void compares_under_the_present_schemas_even_out_of_memory(void **state) {
    scene *test = *state;
    define_moods(test, "cross", NULL);
    fixture_set(test->fixture, test->body, "mood", instar_value_string("cross"));
    instar_snapshot *old = instar_snapshot_take(test->engine);
    define_moods(test, "angry", "cross");
    define_moods(test, "furious", "angry");
    fixture_set(test->fixture, test->body, "mood", instar_value_string("calm"));
    instar_snapshot *now = instar_snapshot_take(test->engine);
    uint64_t checksum = instar_engine_checksum(test->engine);
    for (size_t nth = 1; !test->diff; nth++) {
        counting_allocator_fail_nth(&test->fixture->memory, nth);
        test->diff = instar_snapshot_diff(test->engine, old, now, 0);
        assert_true(counting_allocator_recover(&test->fixture->memory) || test->diff);
        assert_int_equal(instar_engine_checksum(test->engine), checksum);
    }
    assert_contains(test->diff->text, "unit.mood: \"furious\", against \"calm\"");
}

static void refuses_snapshots_that_are_not_the_engines(void **state) {
    scene *test = *state;
    engine_fixture *other = fixture_create((instar_engine_desc){0});
    instar_snapshot *foreign = instar_snapshot_take(other->engine);
    assert_refused(test->fixture, instar_snapshot_diff(test->engine, test->before, foreign, 0),
                   INSTAR_ERROR_HANDLE, "not one of this engine's");
    assert_refused(test->fixture, instar_snapshot_diff(test->engine, NULL, test->before, 0),
                   INSTAR_ERROR_HANDLE, "NULL");
    assert_null(instar_snapshot_diff(NULL, foreign, foreign, 0));
    fixture_destroy(other);
}

#define DIFF_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DIFF_TEST(names_object_component_field_and_both_values),
        DIFF_TEST(shows_each_kind_where_it_differs),
        DIFF_TEST(goes_into_tables),
        DIFF_TEST(shows_what_came_went_and_moved),
        DIFF_TEST(shows_the_state_of_the_simulation),
        DIFF_TEST(lists_up_to_the_limit_and_counts_the_rest),
        DIFF_TEST(compares_under_the_present_schemas_even_out_of_memory),
        DIFF_TEST(refuses_snapshots_that_are_not_the_engines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
