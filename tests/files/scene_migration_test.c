/* Files that were written under other schemas, or with types that nothing defines. */
#include "base/array.h"
#include "base/text_buffer.h"
#include "files/scene_fixture.h"
#include "support/engine_fixture.h"

#define RECORDED(records, objects)                                                                 \
    "{'format': 'instar-scene', 'version': 1, 'schemas': {" records "}, 'objects': [\n" objects "]}"
#define UNIT_RECORD                                                                                \
    "'unit': {'version': 0, 'fields': {'hp': {'kind': 'i32', 'max': 100, 'default': 10},"          \
    "'tint': {'kind': 'color'}, 'prey': {'kind': 'object'}}}"
#define UNIT(fields) "{'id': '" ID_1 "', 'name': 'a', 'components': {'unit': {" fields "}}}"
#define OLD_UNIT(fields) RECORDED(UNIT_RECORD, UNIT(fields))

static bool try_load_into(engine_fixture *fixture, instar_scene scene, const char *text) {
    return fixture_try_load(&(scene_fixture){.engine = fixture->engine}, scene, text);
}

static bool try_load(engine_fixture *fixture, const char *text) {
    return try_load_into(fixture, fixture->scene, text);
}

static void load(engine_fixture *fixture, const char *text) {
    fixture_clear_log(fixture);
    fixture_load(&(scene_fixture){.engine = fixture->engine}, fixture->scene, text);
}

static instar_value get(engine_fixture *fixture, const char *object, const char *type,
                        const char *field) {
    return scene_fixture_get(&(scene_fixture){.engine = fixture->engine}, object,
                             instar_engine_component_type(fixture->engine, type), field);
}

static void assert_saved_has(engine_fixture *fixture, instar_scene scene, const char *part) {
    char *text = instar_scene_save_text(fixture->engine, scene, NULL);
    assert_non_null(text);
    assert_contains(text, part);
    instar_free(fixture->engine, text);
}

static const char *double_health(instar_migration *migration, void *user) {
    (void)user;
    instar_value hp;
    instar_value prey;
    if (instar_migration_get_old(migration, "hp", 0, &hp) &&
        instar_migration_get_old(migration, "prey", 0, &prey)) {
        instar_migration_set(migration, "health", 0, instar_value_integer(hp.as.integer * 2));
        instar_migration_set(migration, "enemy", 0, prey);
    }
    return NULL;
}

static instar_type try_define_unit(engine_fixture *fixture, uint32_t version) {
    return instar_engine_register_component_schema(
        fixture->engine,
        &(instar_schema_desc){
            .name = "unit",
            FIELDS({.name = "health",
                    .kind = INSTAR_I32,
                    .was = "life, hp",
                    .default_value = instar_value_integer(20),
                    .max = instar_value_integer(150)},
                   {.name = "jump", .kind = INSTAR_F64, .default_value = instar_value_number(4.5)},
                   {.name = "enemy", .kind = INSTAR_OBJECT}),
            .version = version,
            .migrate = double_health,
        });
}

static void an_old_file_migrates_and_says_what_was_lost(void **state) {
    engine_fixture *fixture = *state;
    try_define_unit(fixture, 0);
    load(fixture, OLD_UNIT("'hp': 7, 'tint': [1, 0, 0]"));
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 7);
    assert_true(get(fixture, "a", "unit", "jump").as.number == 4.5);
    assert_contains(fixture->log, "a.json: migrated unit: 1 instance; kept health (was hp); added "
                                  "jump, enemy; dropped tint, prey; 1 lost a value");
    assert_int_equal(fixture->logged[INSTAR_LOG_WARNING], 1);
}

static void records_may_follow_the_objects(void **state) {
    engine_fixture *fixture = *state;
    try_define_unit(fixture, 3);
    load(fixture, "{'objects': [" UNIT("'hp': 7, 'prey': '" ID_1
                                       "'") "], 'sch\\u0065mas': {" UNIT_RECORD
                                            "}, 'version': 1, 'format': 'instar-scene'}");
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 14);
    assert_same(get(fixture, "a", "unit", "enemy").as.object,
                instar_object_find(fixture->engine, "a"));
}

static void an_old_file_takes_what_only_todays_schema_allows(void **state) {
    engine_fixture *fixture = *state;
    try_define_unit(fixture, 0);
    load(fixture, OLD_UNIT("'jump': 2, 'hp': 120, 'enemy': '" ID_2 "'"));
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 120);
    assert_true(get(fixture, "a", "unit", "jump").as.number == 2);
    assert_saved_has(fixture, fixture->scene, "\"enemy\": \"" ID_2);
    load(fixture, OLD_UNIT(""));
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 20);
}

static void a_wrong_value_in_an_old_file_is_refused_and_not_migrated(void **state) {
    engine_fixture *fixture = *state;
    try_define_unit(fixture, 0);
    static const char *const cases[][2] = {
        {OLD_UNIT("'hp': 151"), "2:91: \"a\" unit.health: 151 is above the maximum, 150"},
        {OLD_UNIT("'tint': 1"), "unit.tint: expected [r, g, b]"},
        {OLD_UNIT("'jumb': 1"), "did you mean \"jump\"?"},
        {OLD_UNIT("'hp': 1, 'hp': 1"), "duplicate key"},
        {OLD_UNIT("'hp': 1, 'health': 1"), "duplicate key"},
        {OLD_UNIT("'health': 1, 'hp': 1"), "duplicate key"},
        {RECORDED("'unit': {'fields': {'hp': {'kind': 'int'}}}", UNIT("")), "expected a kind"},
        {RECORDED("'unit': {'fields': {'hp': {}}}", UNIT("")), "in its recorded schema"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture, try_load(fixture, cases[i][0]), INSTAR_ERROR_FILE, cases[i][1]);
    }
    try_define_unit(fixture, 1);
    assert_refused(fixture, try_load(fixture, OLD_UNIT("'hp': 120")), INSTAR_ERROR_FILE,
                   "unit.hp: 120 is above the maximum, 100");
    assert_refused(fixture, try_load(fixture, OLD_UNIT("'hp': 90")), INSTAR_ERROR_FILE,
                   "\"a\" unit: `migrate` failed: health: 180 is above the maximum, 150");
}

static void an_unknown_component_is_kept_and_wakes_without_a_record(void **state) {
    engine_fixture *fixture = *state;
    load(fixture, SCENE_OF(UNIT("'hp': 7.0, 'enemy': '" ID_1 "', /* so */ 'jump': 1e0,")));
    assert_contains(fixture->log,
                    "a.json:2:76: there is no component type \"unit\", so 1 instance");
    assert_saved_has(fixture, fixture->scene, "\"schemas\": {},");
    assert_saved_has(fixture, fixture->scene, "\n          \"hp\": 7.0,\n");
    instar_type unit = instar_engine_component_type(fixture->engine, "unit");
    instar_object object = instar_object_find(fixture->engine, "a");
    instar_component component = instar_object_component(fixture->engine, object, unit);
    assert_true(instar_schema(fixture->engine, unit)->flags & INSTAR_SCHEMA_DORMANT);

    assert_same(try_define_unit(fixture, 5), unit);
    assert_int_equal(fixture_get(fixture, component, "health").as.integer, 7);
    assert_same(fixture_get(fixture, component, "enemy").as.object, object);
}

static void files_of_different_ages_stay_dormant_side_by_side(void **state) {
    engine_fixture *fixture = *state;
    instar_scene other = instar_scene_create(fixture->engine, "other");
    load(fixture, OLD_UNIT("'hp': 7"));
    assert_true(try_load_into(fixture, other,
                              RECORDED("'unit': {'version': 1}",
                                       "{'name': 'b', 'components': {'unit': {'health': 9}}}")));
    assert_saved_has(fixture, fixture->scene, "\"unit\": {\"version\": 0, \"fields\"");
    assert_saved_has(fixture, other, "\"unit\": {\"version\": 1}");

    instar_object_set_scene(fixture->engine, instar_object_find(fixture->engine, "a"), other);
    assert_refused(fixture, instar_scene_save_text(fixture->engine, other, NULL),
                   INSTAR_ERROR_REFUSED, "files that record different schemas");
    try_define_unit(fixture, 1);
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 14);
    assert_int_equal(get(fixture, "b", "unit", "health").as.integer, 9);
}

static void a_definition_that_does_not_fit_leaves_the_component_dormant(void **state) {
    engine_fixture *fixture = *state;
    load(fixture, SCENE_OF(UNIT("'helth': 7")));
    assert_refused(fixture, try_define_unit(fixture, 0).id, INSTAR_ERROR_VALUE,
                   "on \"a\": in what its scene file had: unit has no field \"helth\"; did you");
    assert_saved_has(fixture, fixture->scene, "\"helth\": 7");
}

static void note_load(instar_engine *engine, instar_component component, void *user) {
    *(int32_t *)user += *(const int32_t *)instar_component_read(engine, component);
}

static void a_struct_takes_over_and_gets_its_hooks(void **state) {
    engine_fixture *fixture = *state;
    int32_t seen = 0;
    load(fixture, OLD_UNIT("'hp': 7"));
    DEFINE(fixture, .name = "soldier", .was = "fighter, unit", .size = sizeof(int32_t),
           .align = sizeof(int32_t), FIELDS({.name = "hp", .kind = INSTAR_I32}),
           .on_add = note_load, .after_load = note_load, .user = &seen);
    assert_int_equal(seen, 14);
    assert_contains(fixture->log, "dropped tint, prey; 1 lost a value");
}

static void every_reference_of_a_long_array_wakes(void **state) {
    enum {
        COUNT = 40
    };
    engine_fixture *fixture = *state;
    text_buffer text = {.allocator = &(instar_allocator){0}};
    text_append(&text, "{'format': 'instar-scene', 'version': 1, 'objects': [{'id': '" ID_1 "',"
                       "'components': {'path': {'stops': [");
    for (int i = 1; i < COUNT; i++) {
        text_append_format(&text, "'%08x%s',", i, &ID_1[8]);
    }
    text_append(&text, "'" ID_1 "']}}}]}");
    load(fixture, text.data);
    text_buffer_free(&text);
    DEFINE(fixture, .name = "path",
           FIELDS({.name = "stops", .kind = INSTAR_OBJECT, .count = COUNT}));
    assert_saved_has(fixture, fixture->scene, "\"00000001-7a52");
    assert_saved_has(fixture, fixture->scene,
                     "\"00000027-7a52-4c0e-9d57-0c6f2b1a9e01\",\n            \"" ID_1);
}

static void a_snapshot_from_the_dormant_time_wakes_too(void **state) {
    engine_fixture *fixture = *state;
    load(fixture, OLD_UNIT("'hp': 7, 'prey': '" ID_1 "'"));
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    try_define_unit(fixture, 1);
    load(fixture, SCENE_OF(""));
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    instar_snapshot_destroy(fixture->engine, snapshot);
    assert_int_equal(get(fixture, "a", "unit", "health").as.integer, 14);
    assert_same(get(fixture, "a", "unit", "enemy").as.object,
                instar_object_find(fixture->engine, "a"));
}

static void a_load_that_fails_leaves_no_dormant_type(void **state) {
    engine_fixture *fixture = *state;
    size_t type_count = instar_type_count(fixture->engine);
    assert_false(try_load(fixture, SCENE_OF(UNIT("") ", {'parent': '" ID_2 "'}")));
    assert_false(try_load(fixture, SCENE_OF(UNIT("'a': 1, 'a': 2"))));
    instar_scene_set_file_options(fixture->engine, (instar_scene_file_options){.is_strict = true});
    assert_refused(fixture, try_load(fixture, OLD_UNIT("")), INSTAR_ERROR_FILE,
                   "2:76: \"a\": there is no component type \"unit\"");
    assert_int_equal(instar_type_count(fixture->engine), type_count);
}

static void running_out_of_memory_changes_nothing(void **state) {
    static const char text[] = OLD_UNIT("'hp': 7, 'prey': '" ID_2 "', 'jump': 1");
    engine_fixture *fixture = *state;
    for (int step = 0; step < 3; step++) {
        uint64_t before = instar_engine_checksum(fixture->engine);
        for (size_t nth = 1;; nth++) {
            counting_allocator_fail_nth(&fixture->memory, nth);
            bool is_done =
                step == 1 ? try_define_unit(fixture, 1).id != 0 : try_load(fixture, text);
            counting_allocator_recover(&fixture->memory);
            if (is_done) {
                break;
            }
            assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
            assert_int_equal(instar_engine_checksum(fixture->engine), before);
        }
        assert_saved_has(fixture, fixture->scene, step == 0 ? "\"hp\": 7" : "\"enemy\": \"" ID_2);
    }
}

static void every_problem_can_be_listed(void **state) {
    engine_fixture *fixture = *state;
    try_define_unit(fixture, 0);
    instar_scene_set_file_options(fixture->engine,
                                  (instar_scene_file_options){.lists_every_problem = true});
    fixture_clear_log(fixture);
    assert_false(try_load(
        fixture,
        SCENE_OF("{'components': {'unit': {'helth': {'a': [1]}, 'jump': [2], 'life': 999}}},\n"
                 "7, {'nmae': 'b', 'active': 1, 'components': {'Transform': 1}},\n"
                 "{'id': '" ID_1 "', 'parent': '" ID_1 "'},\n"
                 "{'id': '" ID_1 "', 'parent': '" ID_2 "'}")));
    static const char *const problems[] = {
        "2:26: object 1: unit has no field \"helth\"",
        "2:55: object 1 unit.jump: expected a number",
        "2:68: object 1 unit.health: 999 is above",
        "3:1: expected an object in { }",
        "3:5: object 2: unknown key \"nmae\"",
        "3:28: object 2 active: expected true or false",
        "3:59: object 2 Transform: expected its fields",
        "5:8: object " ID_1 ": duplicate id",
        "5:58: object " ID_1 ": its parent",
        "4:1: object " ID_1 ": its parents lead back",
    };
    for (size_t i = 0; i < COUNT_OF(problems); i++) {
        assert_contains(fixture->log, problems[i]);
    }
    assert_int_equal(fixture->logged[INSTAR_LOG_ERROR], COUNT_OF(problems));
    assert_int_equal(instar_object_count(fixture->engine), 0);
}

/* The file stands for those that people have: it is never changed, and must always load. */
static void a_file_of_format_1_loads(void **state) {
    static const instar_enum_member moods[] = {{"angry", NULL}};
    engine_fixture *fixture = *state;
    DEFINE(fixture, .name = "fixture.kinds", .version = 3,
           FIELDS({.name = "big", .kind = INSTAR_U64}, {.name = "ratio", .kind = INSTAR_F32},
                  {.name = "label", .kind = INSTAR_STRING}, {.name = "prey", .kind = INSTAR_OBJECT},
                  {.name = "mood", .kind = INSTAR_ENUM, .members = moods, .member_count = 1},
                  {.name = "bag", .kind = INSTAR_ANY}));
    instar_type follows =
        DEFINE(fixture, .name = "fixture.follows", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    instar_engine *engine = fixture->engine;
    assert_true(instar_scene_load_file(engine, fixture->scene,
                                       SOURCE_ROOT "/tests/files/formats/version_1.scene.json"));
    instar_object root = instar_object_find(engine, "root");
    instar_object child = instar_object_first_child(engine, root);
    assert_false(instar_object_is_active(engine, child));
    assert_int_not_equal(instar_edge_find(engine, child, follows, root).id, 0);
    assert_true(get(fixture, "root", "fixture.kinds", "big").as.unsigned_integer == UINT64_MAX);
    assert_true(get(fixture, "root", "fixture.kinds", "ratio").as.number == (double)0.1F);
    assert_string_equal(get(fixture, "root", "fixture.kinds", "label").as.text.data, "caf\xC3\xA9");
    assert_same(get(fixture, "root", "fixture.kinds", "prey").as.object, child);
    assert_int_equal(instar_table_count(get(fixture, "root", "fixture.kinds", "bag")), 6);
    assert_contains(
        fixture->log,
        "dropped flag, small, tiny, flat, place, turn, tint, asset, part, slots, curve");
}

static void note_progress(void *user, const char *name, bool is_saving, double fraction) {
    (void)name;
    double *latest = (double *)user + is_saving;
    assert_true(fraction > *latest && fraction <= 1);
    *latest = fraction;
}

static void a_large_load_and_save_report_their_progress(void **state) {
    engine_fixture *fixture = *state;
    double latest[2] = {0};
    instar_scene_set_file_options(
        fixture->engine, (instar_scene_file_options){.progress = note_progress, .user = latest});
    for (int i = 0; i < 20000; i++) {
        fixture_object(fixture, NULL);
    }
    char *text = instar_scene_save_text(fixture->engine, fixture->scene, NULL);
    load(fixture, text);
    instar_free(fixture->engine, text);
    assert_true(latest[0] == 1 && latest[1] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(an_old_file_migrates_and_says_what_was_lost),
        ENGINE_TEST(records_may_follow_the_objects),
        ENGINE_TEST(an_old_file_takes_what_only_todays_schema_allows),
        ENGINE_TEST(a_wrong_value_in_an_old_file_is_refused_and_not_migrated),
        ENGINE_TEST(an_unknown_component_is_kept_and_wakes_without_a_record),
        ENGINE_TEST(files_of_different_ages_stay_dormant_side_by_side),
        ENGINE_TEST(a_definition_that_does_not_fit_leaves_the_component_dormant),
        ENGINE_TEST(a_struct_takes_over_and_gets_its_hooks),
        ENGINE_TEST(every_reference_of_a_long_array_wakes),
        ENGINE_TEST(a_snapshot_from_the_dormant_time_wakes_too),
        ENGINE_TEST(a_load_that_fails_leaves_no_dormant_type),
        ENGINE_TEST(running_out_of_memory_changes_nothing),
        ENGINE_TEST(every_problem_can_be_listed),
        ENGINE_TEST(a_file_of_format_1_loads),
        ENGINE_TEST(a_large_load_and_save_report_their_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
