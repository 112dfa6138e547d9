/* Instances: making them, saving them as overrides, and following their prefabs. */
#include "files/prefab_fixture.h"

#include "core/any.h"
#include "files/prefab_edit.h"

#include <stdio.h>

#define PLACED(rest) FILE_OF("{'id': '#5', 'name': 'boss', 'prefab': 'tank'" rest "}")
#define CONVOY                                                                                     \
    FILE_OF("{'id': '#3', 'name': 'convoy'},"                                                      \
            "{'id': '#4', 'name': 'lead', 'parent': '#3', 'prefab': 'tank',"                       \
            " 'overrides': {'unit': {'label': 'first'}}}")

static instar_object spawn(prefab_fixture *fixture, const char *name) {
    instar_object root = instar_prefab_instantiate(fixture->engine, name, NULL);
    if (root.id == 0) {
        fail_msg("%s", instar_last_error(fixture->engine));
    }
    return root;
}

static instar_object gun_of(prefab_fixture *fixture, instar_object tank) {
    return instar_object_first_child(fixture->engine, tank);
}

static size_t override_count(prefab_fixture *fixture, instar_object object) {
    return instar_prefab_overrides(fixture->engine, object, NULL, 0);
}

static void assert_refers_within(prefab_fixture *fixture, instar_object tank) {
    instar_object gun = gun_of(fixture, tank);
    assert_same(unit_value(fixture, tank, "friend").as.object, gun);
    assert_same(unit_value(fixture, gun, "peer").as.component, unit_of(fixture, tank));
    instar_component edge = instar_object_component(fixture->engine, gun, fixture->follows);
    assert_same(instar_edge_target(fixture->engine, edge), tank);
    const any_item *bag = unit_value(fixture, tank, "bag").as.any;
    const any_item *first = any_next_reference(bag, NULL);
    const any_item *second = any_next_reference(bag, first);
    assert_true(any_compare_keys(first, second) < 0);
    assert_int_equal(any_target(fixture->engine, first),
                     any_number(any_after(first)) == 1 ? gun.id : tank.id);
    assert_int_equal(any_target(fixture->engine, first) ^ any_target(fixture->engine, second),
                     gun.id ^ tank.id);
}

static void references_are_remapped_to_each_instance(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, PLACED(""));
    assert_refers_within(fixture, named(fixture, "boss"));
    for (int i = 0; i < 8; i++) {
        instar_object tank = spawn(fixture, "tank");
        assert_refers_within(fixture, tank);
        assert_int_equal(override_count(fixture, tank), 0);
        assert_same(instar_prefab_root(fixture->engine, gun_of(fixture, tank)), tank);
        assert_string_equal(instar_prefab_name(fixture->engine, tank), "tank");
    }
}

static void see_hp(instar_engine *engine, instar_component component, void *user) {
    instar_object owner = instar_component_object(engine, component);
    instar_component unit =
        instar_object_component(engine, owner, instar_engine_component_type(engine, "unit"));
    assert_true(instar_component_get(engine, unit, "hp", user));
}

static void given_values_are_there_before_the_first_hook(void **state) {
    prefab_fixture *fixture = *state;
    instar_value seen = {0};
    instar_type spy = DEFINE(fixture->world, .name = "spy", .after_load = see_hp, .user = &seen);
    instar_object parent = fixture_object(fixture->world, "yard");
    instar_prefab_value values[] = {{.type = spy},
                                    {fixture->unit, "hp", 0, instar_value_integer(150)}};
    instar_instance_desc desc = {
        .name = "big", .parent = parent, .values = values, .value_count = 2};
    instar_object tank = instar_prefab_instantiate(fixture->engine, "tank", &desc);
    assert_int_equal(seen.as.integer, 150);
    assert_same(child_named(fixture, parent, "big"), tank);
    assert_refers_within(fixture, tank);
    values[1].value = instar_value_integer(201);
    assert_refused(fixture->world, instar_prefab_instantiate(fixture->engine, "tank", &desc).id,
                   INSTAR_ERROR_VALUE, "hp is above max");
    assert_refused(fixture->world, instar_prefab_instantiate(fixture->engine, "tnak", NULL).id,
                   INSTAR_ERROR_FILE, "\"tnak\": it is not in the store");
    assert_int_equal(instar_object_count(fixture->engine), 3);
}

static void instance_is_saved_as_its_overrides(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, PLACED(""));
    instar_object boss = named(fixture, "boss");
    set_hp(fixture, boss, 60);
    set_hp(fixture, gun_of(fixture, boss), 1);
    instar_component_remove(
        fixture->engine,
        instar_object_component(fixture->engine, gun_of(fixture, boss), fixture->follows));
    assert_string_equal(saved_objects(fixture),
                        "'objects':[{'id':'#5','name':'boss','prefab':'tank',"
                        "'overrides':{'unit':{'hp':60}},'parts':{'#2':{"
                        "'overrides':{'unit':{'hp':1}},'removed':{'follows':['#5']}}}}]}");
    reopen_scene(fixture);
    assert_int_equal(hp_of(fixture, named(fixture, "gun")), 1);
}

static void override_outlasts_an_equal_value_and_a_renamed_child(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, PLACED(", 'parts': {'#2': {'overrides': {'unit': {'hp': 3}}}}"));
    instar_object plain = spawn(fixture, "tank");
    instar_object gun = gun_of(fixture, named(fixture, "boss"));
    set_hp(fixture, named(fixture, "boss"), 60);
    assert_true(change_prefab(fixture, "tank", TANK_WITH("60", "cannon")));
    assert_int_equal(hp_of(fixture, plain), 60);
    assert_string_equal(instar_object_name(fixture->engine, gun), "cannon");
    assert_int_equal(hp_of(fixture, gun), 3);
    reopen_scene(fixture);
    assert_true(change_prefab(fixture, "tank", TANK_WITH("70", "cannon")));
    assert_int_equal(hp_of(fixture, named(fixture, "boss")), 60);
    assert_int_equal(hp_of(fixture, named(fixture, "tank")), 70);

    assert_true(instar_prefab_add_override(fixture->engine,
                                           unit_of(fixture, named(fixture, "tank")), "hp"));
    assert_true(change_prefab(fixture, "tank", TANK));
    assert_int_equal(hp_of(fixture, named(fixture, "tank")), 70);
}

static void changed_prefab_heals_no_wounded_and_revives_no_dead(void **state) {
    prefab_fixture *fixture = *state;
    instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY);
    instar_object fresh = spawn(fixture, "tank");
    instar_object wounded = spawn(fixture, "tank");
    instar_component unit = unit_of(fixture, fresh);
    set_hp(fixture, wounded, 5);
    instar_object_destroy(fixture->engine, gun_of(fixture, wounded));
    assert_true(change_prefab(fixture, "tank", TANK_WITH("90", "gun")));
    assert_int_equal(fixture_get(fixture->world, unit, "hp").as.integer, 90);
    assert_int_equal(hp_of(fixture, wounded), 5);
    assert_int_equal(gun_of(fixture, wounded).id, 0);

    uint64_t before = instar_engine_checksum(fixture->engine);
    assert_true(change_prefab(fixture, "tank", "// the same\n" TANK_WITH("9e1", "gun")));
    assert_refused(fixture->world, change_prefab(fixture, "tank", TANK_WITH("'x'", "gun")),
                   INSTAR_ERROR_FILE, "tank:2:");
    assert_int_equal(instar_engine_checksum(fixture->engine), before);
    assert_int_equal(hp_of(fixture, spawn(fixture, "tank")), 90);
}

static void restored_instance_is_compared_with_its_own_version(void **state) {
    prefab_fixture *fixture = *state;
    instar_object tank = spawn(fixture, "tank");
    instar_snapshot *snapshot = instar_snapshot_take(fixture->engine);
    assert_true(change_prefab(fixture, "tank", TANK_WITH("90", "gun")));
    assert_true(instar_snapshot_restore(fixture->engine, snapshot));
    assert_int_equal(hp_of(fixture, tank), 50);
    assert_int_equal(override_count(fixture, tank), 0);
    assert_true(instar_prefab_update_instances(fixture->engine));
    assert_int_equal(hp_of(fixture, tank), 90);
    instar_snapshot_destroy(fixture->engine, snapshot);
}

static void nested_instance_follows_both_prefabs(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "convoy", CONVOY);
    instar_object convoy = spawn(fixture, "convoy");
    instar_object lead = child_named(fixture, convoy, "lead");
    assert_refers_within(fixture, lead);
    assert_string_equal(unit_value(fixture, lead, "label").as.text.data, "first");
    assert_true(change_prefab(fixture, "tank", TANK_WITH("90", "gun")));
    assert_int_equal(hp_of(fixture, lead), 90);
    assert_int_equal(override_count(fixture, convoy), 0);

    set_hp(fixture, lead, 20);
    assert_true(instar_prefab_apply(fixture->engine, convoy, NULL));
    assert_contains(stored_text(fixture, "convoy"), "\"prefab\": \"tank\"");
    assert_null(strstr(stored_text(fixture, "convoy"), "\"max\": 200"));
    assert_int_equal(hp_of(fixture, child_named(fixture, spawn(fixture, "convoy"), "lead")), 20);
    assert_int_equal(hp_of(fixture, spawn(fixture, "tank")), 90);
}

static void cycles_depth_and_roots_are_refused(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "convoy", CONVOY);
    spawn(fixture, "convoy");
    assert_refused(
        fixture->world, change_prefab(fixture, "tank", FILE_OF("{'prefab': 'convoy'}")),
        INSTAR_ERROR_FILE,
        ": \"lead\": prefabs form a cycle: \"tank\" contains \"convoy\" contains \"tank\"");
    assert_refused(fixture->world, change_prefab(fixture, "tank", FILE_OF("{},\n{'name': 'b'}")),
                   INSTAR_ERROR_FILE, "tank:3:1: \"b\": a prefab has one root");
    assert_refused(fixture->world, change_prefab(fixture, "tank", FILE_OF("")), INSTAR_ERROR_FILE,
                   "has no object");
    assert_refers_within(fixture, gun_of(fixture, spawn(fixture, "convoy")));

    char name[16];
    char text[256];
    for (int i = 0; i <= INSTAR_MAX_PREFAB_DEPTH; i++) {
        (void)snprintf(name, sizeof name, "p%d", i);
        (void)snprintf(text, sizeof text, i > 0 ? FILE_OF("{'prefab': 'p%d'}") : FILE_OF("{}"),
                       i - 1);
        store_prefab(fixture, name, text);
    }
    assert_refused(fixture->world, instar_prefab_instantiate(fixture->engine, name, NULL).id,
                   INSTAR_ERROR_LIMIT, "deeper than the limit");
    spawn(fixture, "p31");
    assert_false(instar_prefab_instantiate(fixture->engine, name, NULL).id);
}

static void missing_prefab_keeps_parent_children_and_overrides(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(
        fixture,
        FILE_OF(
            "{'id': '#4', 'name': 'yard'},"
            "{'id': '#5', 'name': 'boss', 'parent': '#4', 'prefab': 'tank',"
            " 'overrides': {'unit': {'hp': 150}}, 'added': {'armor': {'plates': 2}},"
            " 'removed': {'Transform': true},"
            " 'parts': {'#2': {'id': '#6', 'overrides': {'follows': {'target': '#5', 'gap': 9}}}}},"
            "{'id': '#7', 'name': 'flag', 'parent': '#6'}"));
    char whole[BUFSIZ];
    (void)snprintf(whole, sizeof whole, "%s", saved_scene(fixture));
    store_prefab(fixture, "tank", NULL);
    reopen_scene(fixture);
    assert_contains(fixture->world->log, "main:35:5: \"boss\": the prefab \"tank\" is missing");
    instar_object boss = named(fixture, "boss");
    assert_true(instar_prefab_is_missing(fixture->engine, boss));
    assert_same(instar_object_parent(fixture->engine, boss), named(fixture, "yard"));

    assert_true(change_prefab(fixture, "tank", TANK));
    assert_int_equal(hp_of(fixture, boss), 150);
    assert_refers_within(fixture, boss);
    assert_same(instar_object_parent(fixture->engine, named(fixture, "flag")),
                gun_of(fixture, boss));
    assert_string_equal(saved_scene(fixture), whole);
}

static void reference_that_is_limited_to_a_type_outlasts_a_missing_prefab(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "tank", NULL);
    DEFINE(fixture->world, .name = "aim",
           FIELDS({.name = "prey", .kind = INSTAR_OBJECT, .refers_to = "unit"}));
    open_scene(fixture,
               FILE_OF("{'id': '#5', 'prefab': 'tank'}, {'components': {'aim': {'prey': '#5'}}}"));
    assert_contains(saved_objects(fixture), "'prey':'#5'");
}

static void overrides_of_a_part_that_the_prefab_loses_wait_for_it(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, PLACED(""));
    set_hp(fixture, named(fixture, "gun"), 3);
    assert_true(change_prefab(fixture, "tank", FILE_OF("{'id': '#1'}")));
    assert_int_equal(instar_object_count(fixture->engine), 1);
    assert_int_equal(unit_of(fixture, named(fixture, "boss")).id, 0);
    reopen_scene(fixture);
    assert_contains(fixture->world->log, "1 override is kept but unused");
    assert_true(change_prefab(fixture, "tank", TANK));
    assert_int_equal(hp_of(fixture, named(fixture, "gun")), 3);
    assert_refers_within(fixture, named(fixture, "boss"));
}

/* Gives the boss one override of each kind but a parent's. */
static instar_object depart_in_every_way(prefab_fixture *fixture) {
    instar_engine *engine = fixture->engine;
    open_scene(fixture,
               PLACED(", 'removed': {'Transform': true}, 'parts': {'#2': {'active': false}}"));
    instar_object boss = named(fixture, "boss");
    instar_object flag = fixture_object(fixture->world, "flag");
    instar_object_set_parent(engine, flag, gun_of(fixture, boss));
    instar_object_set_parent(engine, spawn(fixture, "wheel"), flag);
    instar_component_add(engine, boss, fixture->armor);
    fixture_set(fixture->world, unit_of(fixture, gun_of(fixture, boss)), "friend",
                instar_value_object(flag));
    set_hp(fixture, boss, 60);
    assert_int_equal(override_count(fixture, boss), 7);
    return boss;
}

static void overrides_are_reverted_one_by_one_or_all(void **state) {
    prefab_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    store_prefab(fixture, "wheel", FILE_OF("{'name': 'wheel'}"));
    instar_object boss = depart_in_every_way(fixture);
    text_buffer before = {.allocator = &(instar_allocator){0}};
    assert_true(prefab_text_from_object(engine, boss, &before));
    instar_override hp = {.object = boss, .type = fixture->unit, .field = "hp"};
    assert_true(instar_prefab_revert(engine, boss, &hp));
    assert_int_equal(hp_of(fixture, boss), 50);
    assert_int_equal(override_count(fixture, boss), 6);
    assert_refused(fixture->world, instar_prefab_revert(engine, boss, &hp), INSTAR_ERROR_ARGUMENT,
                   "no such override");
    instar_object_destroy(engine, gun_of(fixture, boss));
    assert_true(instar_prefab_revert(engine, boss, NULL));
    assert_string_equal(saved_objects(fixture),
                        "'objects':[{'id':'#5','name':'boss','prefab':'tank'}]}");
    assert_refers_within(fixture, boss);

    assert_true(prefab_restore_object(engine, boss, (instar_text){before.data, before.length}));
    assert_string_equal(saved_scene(fixture), before.data);
    text_buffer_free(&before);
}

static void applied_overrides_reach_the_file_and_other_instances(void **state) {
    prefab_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    store_prefab(fixture, "wheel", FILE_OF("{'name': 'wheel'}"));
    instar_object boss = depart_in_every_way(fixture);
    instar_object flag = named(fixture, "flag");
    instar_object other = spawn(fixture, "tank");
    fixture->save_problem = "the disk is full";
    assert_refused(fixture->world, instar_prefab_apply(engine, boss, NULL), INSTAR_ERROR_FILE,
                   "the disk is full");
    assert_int_equal(hp_of(fixture, other), 50);
    fixture->save_problem = NULL;

    instar_override hp = {.object = boss, .type = fixture->unit, .field = "hp"};
    assert_true(instar_prefab_apply(engine, boss, &hp));
    assert_int_equal(hp_of(fixture, other), 60);
    assert_int_equal(override_count(fixture, boss), 6);
    assert_true(instar_prefab_apply(engine, boss, NULL));
    assert_int_equal(override_count(fixture, boss), 1);
    assert_int_equal(override_count(fixture, other), 0);
    assert_same(instar_prefab_root(engine, flag), boss);
    instar_object gun = gun_of(fixture, other);
    assert_false(instar_object_is_active(engine, gun));
    assert_same(unit_value(fixture, gun, "friend").as.object, child_named(fixture, gun, "flag"));
    assert_contains(stored_text(fixture, "tank"), "\"prefab\": \"wheel\"");
    reopen_scene(fixture);
    assert_int_equal(instar_object_count(fixture->engine), 8);
}

static void part_that_leaves_and_unpacked_instance_are_plain_objects(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, PLACED(""));
    instar_object_set_parent(fixture->engine, named(fixture, "gun"), (instar_object){0});
    assert_null(instar_prefab_name(fixture->engine, named(fixture, "gun")));
    reopen_scene(fixture);
    assert_same(unit_value(fixture, named(fixture, "boss"), "friend").as.object,
                named(fixture, "gun"));
    assert_true(instar_prefab_unpack(fixture->engine, named(fixture, "boss")));
    assert_null(strstr(saved_scene(fixture), "prefab"));
}

static const char *to_fraction(instar_migration *migration, void *user) {
    (void)user;
    instar_value hp;
    instar_value max;
    instar_migration_get_old(migration, "hp", 0, &hp);
    instar_migration_get_old(migration, "max", 0, &max);
    instar_migration_set(migration, "share", 0,
                         instar_value_number((double)hp.as.integer / (double)max.as.integer));
    return NULL;
}

static void define_second_unit(prefab_fixture *fixture) {
    DEFINE(fixture->world, .name = "unit", .version = 2, .migrate = to_fraction,
           FIELDS({.name = "share", .kind = INSTAR_F64},
                  {.name = "title", .kind = INSTAR_STRING, .was = "label"},
                  {.name = "friend", .kind = INSTAR_OBJECT}));
}

static void overrides_migrate_in_a_file_as_in_the_world(void **state) {
    prefab_fixture *fixture = *state;
    open_scene(fixture, TANK);
    store_prefab(fixture, "tank", saved_scene(fixture));
    open_scene(fixture, PLACED(", 'overrides': {'unit': {'hp': 20, 'label': 'tank'}}"));
    char old[BUFSIZ];
    char migrated[BUFSIZ];
    (void)snprintf(old, sizeof old, "%s", saved_scene(fixture));
    define_second_unit(fixture);
    assert_contains(saved_objects(fixture), "'overrides':{'unit':{'share':0.1,'title':'tank'}}}");
    (void)snprintf(migrated, sizeof migrated, "%s", saved_scene(fixture));
    prefab_restart(fixture);
    define_second_unit(fixture);
    open_scene(fixture, old);
    assert_string_equal(saved_scene(fixture), migrated);
}

static void override_of_an_undefined_type_wakes_with_it(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "tank",
                 FILE_OF("{'id': '#1', 'components': {'later': {'a': 1, 'b': 2, 'to': '#1'}}}"));
    open_scene(fixture, PLACED(", 'overrides': {'later': {'b': 5}}"));
    reopen_scene(fixture);
    instar_type later =
        DEFINE(fixture->world, .name = "later",
               FIELDS({.name = "a", .kind = INSTAR_I32}, {.name = "b", .kind = INSTAR_I32},
                      {.name = "to", .kind = INSTAR_OBJECT}));
    assert_contains(saved_objects(fixture), "'overrides':{'later':{'b':5}}}");
    instar_component woken =
        instar_object_component(fixture->engine, named(fixture, "boss"), later);
    assert_int_equal(fixture_get(fixture->world, woken, "a").as.integer, 1);
    assert_int_equal(fixture_get(fixture->world, woken, "b").as.integer, 5);
    assert_same(fixture_get(fixture->world, woken, "to").as.object, named(fixture, "boss"));
}

static void faults_in_an_instance_name_their_place(void **state) {
    prefab_fixture *fixture = *state;
    static const char *const cases[][2] = {
        {PLACED(", 'overrides': {'unit': {'pH': 1}}"), "main:2:"},
        {PLACED(", 'overrides': {'unit': {'hp': 'x'}}"), "\"boss\" unit.hp: expected"},
        {PLACED(", 'overrides': {'unit': {'hp': 201}}"), "hp is above max"},
        {PLACED(", 'components': {}"), "put changed fields under \"overrides\""},
        {PLACED(", 'overrides': {'unit': {}}, 'removed': {'unit': true}"), "duplicate key"},
        {PLACED(", 'parts': {'gun': {}}"), "expected the id that a part has"},
        {PLACED(", 'parts': {'#2': null, '#2': {}}"), "duplicate key"},
        {PLACED(", 'parts': {'#2': {'id': '#5'}}"), "duplicate id"},
        {PLACED(", 'removed': {'follows': [null]}"), "needs a \"target\""},
        {FILE_OF("{'overrides': {}}"), "names no \"prefab\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_refused(fixture->world, try_scene(fixture, cases[i][0]), INSTAR_ERROR_FILE,
                       cases[i][1]);
        assert_int_equal(instar_object_count(fixture->engine), 0);
    }
}

static void reference_to_a_component_that_was_added_again_reverts_to_no_override(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "tank", TANK);
    instar_object tank = spawn(fixture, "tank");
    assert_true(instar_component_remove(fixture->engine, unit_of(fixture, tank)));
    instar_component unit = instar_component_add(fixture->engine, tank, fixture->unit);
    assert_true(instar_component_set(fixture->engine, unit, "hp", instar_value_integer(1)));
    open_scene(fixture, saved_scene(fixture));
    tank = named(fixture, "tank");
    assert_true(instar_prefab_revert(fixture->engine, tank, NULL));
    assert_same(unit_value(fixture, gun_of(fixture, tank), "peer").as.component,
                unit_of(fixture, tank));
    assert_int_equal(override_count(fixture, tank), 0);
}

static void null_and_stale_arguments_are_errors(void **state) {
    prefab_fixture *fixture = *state;
    instar_object gone = spawn(fixture, "tank");
    instar_object_destroy(fixture->engine, gone);
    instar_engine *const engines[] = {NULL, fixture->engine};
    for (size_t i = 0; i < 2; i++) {
        instar_engine *engine = engines[i];
        assert_false(instar_prefab_instantiate(engine, NULL, NULL).id);
        assert_false(
            instar_prefab_instantiate(engine, "tank", &(instar_instance_desc){.parent = gone}).id);
        assert_false(
            instar_prefab_instantiate(engine, "tank", &(instar_instance_desc){.value_count = 1})
                .id);
        assert_false(instar_prefab_load_text(engine, "tank", NULL, 1));
        assert_null(instar_prefab_text(engine, NULL).data);
        assert_false(instar_prefab_root(engine, gone).id || instar_prefab_name(engine, gone) ||
                     instar_prefab_is_missing(engine, gone) || instar_prefab_unpack(engine, gone) ||
                     instar_prefab_overrides(engine, gone, NULL, 0) ||
                     instar_prefab_add_override(engine, (instar_component){gone.id}, NULL) ||
                     instar_prefab_revert(engine, gone, NULL) ||
                     instar_prefab_apply(engine, gone, NULL));
        assert_false(instar_scene_apply_change(engine, fixture->scene, NULL, (instar_text){NULL, 1},
                                               (instar_text){0}));
    }
    spawn(fixture, "tank");
}

static bool take_step(prefab_fixture *fixture, int step) {
    instar_engine *engine = fixture->engine;
    switch (step) {
    case 0:
        return try_scene(fixture, PLACED(", 'overrides': {'unit': {'hp': 9}, 'armor': {}}"));
    case 1:
        return instar_prefab_instantiate(engine, "convoy", NULL).id != 0;
    case 2:
        return change_prefab(fixture, "tank", TANK_WITH("90", "cannon"));
    case 3:
        return change_scene(fixture, PLACED(""),
                            PLACED(", 'added': {'armor': {}}, 'parts': {'#2': null}"));
    case 4:
        return instar_prefab_apply(engine, named(fixture, "boss"), NULL);
    default:
        return instar_prefab_revert(
            engine, named(fixture, "boss"),
            &(instar_override){.kind = INSTAR_OVERRIDE_NAME, .object = named(fixture, "boss")});
    }
}

static void running_out_of_memory_changes_nothing(void **state) {
    prefab_fixture *fixture = *state;
    store_prefab(fixture, "convoy", CONVOY);
    counting_allocator *memory = &fixture->world->memory;
    for (int step = 0; step < 6; step++) {
        uint64_t before = instar_engine_checksum(fixture->engine);
        size_t failures = 0;
        for (;; failures++) {
            counting_allocator_fail_nth(memory, failures + 1);
            bool is_done = take_step(fixture, step);
            counting_allocator_recover(memory);
            if (is_done) {
                break;
            }
            assert_int_equal(instar_last_error_code(fixture->engine), INSTAR_ERROR_OUT_OF_MEMORY);
            assert_int_equal(instar_engine_checksum(fixture->engine), before);
        }
        assert_true(failures > 0);
        assert_int_not_equal(instar_engine_checksum(fixture->engine), before);
    }
    reopen_scene(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PREFAB_TEST(references_are_remapped_to_each_instance),
        PREFAB_TEST(given_values_are_there_before_the_first_hook),
        PREFAB_TEST(instance_is_saved_as_its_overrides),
        PREFAB_TEST(override_outlasts_an_equal_value_and_a_renamed_child),
        PREFAB_TEST(changed_prefab_heals_no_wounded_and_revives_no_dead),
        PREFAB_TEST(restored_instance_is_compared_with_its_own_version),
        PREFAB_TEST(nested_instance_follows_both_prefabs),
        PREFAB_TEST(cycles_depth_and_roots_are_refused),
        PREFAB_TEST(missing_prefab_keeps_parent_children_and_overrides),
        PREFAB_TEST(reference_that_is_limited_to_a_type_outlasts_a_missing_prefab),
        PREFAB_TEST(overrides_of_a_part_that_the_prefab_loses_wait_for_it),
        PREFAB_TEST(overrides_are_reverted_one_by_one_or_all),
        PREFAB_TEST(applied_overrides_reach_the_file_and_other_instances),
        PREFAB_TEST(part_that_leaves_and_unpacked_instance_are_plain_objects),
        PREFAB_TEST(overrides_migrate_in_a_file_as_in_the_world),
        PREFAB_TEST(override_of_an_undefined_type_wakes_with_it),
        PREFAB_TEST(faults_in_an_instance_name_their_place),
        PREFAB_TEST(reference_to_a_component_that_was_added_again_reverts_to_no_override),
        PREFAB_TEST(null_and_stale_arguments_are_errors),
        PREFAB_TEST(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
