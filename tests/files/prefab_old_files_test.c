/* Instances whose files are older than the schemas, or hold types that nothing defines yet. */
#include "base/platform.h"
#include "files/prefab_fixture.h"

#define FORMATS SOURCE_ROOT "/tests/files/formats/"
#define RECORDED(record, objects)                                                                  \
    "{'format': 'instar-scene', 'version': 1, 'schemas': {'later': " record                        \
    "}, 'objects': [" objects "]}"
#define FIRST_RECORD                                                                               \
    "{'version': 0, 'fields': {'a': {'kind': 'i32', 'default': 4}, 'b': {'kind': 'i32'}}}"
#define BOSS(fields)                                                                               \
    "{'id': '#5', 'name': 'boss', 'prefab': 'tank', 'overrides': {'later': {" fields "}}}"

static instar_component later_of(prefab_fixture *fixture, const char *object) {
    return instar_object_component(fixture->engine, named(fixture, object),
                                   instar_engine_component_type(fixture->engine, "later"));
}

static int64_t later_value(prefab_fixture *fixture, const char *object, const char *field) {
    return fixture_get(fixture->world, later_of(fixture, object), field).as.integer;
}

static void load_prefab_file(prefab_fixture *fixture, const char *name, const char *path) {
    text_buffer text = {.allocator = &(instar_allocator){0}};
    assert_true(platform_read_file(path, SIZE_MAX / 2, &text, NULL));
    store_prefab(fixture, name, text_buffer_text(&text));
    text_buffer_free(&text);
}

/* The files are never changed. They also pin the ids that a load derives: those of parts, of their
 * components, and of a prefab's objects that have none. */
static void instances_of_format_1_load(void **state) {
    prefab_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    load_prefab_file(fixture, "gun", FORMATS "version_1_gun.prefab.json");
    load_prefab_file(fixture, "tank", FORMATS "version_1_tank.prefab.json");
    assert_true(
        instar_scene_load_file(engine, fixture->scene, FORMATS "version_1_instances.scene.json"));
    assert_int_equal(fixture->world->logged[INSTAR_LOG_WARNING], 0);
    assert_int_equal(instar_object_count(engine), 6);

    instar_object boss = named(fixture, "boss");
    instar_object gun = child_named(fixture, boss, "gun");
    instar_object hatch = child_named(fixture, boss, "hatch");
    instar_object sight = child_named(fixture, gun, "sight");
    instar_object scope = child_named(fixture, hatch, "scope");
    instar_object watcher = child_named(fixture, boss, "watcher");
    assert_true(hp_of(fixture, boss) == 99 && hp_of(fixture, gun) == 4);
    assert_true(hp_of(fixture, sight) == 1 && hp_of(fixture, scope) == 22);
    assert_false(instar_object_is_active(engine, scope));
    assert_int_equal(instar_object_component(engine, boss, fixture->armor).id, 0);
    assert_int_not_equal(instar_object_component(engine, gun, fixture->armor).id, 0);
    assert_int_equal(instar_edge_find(engine, hatch, fixture->follows, gun).id, 0);
    instar_component edge = instar_edge_find(engine, hatch, fixture->follows, boss);
    assert_true(fixture_get(fixture->world, edge, "gap").as.number == 9);
    assert_same(unit_value(fixture, boss, "friend").as.object, gun);
    assert_same(unit_value(fixture, watcher, "friend").as.object, sight);
    assert_same(unit_value(fixture, watcher, "peer").as.component, unit_of(fixture, sight));
}

/* As scripts usually write it: on the new values, in place. */
static const char *scale_and_sum(instar_migration *migration, void *user) {
    (void)user;
    instar_value a;
    instar_value b;
    instar_migration_get(migration, "a", 0, &a);
    instar_migration_get(migration, "b", 0, &b);
    instar_migration_set(migration, "a", 0, instar_value_integer(10 * a.as.integer));
    instar_migration_set(migration, "sum", 0, instar_value_integer(a.as.integer + b.as.integer));
    return NULL;
}

static void define_scaled(prefab_fixture *fixture) {
    DEFINE(fixture->world, .name = "later", .version = 1, .migrate = scale_and_sum,
           FIELDS({.name = "a",
                   .kind = INSTAR_I32,
                   .default_value = instar_value_integer(40),
                   .max = instar_value_integer(100)},
                  {.name = "b", .kind = INSTAR_I32, .default_value = instar_value_integer(7)},
                  {.name = "sum", .kind = INSTAR_I32}));
}

static void migrate_finds_old_values_where_a_file_is_silent(void **state) {
    prefab_fixture *fixture = *state;
    define_scaled(fixture);
    store_prefab(fixture, "tank",
                 RECORDED(FIRST_RECORD, "{'components': {'later': {'a': 5, 'b': 1}}}"));
    open_scene(
        fixture,
        RECORDED(FIRST_RECORD, BOSS("'b': 2") ", {'name': 'plain', 'components': {'later': {}}}"));
    assert_int_equal(later_value(fixture, "boss", "a"), 50);
    assert_contains(saved_objects(fixture), "'overrides':{'later':{'b':2,'sum':7}}");
    assert_int_equal(later_value(fixture, "plain", "a"), 40);
    assert_int_equal(later_value(fixture, "plain", "b"), 7);
    open_scene(fixture, RECORDED(FIRST_RECORD, BOSS("'b': 2, 'sum': 99")));
    assert_int_equal(later_value(fixture, "boss", "sum"), 99);
}

static void old_override_loads_on_a_prefab_that_has_migrated(void **state) {
    prefab_fixture *fixture = *state;
    define_scaled(fixture);
    store_prefab(fixture, "tank", FILE_OF("{'components': {'later': {'a': 50, 'b': 1}}}"));
    open_scene(fixture, RECORDED(FIRST_RECORD, BOSS("'b': 2")));
    assert_int_equal(later_value(fixture, "boss", "a"), 50);
    assert_int_equal(later_value(fixture, "boss", "b"), 2);
}

/* The tank is a variant, and each of the three files has other names for the fields. */
static void open_dormant_variant(prefab_fixture *fixture) {
    store_prefab(fixture, "base",
                 RECORDED("{'fields': {'a': {'kind': 'i32'}, 'older': {'kind': 'i32'}}}",
                          "{'id': '#1', 'components': {'later': {'a': 1, 'older': 1, 'c': 1, 'to': "
                          "'#1', 'other': '#1'}}}"));
    store_prefab(
        fixture, "tank",
        RECORDED(
            "{'fields': {'old': {'kind': 'i32'}}}",
            "{'id': '#2', 'prefab': 'base', 'overrides': {'later': {'old': 2, 'other': null}}}"));
    open_scene(fixture, FILE_OF(BOSS("'a': 1, 'c': 3")));
}

static bool try_define_later(prefab_fixture *fixture) {
    const instar_schema_desc desc = {.name = "later",
                                     FIELDS({.name = "a", .kind = INSTAR_I32},
                                            {.name = "b", .kind = INSTAR_I32, .was = "old, older"},
                                            {.name = "c", .kind = INSTAR_I32},
                                            {.name = "to", .kind = INSTAR_OBJECT},
                                            {.name = "other", .kind = INSTAR_OBJECT})};
    return instar_engine_register_component_schema(fixture->engine, &desc).id != 0;
}

static void assert_has_its_overrides(prefab_fixture *fixture) {
    instar_component woken = later_of(fixture, "boss");
    assert_int_equal(later_value(fixture, "boss", "b"), 2);
    assert_int_equal(later_value(fixture, "boss", "c"), 3);
    assert_same(fixture_get(fixture->world, woken, "to").as.object, named(fixture, "boss"));
    assert_int_equal(fixture_get(fixture->world, woken, "other").as.object.id, 0);
    assert_contains(saved_objects(fixture), "'overrides':{'later':{'a':1,'c':3}}}");
}

static void dormant_component_wakes_with_every_override(void **state) {
    prefab_fixture *fixture = *state;
    open_dormant_variant(fixture);
    reopen_scene(fixture);
    instar_prefab_instantiate(fixture->engine, "tank", &(instar_instance_desc){.name = "own"});
    assert_true(try_define_later(fixture));
    assert_has_its_overrides(fixture);
    assert_int_equal(later_value(fixture, "own", "b"), 2);
    assert_true(instar_prefab_update_instances(fixture->engine));
    assert_has_its_overrides(fixture);
}

static void dormant_overrides_outlast_each_failed_allocation(void **state) {
    prefab_fixture *fixture = *state;
    open_dormant_variant(fixture);
    for (int step = 0; step < 2; step++) {
        uint64_t before = instar_engine_checksum(fixture->engine);
        for (size_t nth = 1;; nth++) {
            counting_allocator_fail_nth(&fixture->world->memory, nth);
            bool is_done = step == 0 ? try_scene(fixture, FILE_OF(BOSS("'a': 1, 'c': 3")))
                                     : try_define_later(fixture);
            counting_allocator_recover(&fixture->world->memory);
            if (is_done) {
                break;
            }
            assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
            assert_int_equal(instar_engine_checksum(fixture->engine), before);
        }
    }
    assert_has_its_overrides(fixture);
}

static void dormant_overrides_wake_from_a_save_game(void **state) {
    prefab_fixture *fixture = *state;
    open_dormant_variant(fixture);
    size_t size = 0;
    void *bytes = instar_game_save_bytes(fixture->engine, &size);
    text_buffer saved = {.allocator = &(instar_allocator){0}};
    text_append_bytes(&saved, bytes, size);
    instar_free(fixture->engine, bytes);
    prefab_restart(fixture);
    assert_true(try_define_later(fixture));
    assert_true(instar_game_load_bytes(fixture->engine, "slot", saved.data, saved.length));
    text_buffer_free(&saved);
    fixture->scene = instar_object_scene(fixture->engine, named(fixture, "boss"));
    assert_has_its_overrides(fixture);
}

static void dormant_override_follows_its_file_and_stays_out_of_the_prefab(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "tank",
                 FILE_OF("{'id': '#1', 'components': {'later': {'a': 1, 'c': 1}}}"));
    open_scene(fixture, FILE_OF(BOSS("'c': 2")));
    assert_true(change_scene(fixture, FILE_OF(BOSS("'c': 2")), FILE_OF(BOSS("'c': 3"))));
    assert_true(instar_prefab_apply(fixture->engine, named(fixture, "boss"), NULL));
    assert_contains(stored_text(fixture, "tank"), "\"c\": 1");
    assert_true(instar_prefab_unpack(fixture->engine, named(fixture, "boss")));
    assert_contains(saved_objects(fixture), "'c':3,'a':1}");
}

static const char *count_and_refuse(void *user, const char *name, instar_scene_source *source) {
    (void)name, (void)source;
    ++*(size_t *)user;
    return "there is none";
}

static void missing_prefab_is_sought_once_for_a_load(void **state) {
    prefab_fixture *fixture = *state;
    size_t asked = 0;
    instar_prefab_set_store(fixture->engine,
                            (instar_prefab_store){.find = count_and_refuse, .user = &asked});
    open_scene(fixture, FILE_OF("{'prefab': 'tank'}, {'prefab': 'tank'}, {'prefab': 'tank'}"));
    assert_int_equal(asked, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PREFAB_TEST(instances_of_format_1_load),
        PREFAB_TEST(migrate_finds_old_values_where_a_file_is_silent),
        PREFAB_TEST(old_override_loads_on_a_prefab_that_has_migrated),
        PREFAB_TEST(dormant_component_wakes_with_every_override),
        PREFAB_TEST(dormant_overrides_outlast_each_failed_allocation),
        PREFAB_TEST(dormant_overrides_wake_from_a_save_game),
        PREFAB_TEST(dormant_override_follows_its_file_and_stays_out_of_the_prefab),
        PREFAB_TEST(missing_prefab_is_sought_once_for_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
