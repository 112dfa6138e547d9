/* The sweep of scripts, projects and the editor. */
#include "edit/project_fixture.h"
#include "hardening/sweep.h"

static const char source[] = COUNTER_SCRIPT("1");

#define SOURCE POINTER(source), sizeof source - 1

static void script_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    char *text = NULL;
    REFUSES(instar_script_configure(ENGINE, POINTER(&(instar_script_desc){0})));
    REFUSES(instar_script_set_finder(ENGINE, (instar_script_finder){0}));
    REFUSES(instar_script_load(ENGINE, POINTER("counter.luau"), SOURCE));
    REFUSES(instar_script_load_all(ENGINE,
                                   POINTER((&(instar_script_source){.name = POINTER("counter.luau"),
                                                                    .source = POINTER(source),
                                                                    .length = sizeof source - 1})),
                                   1));
    ANSWERS(instar_script_is_loaded(ENGINE, POINTER("counter.luau")));
    REFUSES(instar_script_unload(ENGINE, POINTER("counter.luau")));
    REFUSES(instar_script_exec(ENGINE, POINTER("test.luau"), SOURCE));
    SURVIVES(instar_script_failure_count(ENGINE));
    REFUSES((text = instar_definitions_text(ENGINE, (instar_definitions_format)0)));
    instar_free(run->own.engine, text);
}

static instar_project *open_twins_project(sweep *run) {
    scratch_write(COUNTER_PATH, source);
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE);
    instar_project *project =
        instar_project_open(run->twin.engine, &(instar_project_desc){.folder = "game"});
    assert_non_null(project);
    return project;
}

static void project_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_project *project = open_twins_project(run);
    assert_refused(run->own.fixture,
                   instar_editor_create(run->own.engine, &(instar_editor_desc){.project = project}),
                   INSTAR_ERROR_ARGUMENT, "another engine");
    instar_project_close(project);
    SURVIVES(instar_project_read_settings(POINTER("game"), POINTER(&(instar_engine_desc){0}),
                                          POINTER(&(instar_script_desc){0})));
    REFUSES(instar_project_read_server_settings(ENGINE, "game", POINTER(&(instar_server_desc){0})));
    REFUSES(
        (project = instar_project_open(ENGINE, POINTER(&(instar_project_desc){.folder = "game"}))));
    SURVIVES(instar_project_poll(OWNER(project)));
    ANSWERS(instar_project_get_status(OWNER(project)).loaded_scripts);
    SURVIVES(instar_project_close(OWNER(project)));
}

#define EDITOR OWNER(editor)

static instar_editor *open_editor(sweep *run) {
    instar_editor *editor = NULL;
    instar_project_close(open_twins_project(run));
    assert_true(instar_engine_set_mode(run->own.engine, INSTAR_MODE_EDIT));
    REFUSES((editor = instar_editor_create(ENGINE, NULL)));
    REFUSES(instar_editor_open_project(EDITOR, POINTER(&(instar_project_desc){.folder = "game"})));
    return editor;
}

#define SET_FRIEND                                                                                 \
    (&(instar_edit){.action = INSTAR_EDIT_SET,                                                     \
                    .object = id,                                                                  \
                    .type = POINTER("unit"),                                                       \
                    .field = POINTER("friend"),                                                    \
                    .value = instar_value_object(OBJECT_AS(run->own.other, MAY_BE_NONE))})

static void edit_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_editor *editor = open_editor(run);
    instar_uuid id = instar_object_id(run->own.engine, run->own.object);
    ANSWERS(instar_editor_engine(EDITOR));
    ANSWERS(instar_editor_project(EDITOR));
    ANSWERS(instar_editor_get_status(EDITOR).scene.id);
    ANSWERS(!instar_uuid_is_none(instar_editor_new_id(EDITOR)));
    REFUSES(!instar_uuid_is_none(instar_editor_apply(EDITOR, POINTER(SET_FRIEND))));
    REFUSES(instar_editor_undo(EDITOR));
    REFUSES(instar_editor_redo(EDITOR));
    REFUSES(instar_editor_apply_batch(
        EDITOR, POINTER((&(instar_batch_desc){.edits = POINTER(SET_FRIEND), .count = 1}))));
    SURVIVES(instar_editor_destroy(EDITOR));
}

static void play_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_editor *editor = open_editor(run);
    instar_uuid id = instar_object_id(run->own.engine, run->own.object);
    instar_timing timing;
    REFUSES(instar_editor_set_timing(EDITOR, true));
    REFUSES(instar_editor_play(EDITOR));
    REFUSES(instar_editor_advance(EDITOR, 0.02));
    SURVIVES(instar_editor_poll(EDITOR));
    REFUSES(instar_editor_pause(EDITOR));
    REFUSES(instar_editor_step(EDITOR, 2));
    ANSWERS(instar_editor_timing_at(EDITOR, 0, POINTER(&timing)));
    REFUSES(instar_editor_seek(EDITOR, 1));
    REFUSES(instar_editor_replay(EDITOR, 2, NULL, NULL));
    REFUSES(instar_editor_keep(EDITOR,
                               POINTER((&(instar_edit){.object = id, .type = POINTER("unit")}))));
    REFUSES(instar_editor_stop(EDITOR));
    instar_editor_destroy(editor);
}

static void editor_file_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_editor *editor = open_editor(run);
    instar_uuid id = instar_object_id(run->own.engine, run->own.other);
    char *text = NULL;
    instar_log_entry entry;
    REFUSES(instar_editor_save_scene(EDITOR, NULL, 0));
    REFUSES(instar_editor_open_scene(EDITOR, NULL, 0));
    REFUSES(instar_editor_save_prefab(EDITOR, id, POINTER("crate"), 0));
    ANSWERS(instar_editor_script_at(EDITOR, 0));
    REFUSES((text = instar_editor_read_script(EDITOR, POINTER("scripts/counter.luau"), NULL)));
    instar_free(run->own.engine, text);
    REFUSES(instar_editor_write_script(EDITOR, POINTER("scripts/counter.luau"), SOURCE, NULL));
    ANSWERS(instar_editor_next_log(EDITOR, 0, POINTER(&entry)));
    ANSWERS(instar_editor_log_count(EDITOR));
    instar_editor_destroy(editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(script_calls_refuse_bad_arguments),
        SWEEP_TEST(project_calls_refuse_bad_arguments),
        SWEEP_TEST(edit_calls_refuse_bad_arguments),
        SWEEP_TEST(play_calls_refuse_bad_arguments),
        SWEEP_TEST(editor_file_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
