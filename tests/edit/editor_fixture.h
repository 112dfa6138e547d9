/* An editor over an engine in edit mode, in a scratch folder. */
#ifndef INSTAR_TESTS_EDITOR_FIXTURE_H
#define INSTAR_TESTS_EDITOR_FIXTURE_H

#include "support/engine_fixture.h"
#include "support/scratch_folder.h"

typedef struct editor_fixture {
    engine_fixture *world;
    instar_engine *engine;
    instar_editor *editor;
    void *scratch;
} editor_fixture;

#define EDITOR_TEST(test) cmocka_unit_test_setup_teardown(test, editor_set_up, editor_tear_down)
int editor_set_up(void **state);
int editor_tear_down(void **state);

/* Replaces the editor with one that has these settings. */
void editor_restart(editor_fixture *fixture, instar_editor_desc desc);

#define EDIT_OF(what, ...) ((instar_edit){.action = INSTAR_EDIT_##what, __VA_ARGS__})
#define SET_OF(id, type_name, field_name, given)                                                   \
    EDIT_OF(SET, .object = (id), .type = (type_name), .field = (field_name), .value = (given))

/* Fills `edits` and `count` of a batch. */
#define EDITS(...)                                                                                 \
    .edits = (const instar_edit[]){__VA_ARGS__},                                                   \
    .count = sizeof((const instar_edit[]){__VA_ARGS__}) / sizeof(instar_edit)
#define TRY_BATCH(fixture, ...)                                                                    \
    instar_editor_apply_batch((fixture)->editor, &(instar_batch_desc){__VA_ARGS__})
bool editor_tries(editor_fixture *fixture, instar_edit edit);

/* Each of these fails the test if the editor refuses. */
#define assert_done(fixture, result) editor_expect((fixture), (result), __FILE__, __LINE__)
void editor_expect(const editor_fixture *fixture, bool is_done, const char *file, int line);
instar_uuid editor_does(editor_fixture *fixture, instar_edit edit);
void editor_loads(editor_fixture *fixture, const char *source);

/* Polls the project until any change on disk has been dealt with. */
void editor_lets_files_settle(editor_fixture *fixture);

/* `type` may be NULL. */
instar_uuid editor_spawns(editor_fixture *fixture, const char *name, const char *type);

/* None if the object or the component is not there. */
instar_component editor_component(editor_fixture *fixture, instar_uuid object, const char *type);
instar_value editor_reads(editor_fixture *fixture, instar_uuid object, const char *type,
                          const char *field);
instar_editor_status editor_status(const editor_fixture *fixture);

/* Free the text with `free`. */
char *editor_scene_text(editor_fixture *fixture);
void assert_scene_is(editor_fixture *fixture, const char *text);

#define assert_number(value, expected) assert_float_equal((value).as.number, (expected), 0)
#define assert_same_id(first, second) assert_true(instar_uuid_equal((first), (second)))

#endif
