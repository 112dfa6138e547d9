#include "edit/editor_fixture.h"

#include <instar/prefab.h>

#include <stdlib.h>

#define PREFAB_FILE "game/prefabs/tank.prefab.json"

/* Two instances of a tank, whose turret refers to it. */
typedef struct tanks {
    instar_uuid first, second;
} tanks;

static instar_uuid turret_of(editor_fixture *fixture, instar_uuid tank) {
    instar_engine *engine = fixture->engine;
    return instar_object_id(engine,
                            instar_object_first_child(engine, instar_object_from_id(engine, tank)));
}

static void set_number(editor_fixture *fixture, instar_uuid id, const char *field, double number) {
    editor_does(fixture, SET_OF(id, "unit", field, instar_value_number(number)));
}

static tanks open_with_tanks(editor_fixture *fixture) {
    scratch_write("game/scripts/unit.luau",
                  "Component.define('unit', { hp = 10, speed = 1, boss = GameObject })");
    assert_true(instar_scene_destroy(fixture->engine, fixture->world->scene));
    assert_done(fixture, instar_editor_open_project(fixture->editor,
                                                    &(instar_project_desc){.folder = "game"}));
    instar_uuid model = editor_spawns(fixture, "tank", "unit");
    instar_uuid turret = editor_does(fixture, EDIT_OF(CREATE, .name = "turret", .parent = model));
    editor_does(fixture, EDIT_OF(ADD, .object = turret, .type = "unit"));
    editor_does(fixture, SET_OF(turret, "unit", "boss", instar_value_uuid(model)));
    assert_done(fixture, instar_editor_save_prefab(fixture->editor, model, "tank", 0));
    assert_refused(fixture->world, instar_editor_save_prefab(fixture->editor, model, "tank", 0),
                   INSTAR_ERROR_REFUSED, "such a file already");
    assert_refused(fixture->world,
                   instar_editor_save_prefab(fixture->editor, model, "../../tank", 0),
                   INSTAR_ERROR_FILE, "must stay inside");
    editor_does(fixture, EDIT_OF(DELETE, .object = model));
    tanks made = {.second = editor_does(fixture, EDIT_OF(INSTANTIATE, .prefab = "tank"))};
    made.first = editor_does(
        fixture, EDIT_OF(INSTANTIATE, .prefab = "tank", .name = "first", .before = made.second));
    return made;
}

static bool is_instance(editor_fixture *fixture, instar_uuid id) {
    return instar_prefab_root(fixture->engine, instar_object_from_id(fixture->engine, id)).id != 0;
}

/* Makes the edit, and checks that undoing and redoing it give the same texts. */
static instar_uuid edit_there_and_back(editor_fixture *fixture, instar_edit edit) {
    char *before = editor_scene_text(fixture);
    instar_uuid id = editor_does(fixture, edit);
    char *after = editor_scene_text(fixture);
    assert_string_not_equal(before, after);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_scene_is(fixture, before);
    assert_done(fixture, instar_editor_redo(fixture->editor));
    assert_scene_is(fixture, after);
    free(before);
    free(after);
    return id;
}

static void instances_stay_linked_through_copies_and_undo(void **state) {
    editor_fixture *fixture = *state;
    tanks made = open_with_tanks(fixture);
    assert_same(instar_scene_first_root(fixture->engine, editor_status(fixture).scene),
                instar_object_from_id(fixture->engine, made.first));
    set_number(fixture, turret_of(fixture, made.first), "hp", 3);
    instar_uuid copy = edit_there_and_back(fixture, EDIT_OF(DUPLICATE, .object = made.first));
    instar_uuid part =
        edit_there_and_back(fixture, EDIT_OF(DUPLICATE, .object = turret_of(fixture, copy)));
    assert_true(is_instance(fixture, copy) && is_instance(fixture, turret_of(fixture, copy)));
    assert_false(is_instance(fixture, part));
    edit_there_and_back(fixture, EDIT_OF(INSTANTIATE, .prefab = "tank", .parent = part));
    edit_there_and_back(fixture, EDIT_OF(DELETE, .object = turret_of(fixture, made.first)));
    edit_there_and_back(fixture, EDIT_OF(DELETE, .object = copy));
}

static void an_instance_in_a_failed_batch_leaves_nothing(void **state) {
    editor_fixture *fixture = *state;
    open_with_tanks(fixture);
    char *before = editor_scene_text(fixture);
    instar_uuid id = instar_editor_new_id(fixture->editor);
    assert_refused(fixture->world, editor_tries(fixture, EDIT_OF(INSTANTIATE, .prefab = "tnak")),
                   INSTAR_ERROR_FILE, "tnak");
    bool is_done = false;
    for (size_t nth = 1; !is_done; nth++) {
        assert_scene_is(fixture, before);
        counting_allocator_fail_nth(&fixture->world->memory, nth);
        fixture->world->memory.keep_failing = true;
        is_done = TRY_BATCH(fixture, EDITS(EDIT_OF(INSTANTIATE, .prefab = "tank", .new_id = id),
                                           SET_OF(id, "unit", "hp", instar_value_number(1)),
                                           EDIT_OF(ADD, .object = id, .type = "Shape")));
        assert_true(counting_allocator_recover(&fixture->world->memory) || is_done);
    }
    assert_number(editor_reads(fixture, id, "unit", "hp"), 1);
    free(before);
}

static void a_field_a_component_or_an_instance_is_reverted(void **state) {
    editor_fixture *fixture = *state;
    instar_uuid tank = open_with_tanks(fixture).first;
    instar_uuid turret = turret_of(fixture, tank);
    instar_edit revert = EDIT_OF(REVERT, .object = tank, .type = "unit", .field = "hp");
    assert_refused(fixture->world, editor_tries(fixture, revert), INSTAR_ERROR_REFUSED,
                   "unit.hp is as the prefab has it");
    set_number(fixture, tank, "hp", 3);
    set_number(fixture, tank, "speed", 4);
    assert_refused(fixture->world,
                   TRY_BATCH(fixture, EDITS(revert, EDIT_OF(CREATE, .name = "more"))),
                   INSTAR_ERROR_REFUSED, "the only edit");
    edit_there_and_back(fixture, revert);
    assert_number(editor_reads(fixture, tank, "unit", "hp"), 10);
    assert_number(editor_reads(fixture, tank, "unit", "speed"), 4);

    set_number(fixture, tank, "hp", 3);
    edit_there_and_back(fixture, EDIT_OF(REVERT, .object = tank, .type = "unit"));
    assert_number(editor_reads(fixture, tank, "unit", "hp"), 10);
    assert_number(editor_reads(fixture, tank, "unit", "speed"), 1);

    editor_does(fixture, EDIT_OF(REMOVE, .object = turret, .type = "unit"));
    edit_there_and_back(fixture, EDIT_OF(REVERT, .object = turret, .type = "unit"));
    assert_true(editor_component(fixture, turret, "unit").id);

    instar_uuid flag = editor_does(fixture, EDIT_OF(CREATE, .name = "flag", .parent = tank));
    instar_uuid scout = editor_spawns(fixture, "scout", "unit");
    editor_does(fixture, SET_OF(scout, "unit", "boss", instar_value_uuid(flag)));
    editor_does(fixture, EDIT_OF(DELETE, .object = turret));
    edit_there_and_back(fixture, EDIT_OF(REVERT, .object = tank));
    assert_true(is_instance(fixture, turret));
    assert_int_equal(instar_object_from_id(fixture->engine, flag).id, 0);
}

static void applying_writes_the_prefab_and_undo_puts_it_back(void **state) {
    editor_fixture *fixture = *state;
    tanks made = open_with_tanks(fixture);
    char *original = strdup(instar_prefab_text(fixture->engine, "tank").data);
    instar_edit apply = EDIT_OF(APPLY, .object = made.first, .type = "unit", .field = "hp");
    set_number(fixture, made.first, "hp", 33);
    edit_there_and_back(fixture, apply);
    assert_number(editor_reads(fixture, made.second, "unit", "hp"), 33);
    assert_file_holds(PREFAB_FILE, instar_prefab_text(fixture->engine, "tank").data);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_file_holds(PREFAB_FILE, original);
    assert_number(editor_reads(fixture, made.first, "unit", "hp"), 33);
    assert_number(editor_reads(fixture, made.second, "unit", "hp"), 10);

    assert_true(instar_editor_pause(fixture->editor));
    assert_refused(fixture->world, editor_tries(fixture, apply), INSTAR_ERROR_BUSY,
                   "stop it first");
    assert_true(instar_editor_stop(fixture->editor));

    editor_does(fixture, EDIT_OF(DELETE, .object = made.second));
    editor_does(fixture, apply);
    strstr(original, "\"speed\": 1")[sizeof "\"speed\": " - 1] = '7';
    scratch_write(PREFAB_FILE, original);
    assert_refused(fixture->world, instar_editor_undo(fixture->editor), INSTAR_ERROR_FILE,
                   "changed on disk");
    editor_lets_files_settle(fixture);
    assert_refused(fixture->world, instar_editor_undo(fixture->editor), INSTAR_ERROR_REFUSED,
                   "has changed since");
    assert_file_holds(PREFAB_FILE, original);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_number(editor_reads(fixture, made.second, "unit", "speed"), 7);
    free(original);
}

static void ride(editor_fixture *fixture, instar_uuid rider, instar_uuid mount) {
    editor_does(fixture, EDIT_OF(ADD, .object = rider, .type = "rides", .target = mount));
}

/* A revert removes an added part. Of two outsiders before the instance, the first cascades. */
static tanks open_with_riders(editor_fixture *fixture) {
    tanks made = open_with_tanks(fixture);
    DEFINE(fixture->world, .name = "rides",
           .flags = INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_CASCADE);
    instar_uuid seat = editor_does(fixture, EDIT_OF(CREATE, .name = "seat", .parent = made.first));
    ride(fixture, editor_does(fixture, EDIT_OF(CREATE, .name = "a", .before = made.first)), seat);
    ride(fixture, editor_does(fixture, EDIT_OF(CREATE, .name = "b", .before = made.first)),
         made.first);
    return made;
}

static void what_cascades_from_a_revert_comes_back_in_its_place(void **state) {
    editor_fixture *fixture = *state;
    edit_there_and_back(fixture, EDIT_OF(REVERT, .object = open_with_riders(fixture).first));
}

static void an_instance_that_its_own_revert_took_along_comes_back(void **state) {
    editor_fixture *fixture = *state;
    tanks made = open_with_riders(fixture);
    instar_uuid hook = editor_does(fixture, EDIT_OF(CREATE, .parent = made.first));
    instar_uuid holder = editor_spawns(fixture, "holder", NULL);
    ride(fixture, holder, hook);
    editor_does(fixture, EDIT_OF(SET_PARENT, .object = made.first, .parent = holder));
    char *before = editor_scene_text(fixture);
    editor_does(fixture, EDIT_OF(REVERT, .object = made.first));
    assert_int_equal(instar_object_from_id(fixture->engine, made.first).id, 0);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_scene_is(fixture, before);
    free(before);
}

static void undoing_a_revert_mixes_parts_and_added_objects_as_they_were(void **state) {
    editor_fixture *fixture = *state;
    tanks made = open_with_tanks(fixture);
    instar_uuid turret = turret_of(fixture, made.first);
    instar_uuid flag =
        editor_does(fixture, EDIT_OF(CREATE, .parent = made.first, .before = turret));
    edit_there_and_back(fixture, EDIT_OF(REVERT, .object = made.first));
    assert_done(fixture, instar_editor_undo(fixture->editor));
    instar_object first = instar_object_first_child(
        fixture->engine, instar_object_from_id(fixture->engine, made.first));
    assert_same_id(instar_object_id(fixture->engine, first), flag);
}

static void a_revert_cascades_whole_or_not_at_all_without_memory(void **state) {
    editor_fixture *fixture = *state;
    instar_edit revert = EDIT_OF(REVERT, .object = open_with_riders(fixture).first);
    size_t count = instar_object_count(fixture->engine);
    bool is_done = false;
    for (size_t nth = 1; !is_done; nth++) {
        counting_allocator_fail_nth(&fixture->world->memory, nth);
        fixture->world->memory.keep_failing = true;
        is_done = editor_tries(fixture, revert);
        assert_true(counting_allocator_recover(&fixture->world->memory) || is_done);
        assert_int_equal(instar_object_count(fixture->engine), is_done ? count - 2 : count);
    }
}

static void a_moved_part_finds_home_after_its_new_parent_was_reverted(void **state) {
    editor_fixture *fixture = *state;
    tanks made = open_with_tanks(fixture);
    char *before = editor_scene_text(fixture);
    editor_does(fixture, EDIT_OF(SET_PARENT, .object = turret_of(fixture, made.second),
                                 .parent = made.first));
    editor_does(fixture, EDIT_OF(REVERT, .object = made.first));
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_scene_is(fixture, before);
    free(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(instances_stay_linked_through_copies_and_undo),
        EDITOR_TEST(an_instance_in_a_failed_batch_leaves_nothing),
        EDITOR_TEST(a_field_a_component_or_an_instance_is_reverted),
        EDITOR_TEST(what_cascades_from_a_revert_comes_back_in_its_place),
        EDITOR_TEST(an_instance_that_its_own_revert_took_along_comes_back),
        EDITOR_TEST(undoing_a_revert_mixes_parts_and_added_objects_as_they_were),
        EDITOR_TEST(a_revert_cascades_whole_or_not_at_all_without_memory),
        EDITOR_TEST(a_moved_part_finds_home_after_its_new_parent_was_reverted),
        EDITOR_TEST(applying_writes_the_prefab_and_undo_puts_it_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
