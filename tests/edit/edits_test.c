#include "edit/editor_fixture.h"

#include <stdio.h>
#include <stdlib.h>

static const char unit_script[] =
    "Component.define('unit', { speed = 1, hp = Field.i32(10, { min = 0, max = 100 }), "
    "  label = Field.string('bot'), target = GameObject, bag = Field.table({}), "
    "  serial = Field.i32(7, { readonly = true }) }, { requires = { Transform } })\n"
    "Component.define('likes', { much = 0 }, { relationship = true })\n"
    "Component.define('rides', {}, { relationship = { exclusive = true, cascade = true } })\n";

static instar_object handle_of(editor_fixture *fixture, instar_uuid id) {
    return instar_object_from_id(fixture->engine, id);
}

static void set_speed(editor_fixture *fixture, instar_uuid id, double speed, uint64_t key) {
    assert_done(fixture,
                TRY_BATCH(fixture, EDITS(SET_OF(id, "unit", "speed", instar_value_number(speed))),
                          .merge_key = key));
}

static void undoing_a_delete_brings_back_ids_and_references(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture, unit_script);
    DEFINE(fixture->world, .name = "aim", FIELDS({.name = "at", .kind = INSTAR_COMPONENT}));
    instar_uuid hunter = editor_spawns(fixture, "hunter", "unit");
    instar_uuid prey = editor_spawns(fixture, "prey", NULL);
    instar_uuid cub = editor_does(fixture, EDIT_OF(CREATE, .name = "cub", .parent = prey));
    instar_uuid rider = editor_spawns(fixture, "rider", "aim");
    instar_uuid unit = editor_does(fixture, EDIT_OF(ADD, .object = cub, .type = "unit"));
    editor_does(fixture, SET_OF(hunter, "unit", "target", instar_value_uuid(cub)));
    editor_does(fixture, EDIT_OF(ADD, .object = hunter, .type = "aim"));
    editor_does(fixture, SET_OF(hunter, "aim", "at", instar_value_uuid(unit)));
    editor_does(fixture, EDIT_OF(ADD, .object = hunter, .type = "likes", .target = prey));
    editor_does(fixture, EDIT_OF(ADD, .object = hunter, .type = "likes", .target = hunter));
    editor_does(fixture, EDIT_OF(ADD, .object = rider, .type = "rides", .target = cub));
    char *before = editor_scene_text(fixture);

    editor_does(fixture, EDIT_OF(DELETE, .object = prey));
    assert_int_equal(instar_object_count(fixture->engine), 1);
    assert_int_equal(editor_reads(fixture, hunter, "unit", "target").as.object.id, 0);
    assert_string_equal(editor_status(fixture).undo_label, "Delete \"prey\"");

    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_same(editor_reads(fixture, hunter, "unit", "target").as.object, handle_of(fixture, cub));
    assert_same(editor_reads(fixture, hunter, "aim", "at").as.component,
                instar_component_from_id(fixture->engine, unit));
    assert_scene_is(fixture, before);
    free(before);
}

static void a_copy_refers_to_itself_where_the_original_did(void **state) {
    editor_fixture *fixture = *state;
    instar_engine *engine = fixture->engine;
    editor_loads(fixture, unit_script);
    instar_uuid root = editor_spawns(fixture, "root", "unit");
    instar_uuid outside = editor_spawns(fixture, "outside", NULL);
    instar_uuid child = editor_does(fixture, EDIT_OF(CREATE, .name = "child", .parent = root));
    instar_value ends[] = {instar_value_object(handle_of(fixture, child)),
                           instar_value_object(handle_of(fixture, outside))};
    instar_value bag;
    assert_true(instar_table_make_list(engine, ends, 2, &bag));
    editor_does(fixture, SET_OF(root, "unit", "bag", bag));
    editor_does(fixture, SET_OF(root, "unit", "target", ends[0]));
    editor_does(fixture, EDIT_OF(ADD, .object = root, .type = "likes", .target = child));

    instar_uuid copy = editor_does(fixture, EDIT_OF(DUPLICATE, .object = root, .name = "twin"));
    instar_object twin = instar_object_next_sibling(engine, handle_of(fixture, root));
    instar_object twin_child = instar_object_first_child(engine, twin);
    assert_same(twin, handle_of(fixture, copy));
    assert_string_equal(instar_object_name(engine, twin), "twin");
    assert_same(editor_reads(fixture, copy, "unit", "target").as.object, twin_child);
    assert_same(instar_edge_target(engine, editor_component(fixture, copy, "likes")), twin_child);
    bag = editor_reads(fixture, copy, "unit", "bag");
    instar_value item;
    assert_true(instar_table_get(engine, bag, instar_value_number(1), &item));
    assert_same(item.as.object, twin_child);
    assert_true(instar_table_get(engine, bag, instar_value_number(2), &item));
    assert_same(item.as.object, ends[1].as.object);
}

#define assert_edit_refused(edit, code, part)                                                      \
    assert_refused(fixture->world, editor_tries(fixture, edit), INSTAR_ERROR_##code, part)

static void wrong_edits_say_why_and_leave_no_step(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture, unit_script);
    DEFINE(fixture->world, .name = "secret", .flags = INSTAR_SCHEMA_INTERNAL,
           FIELDS({.name = "key", .kind = INSTAR_F64}));
    DEFINE(fixture->world, .name = "tag", .flags = INSTAR_SCHEMA_REQUIRED);
    instar_uuid id = editor_spawns(fixture, "bob", "unit");
    instar_uuid child = editor_does(fixture, EDIT_OF(CREATE, .name = "kid", .parent = id));
    instar_uuid nobody = instar_editor_new_id(fixture->editor);
    instar_uuid secret = instar_component_id(
        fixture->engine,
        instar_component_add(fixture->engine, handle_of(fixture, id),
                             instar_engine_component_type(fixture->engine, "secret")));
    size_t steps = editor_status(fixture).undo_count;

    assert_edit_refused(SET_OF(id, "unit", "hp", instar_value_number(140)), VALUE,
                        "\"bob\" unit.hp: 140 is above the maximum, 100");
    assert_edit_refused(SET_OF(id, "unit", "serial", instar_value_number(1)), REFUSED, "read-only");
    assert_edit_refused(SET_OF(id, "unit", "sped", instar_value_number(1)), ARGUMENT, "\"speed\"?");
    assert_edit_refused(SET_OF(id, "unit", "target", instar_value_uuid(nobody)), VALUE,
                        "no object has");
    assert_edit_refused(SET_OF(child, "unit", "hp", instar_value_number(1)), HANDLE, "has no unit");
    assert_edit_refused(EDIT_OF(REMOVE, .object = id, .type = "Transform"), REFUSED,
                        "unit requires it");
    assert_edit_refused(EDIT_OF(REMOVE, .object = id, .type = "tag"), REFUSED,
                        "every object requires");
    assert_edit_refused(EDIT_OF(REMOVE, .component = secret), HANDLE, "no component has the id");
    assert_false(editor_tries(fixture, EDIT_OF(ADD, .object = child, .type = "secret")));
    assert_false(editor_tries(fixture, SET_OF(id, "secret", "key", instar_value_number(1))));
    assert_edit_refused(EDIT_OF(ADD, .object = id, .type = "unit"), REFUSED, "already has unit");
    assert_edit_refused(EDIT_OF(ADD, .object = id, .type = "likes"), ARGUMENT, "needs a target");
    assert_edit_refused(EDIT_OF(SET_PARENT, .object = id, .parent = child), REFUSED, "a cycle");
    assert_edit_refused(EDIT_OF(CREATE, .before = child), ARGUMENT, "has to be a sibling");
    assert_edit_refused(EDIT_OF(CREATE, .new_id = id), REFUSED, "another object has the id");
    assert_edit_refused(EDIT_OF(CREATE, .scene = "cave"), ARGUMENT, "no scene named \"cave\"");
    assert_edit_refused(EDIT_OF(RENAME, .object = id, .name = "\xff"), VALUE, "UTF-8");
    assert_edit_refused(EDIT_OF(DELETE, .object = nobody), HANDLE, "no object has the id");
    assert_edit_refused(EDIT_OF(DELETE, .name = "bob"), ARGUMENT, "`object` is not given");
    assert_edit_refused((instar_edit){.action = 99}, ARGUMENT, "`action`");
    assert_int_equal(editor_status(fixture).undo_count, steps);
}

typedef struct range {
    double low, high;
    void *resource;
} range;

typedef struct hook_counts {
    int added, loaded, removed;
} hook_counts;

static const char *check_range(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    const range *values = data;
    return values->low <= values->high ? NULL : "low is above high";
}

static void open_resource(instar_engine *engine, instar_component component, void *user) {
    range *values = instar_component_data(engine, component);
    assert_null(values->resource);
    values->resource = user;
    ((hook_counts *)user)->added++;
}

static void count_load(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ((hook_counts *)user)->loaded++;
}

static void close_resource(instar_engine *engine, instar_component component, void *user) {
    assert_ptr_equal(((const range *)instar_component_read(engine, component))->resource, user);
    ((hook_counts *)user)->removed++;
}

static hook_counts *define_range(editor_fixture *fixture) {
    static hook_counts counts;
    counts = (hook_counts){0};
    DEFINE(fixture->world, .name = "range", .size = sizeof(range), .align = _Alignof(range),
           FIELDS({INSTAR_FIELD(range, low)}, {INSTAR_FIELD(range, high)}), .validate = check_range,
           .on_add = open_resource, .after_load = count_load, .on_remove = close_resource,
           .user = &counts);
    return &counts;
}

static void a_refused_batch_runs_no_hook_and_keeps_every_handle(void **state) {
    editor_fixture *fixture = *state;
    const hook_counts *counts = define_range(fixture);
    instar_uuid old = editor_spawns(fixture, "old", "range");
    instar_uuid fresh = instar_editor_new_id(fixture->editor);
    instar_component component = editor_component(fixture, old, "range");
    char *before = editor_scene_text(fixture);
    size_t failed = 0;
    assert_refused(fixture->world,
                   TRY_BATCH(fixture, .failed = &failed,
                             EDITS(EDIT_OF(CREATE, .name = "new", .new_id = fresh),
                                   EDIT_OF(ADD, .object = fresh, .type = "range"),
                                   SET_OF(fresh, "range", "low", instar_value_number(5)),
                                   EDIT_OF(DELETE, .object = old))),
                   INSTAR_ERROR_VALUE, "low is above high");
    assert_int_equal(failed, 2);
    assert_false(TRY_BATCH(
        fixture, .failed = &failed,
        EDITS(EDIT_OF(DELETE, .object = old), EDIT_OF(RENAME, .object = old, .name = "ghost"))));
    assert_int_equal(failed, 1);
    assert_true(instar_component_is_alive(fixture->engine, component));
    assert_int_equal(counts->added, 1);
    assert_int_equal(counts->removed, 0);
    assert_scene_is(fixture, before);
    free(before);

    /* `validate` sees only the outcome. */
    assert_done(fixture,
                TRY_BATCH(fixture, EDITS(SET_OF(old, "range", "low", instar_value_number(5)),
                                         SET_OF(old, "range", "high", instar_value_number(9)))));
}

static void copies_and_restored_components_get_their_hooks_as_after_a_load(void **state) {
    editor_fixture *fixture = *state;
    const hook_counts *counts = define_range(fixture);
    instar_uuid id = editor_spawns(fixture, "one", "range");
    editor_does(fixture, SET_OF(id, "range", "high", instar_value_number(3)));
    instar_uuid copy = editor_does(fixture, EDIT_OF(DUPLICATE, .object = id));
    editor_does(fixture, EDIT_OF(DELETE, .object = id));
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, id, "range", "high"), 3);
    assert_number(editor_reads(fixture, copy, "range", "high"), 3);
    assert_int_equal(counts->added, 3);
    assert_int_equal(counts->loaded, 2);
    assert_int_equal(counts->removed, 1);
}

static void a_drag_is_one_step_of_a_fixed_size(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture, unit_script);
    instar_uuid id = editor_spawns(fixture, "one", "unit");
    set_speed(fixture, id, 2, 41);
    size_t blocks = fixture->world->memory.live_blocks;
    for (int i = 0; i < 500; i++) {
        set_speed(fixture, id, i, 41);
    }
    assert_int_equal(fixture->world->memory.live_blocks, blocks);
    assert_done(fixture, TRY_BATCH(fixture, EDITS(EDIT_OF(RENAME, .object = id, .name = "two")),
                                   .merge_key = 41));
    set_speed(fixture, id, 1000, 42);
    assert_int_equal(editor_status(fixture).undo_count, 4);

    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, id, "unit", "speed"), 499);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, id, "unit", "speed"), 1);
    assert_string_equal(instar_object_name(fixture->engine, handle_of(fixture, id)), "one");
    assert_string_equal(editor_status(fixture).redo_label, "Set unit.speed");
    assert_done(fixture, instar_editor_redo(fixture->editor));
    assert_number(editor_reads(fixture, id, "unit", "speed"), 499);

    set_speed(fixture, id, 7, 41);
    assert_int_equal(editor_status(fixture).undo_count, 4);
    assert_refused(fixture->world, instar_editor_redo(fixture->editor), INSTAR_ERROR_REFUSED,
                   "no step left");
}

static void undo_follows_renames_migrate_functions_and_new_requirements(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture, "Component.define('unit', { hp = 10, friend = GameObject })");
    instar_uuid id = editor_spawns(fixture, "one", "unit");
    editor_does(fixture, SET_OF(id, "unit", "friend", instar_value_uuid(id)));
    editor_does(fixture, SET_OF(id, "unit", "hp", instar_value_number(4)));
    editor_does(fixture, SET_OF(id, "unit", "hp", instar_value_number(6)));
    editor_does(fixture, EDIT_OF(DELETE, .object = id));
    editor_loads(fixture, "Component.define('unit', { life = Field.f64(10, { was = 'hp' }), "
                          "friend = GameObject })");
    editor_loads(fixture,
                 "Component.define('hero', { percent = 100, jump = 4.5, friend = GameObject "
                 "}, { was = 'unit', version = 2, requires = { Transform }, "
                 "migrate = function(new, old) new.percent = old.life * 10 end })");
    editor_loads(fixture, "Component.define('hero', { percent = 100, jump = 4.5, friend = "
                          "GameObject }, { version = 2, requires = { Transform } })");
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, id, "hero", "percent"), 60);
    assert_number(editor_reads(fixture, id, "hero", "jump"), 4.5);
    assert_same(editor_reads(fixture, id, "hero", "friend").as.object, handle_of(fixture, id));
    assert_true(editor_component(fixture, id, "Transform").id);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, id, "hero", "percent"), 40);
}

static void strings_that_only_a_step_holds_outlive_collections(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture, unit_script);
    instar_uuid id = editor_spawns(fixture, "first name", "unit");
    static char text[1 << 16];
    for (int i = 0; i < 40; i++) {
        memset(text, 'a' + i % 20, sizeof text - 1 - (size_t)i);
        text[sizeof text - 1 - (size_t)i] = '\0';
        assert_done(fixture,
                    TRY_BATCH(fixture, .merge_key = 1 + (uint64_t)i / 20,
                              EDITS(SET_OF(id, "unit", "label", instar_value_string(text)))));
        assert_true(instar_editor_advance(fixture->editor, 0));
    }
    assert_done(fixture, instar_editor_undo(fixture->editor));
    instar_text label = editor_reads(fixture, id, "unit", "label").as.text;
    assert_int_equal(label.length, sizeof text - 20);
    assert_int_equal(label.data[0], 'a' + 19);
}

static void the_oldest_steps_go_when_the_budget_is_spent(void **state) {
    editor_fixture *fixture = *state;
    editor_restart(fixture, (instar_editor_desc){.undo_bytes = 16 << 10});
    editor_loads(fixture, unit_script);
    instar_uuid id = editor_spawns(fixture, "one", "unit");
    for (int i = 1; i <= 300; i++) {
        set_speed(fixture, id, i, 0);
    }
    size_t steps = editor_status(fixture).undo_count;
    assert_in_range(steps, 10, 100);
    while (instar_editor_undo(fixture->editor)) {
    }
    assert_number(editor_reads(fixture, id, "unit", "speed"), 300 - (double)steps);
}

static void a_step_that_no_longer_fits_does_not_block_the_others(void **state) {
    editor_fixture *fixture = *state;
    instar_uuid first = editor_spawns(fixture, "first", NULL);
    instar_uuid second = editor_does(fixture, EDIT_OF(CREATE, .name = "second", .parent = first));
    editor_does(fixture, EDIT_OF(SET_PARENT, .object = second));
    assert_true(instar_object_set_parent(fixture->engine, handle_of(fixture, first),
                                         handle_of(fixture, second)));
    assert_refused(fixture->world, instar_editor_undo(fixture->editor), INSTAR_ERROR_REFUSED,
                   "cycle; the step has been dropped");
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_int_equal(handle_of(fixture, second).id, 0);
}

static void deep_and_wide_hierarchies_are_copied_deleted_and_restored(void **state) {
    enum {
        COUNT = 20000
    };
    editor_fixture *fixture = *state;
    instar_edit *edits = calloc(COUNT, sizeof *edits);
    assert_non_null(edits);
    for (size_t i = 0; i < COUNT; i++) {
        edits[i] = EDIT_OF(CREATE, .new_id = instar_editor_new_id(fixture->editor));
        edits[i].parent = i == 0 ? (instar_uuid){{0}} : edits[i < COUNT / 2 ? i - 1 : 0].new_id;
    }
    assert_done(fixture, TRY_BATCH(fixture, .edits = edits, .count = COUNT));
    char *before = editor_scene_text(fixture);
    editor_does(fixture, EDIT_OF(DUPLICATE, .object = edits[0].new_id));
    editor_does(fixture, EDIT_OF(DELETE, .object = edits[0].new_id));
    assert_int_equal(instar_object_count(fixture->engine), COUNT);
    assert_true(instar_editor_undo(fixture->editor) && instar_editor_undo(fixture->editor));
    assert_scene_is(fixture, before);
    free(before);
    free(edits);
}

static void edit_from_a_system(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    editor_fixture *fixture = user;
    assert_false(editor_tries(fixture, EDIT_OF(CREATE, .name = "early")));
    assert_false(instar_editor_stop(fixture->editor));
    assert_int_equal(instar_last_error_code(engine), INSTAR_ERROR_BUSY);
}

static void misuse_is_refused(void **state) {
    editor_fixture *fixture = *state;
    assert_refused(fixture->world, instar_editor_create(fixture->engine, NULL),
                   INSTAR_ERROR_REFUSED, "has one already");
    assert_null(instar_editor_create(NULL, NULL));
    assert_false(
        instar_editor_undo(NULL) || instar_editor_play(NULL) || instar_editor_step(NULL, 1) ||
        instar_editor_advance(NULL, 0) || instar_editor_save_scene(NULL, NULL, 0) ||
        instar_editor_write_script(NULL, NULL, NULL, 0, NULL) || instar_editor_keep(NULL, NULL) ||
        instar_editor_read_script(NULL, NULL, NULL) || instar_editor_script_at(NULL, 0) ||
        instar_editor_apply_batch(NULL, NULL) || instar_editor_seek(NULL, 0));
    assert_false(instar_editor_apply_batch(fixture->editor, NULL));
    assert_false(TRY_BATCH(fixture, .count = 1));
    assert_true(instar_uuid_is_none(instar_editor_apply(fixture->editor, NULL)));
    assert_refused(fixture->world, instar_editor_save_scene(fixture->editor, NULL, 0),
                   INSTAR_ERROR_REFUSED, "no project is open");
    instar_system_add(
        fixture->engine,
        &(instar_system_desc){.name = "meddler", .run = edit_from_a_system, .user = fixture});
    fixture_clear_log(fixture->world);
    assert_true(instar_editor_step(fixture->editor, 1));
    assert_int_equal(fixture->world->logged[INSTAR_LOG_ERROR], 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(undoing_a_delete_brings_back_ids_and_references),
        EDITOR_TEST(a_copy_refers_to_itself_where_the_original_did),
        EDITOR_TEST(wrong_edits_say_why_and_leave_no_step),
        EDITOR_TEST(a_refused_batch_runs_no_hook_and_keeps_every_handle),
        EDITOR_TEST(copies_and_restored_components_get_their_hooks_as_after_a_load),
        EDITOR_TEST(a_drag_is_one_step_of_a_fixed_size),
        EDITOR_TEST(undo_follows_renames_migrate_functions_and_new_requirements),
        EDITOR_TEST(strings_that_only_a_step_holds_outlive_collections),
        EDITOR_TEST(the_oldest_steps_go_when_the_budget_is_spent),
        EDITOR_TEST(a_step_that_no_longer_fits_does_not_block_the_others),
        EDITOR_TEST(deep_and_wide_hierarchies_are_copied_deleted_and_restored),
        EDITOR_TEST(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
