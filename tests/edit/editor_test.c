/* Play mode, the project's files, the log and timings. */
#include "edit/editor_fixture.h"

#include "base/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRIPT_FILE "game/scripts/mover.luau"
#define MOVER(fields, step)                                                                        \
    "local Mover = Component.define('mover', { x = 0, woken = 0, " fields " })\n"                  \
    "function Mover:Awake() self.woken += 1; GameObject.spawn('spark') end\n"                      \
    "function Mover:FixedUpdate() self.x += " step " end\n"
#define FIRST_MOVER MOVER("speed = 1", "self.speed")

#define SCENE_FILE "game/scenes/main.scene.json"
#define ONE_ID "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"
#define SCENE(name, values)                                                                        \
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": \"" name "\", "       \
    "\"id\": \"" ONE_ID "\", \"components\": {\"mover\": {" values "}}}]}"

static instar_uuid one;

static void open_game_with(editor_fixture *fixture, instar_mode mode, const char *scene) {
    scratch_write(SCRIPT_FILE, FIRST_MOVER);
    scratch_write(SCENE_FILE, scene);
    assert_true(instar_scene_destroy(fixture->engine, fixture->world->scene));
    assert_true(instar_engine_set_mode(fixture->engine, mode));
    assert_done(fixture, instar_editor_open_project(fixture->editor,
                                                    &(instar_project_desc){.folder = "game"}));
}

static void open_game(editor_fixture *fixture, instar_mode mode) {
    open_game_with(fixture, mode, SCENE("one", ""));
}

static double read_mover(editor_fixture *fixture, const char *field) {
    return editor_reads(fixture, one, "mover", field).as.number;
}

static void set_mover(editor_fixture *fixture, const char *field, double number) {
    editor_does(fixture, SET_OF(one, "mover", field, instar_value_number(number)));
}

static bool write_script(editor_fixture *fixture, const char *path, const char *source) {
    return instar_editor_write_script(fixture->editor, path, source, strlen(source), NULL);
}

static void assert_is_unplayed(editor_fixture *fixture) {
    assert_int_equal(editor_status(fixture).state, INSTAR_EDITOR_EDITING);
    assert_int_equal(instar_object_count(fixture->engine), 1);
    assert_int_equal(read_mover(fixture, "woken"), 0);
    assert_int_equal(read_mover(fixture, "x"), 0);
}

static void stop_returns_to_before_awake_when_the_game_began_in_play(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_PLAY);
    assert_int_equal(editor_status(fixture).state, INSTAR_EDITOR_PLAYING);
    for (int round = 0; round < 2; round++) {
        assert_true(instar_editor_advance(fixture->editor, 2.0 / 60));
        assert_true(instar_editor_pause(fixture->editor));
        assert_true(instar_editor_advance(fixture->editor, 2.0 / 60));
        assert_true(instar_editor_step(fixture->editor, 3));
        assert_int_equal(editor_status(fixture).state, INSTAR_EDITOR_PAUSED);
        assert_int_equal(read_mover(fixture, "x"), 5);
        assert_int_equal(read_mover(fixture, "woken"), 1);
        assert_done(fixture, instar_editor_stop(fixture->editor));
        assert_true(instar_editor_advance(fixture->editor, 1));
        assert_is_unplayed(fixture);
        assert_true(instar_editor_play(fixture->editor));
    }
}

static void an_editor_that_came_late_stops_at_the_scenes_file(void **state) {
    editor_fixture *fixture = *state;
    scratch_write(SCRIPT_FILE, FIRST_MOVER);
    scratch_write(SCENE_FILE, SCENE("one", ""));
    assert_true(instar_scene_destroy(fixture->engine, fixture->world->scene));
    assert_true(instar_engine_set_mode(fixture->engine, INSTAR_MODE_PLAY));
    instar_project *project =
        instar_project_open(fixture->engine, &(instar_project_desc){.folder = "game"});
    assert_true(instar_engine_step(fixture->engine));
    editor_restart(fixture, (instar_editor_desc){.project = project});
    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_is_unplayed(fixture);
    editor_restart(fixture, (instar_editor_desc){0});
    instar_project_close(project);
}

static void edits_during_play_have_their_own_steps_and_go_at_the_stop(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_EDIT);
    set_mover(fixture, "speed", 2);
    assert_true(instar_editor_step(fixture->editor, 1));
    set_mover(fixture, "speed", 10);
    assert_true(instar_editor_step(fixture->editor, 1));
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_int_equal(read_mover(fixture, "speed"), 2);
    assert_int_equal(read_mover(fixture, "x"), 12); /* what the game did stays */
    assert_refused(fixture->world, instar_editor_undo(fixture->editor), INSTAR_ERROR_REFUSED,
                   "stop first");
    instar_uuid added = editor_spawns(fixture, "two", "mover");
    assert_number(editor_reads(fixture, added, "mover", "woken"), 1);

    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_is_unplayed(fixture);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_int_equal(read_mover(fixture, "speed"), 1);
    assert_false(editor_status(fixture).has_unsaved_edits);
}

static void callbacks_run_once_the_batch_is_whole(void **state) {
    editor_fixture *fixture = *state;
    editor_loads(fixture,
                 "local Loud = Component.define('loud', { n = 0 }, { requires = { Transform } })\n"
                 "for _, name in { 'Awake', 'OnEnable', 'OnDisable', 'OnDestroy' } do\n"
                 "  Loud[name] = function(self)\n"
                 "    print(name, self.n, self.gameObject:get(Transform) ~= nil) end end");
    assert_true(instar_editor_pause(fixture->editor));
    instar_uuid id = editor_spawns(fixture, "one", NULL);
    fixture_clear_log(fixture->world);
    assert_done(fixture,
                TRY_BATCH(fixture, EDITS(EDIT_OF(ADD, .object = id, .type = "loud"),
                                         SET_OF(id, "loud", "n", instar_value_number(7)))));
    editor_does(fixture, EDIT_OF(SET_ACTIVE, .object = id));
    assert_true(instar_editor_undo(fixture->editor) && instar_editor_undo(fixture->editor));
    assert_string_equal(fixture->world->log,
                        "Awake\t7\ttrue\nOnEnable\t7\ttrue\nOnDisable\t7\ttrue\n"
                        "OnEnable\t7\ttrue\nOnDisable\t7\ttrue\nOnDestroy\t7\ttrue\n");
    assert_int_equal(editor_component(fixture, id, "Transform").id, 0);
}

static void a_kept_value_outlasts_a_reload_and_the_stop(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_EDIT);
    instar_edit speed = {.object = one, .type = "mover", .field = "speed"};
    assert_refused(fixture->world, instar_editor_keep(fixture->editor, &speed),
                   INSTAR_ERROR_REFUSED, "not playing");
    assert_true(instar_editor_step(fixture->editor, 5));
    set_mover(fixture, "speed", 8);
    assert_done(fixture, instar_editor_keep(fixture->editor, &speed));
    set_mover(fixture, "speed", 9);
    editor_does(fixture, EDIT_OF(ADD, .object = one, .type = "Shape"));
    editor_does(fixture, SET_OF(one, "Shape", "size", instar_value_vec2(3, 4)));
    assert_done(fixture, instar_editor_keep(fixture->editor,
                                            &(instar_edit){.object = one, .type = "Shape"}));
    speed.object = editor_spawns(fixture, "passing", "mover");
    assert_done(fixture, instar_editor_keep(fixture->editor, &speed));
    assert_int_equal(editor_status(fixture).kept_count, 5);
    assert_done(fixture,
                write_script(fixture, "scripts/mover.luau",
                             MOVER("pace = Field.f64(1, { was = 'speed' })", "self.pace")));

    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_is_unplayed(fixture);
    assert_int_equal(read_mover(fixture, "pace"), 8);
    assert_int_equal(editor_reads(fixture, one, "Shape", "size").as.vec2.y, 4);
    assert_contains(fixture->world->log,
                    "\"passing\" mover were not kept: the object existed only");
    assert_true(editor_status(fixture).has_unsaved_edits);
    assert_done(fixture, instar_editor_undo(fixture->editor));
    assert_int_equal(read_mover(fixture, "pace"), 1);
    assert_int_equal(editor_component(fixture, one, "Shape").id, 0);
}

static void a_scene_saved_on_disk_during_play_is_there_after_the_stop(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_EDIT);
    editor_does(fixture, EDIT_OF(RENAME, .object = one, .name = "unsaved"));
    assert_true(instar_editor_step(fixture->editor, 5));
    scratch_write(SCENE_FILE, SCENE("one", "\"speed\": 30"));
    editor_lets_files_settle(fixture);
    assert_int_equal(read_mover(fixture, "speed"), 30);
    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_is_unplayed(fixture);
    assert_int_equal(read_mover(fixture, "speed"), 30);
    assert_true(instar_object_find(fixture->engine, "unsaved").id);
    assert_done(fixture, instar_editor_save_scene(fixture->editor, NULL, 0));
}

static void a_scene_mended_during_play_is_there_after_the_stop(void **state) {
    editor_fixture *fixture = *state;
    open_game_with(fixture, INSTAR_MODE_PLAY, "{ oops");
    scratch_write(SCENE_FILE, SCENE("one", ""));
    editor_lets_files_settle(fixture);
    assert_true(instar_editor_step(fixture->editor, 5));
    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_is_unplayed(fixture);
}

static void count_visit(instar_engine *engine, void *user) {
    assert_int_equal(instar_engine_time(engine).tick, ++*(uint64_t *)user);
}

static void a_replay_runs_the_same_input_under_new_code(void **state) {
    editor_fixture *fixture = *state;
    assert_true(instar_input_register_axis(fixture->engine, &(instar_axis_desc){.name = "push"}));
    open_game(fixture, INSTAR_MODE_EDIT);
    assert_done(fixture, write_script(fixture, "scripts/mover.luau",
                                      MOVER("speed = 1", "Input.axis('push')")));
    assert_refused(fixture->world, instar_editor_seek(fixture->editor, 0), INSTAR_ERROR_REFUSED,
                   "only during play");
    assert_true(instar_editor_step(fixture->editor, 4));
    assert_true(instar_input_set_axis(fixture->engine, 1, "push", 1));
    assert_true(instar_editor_step(fixture->editor, 6));
    assert_true(instar_input_set_axis(fixture->engine, 1, "push", 0));
    assert_true(instar_editor_play(fixture->editor));

    assert_done(fixture, instar_editor_seek(fixture->editor, 6));
    assert_int_equal(editor_status(fixture).state, INSTAR_EDITOR_PAUSED);
    assert_int_equal(editor_status(fixture).last_tick, 10);
    assert_int_equal(read_mover(fixture, "x"), 2);
    assert_done(fixture, write_script(fixture, "scripts/mover.luau",
                                      MOVER("speed = 1", "Input.axis('push') * 10")));
    uint64_t tick = 6;
    assert_refused(fixture->world, instar_editor_replay(fixture->editor, 11, NULL, NULL),
                   INSTAR_ERROR_ARGUMENT, "from tick 6 to 10");
    assert_done(fixture, instar_editor_replay(fixture->editor, 10, count_visit, &tick));
    assert_int_equal(tick, 10);
    assert_int_equal(read_mover(fixture, "x"), 42);
    assert_done(fixture, instar_editor_stop(fixture->editor));
    assert_false(editor_status(fixture).has_history);
}

static void a_save_never_overwrites_a_newer_file_unasked(void **state) {
    editor_fixture *fixture = *state;
    instar_editor *editor = fixture->editor;
    open_game(fixture, INSTAR_MODE_PLAY);
    assert_string_equal(editor_status(fixture).scene_path, "scenes/main.scene.json");
    assert_refused(fixture->world, instar_editor_save_scene(editor, NULL, 0), INSTAR_ERROR_BUSY,
                   "stop it first");
    assert_true(instar_editor_stop(editor));
    set_mover(fixture, "speed", 3);
    static const char *const theirs[] = {SCENE("two", ""), "<<<<<<< HEAD\n"};
    for (size_t i = 0; i < COUNT_OF(theirs); i++) {
        scratch_write(SCENE_FILE, theirs[i]);
        if (i > 0) {
            editor_lets_files_settle(fixture);
        }
        assert_refused(fixture->world, instar_editor_save_scene(editor, NULL, 0),
                       INSTAR_ERROR_REFUSED, "changed on disk");
        assert_file_holds(SCENE_FILE, theirs[i]);
    }
    assert_done(fixture, instar_editor_save_scene(editor, NULL, INSTAR_FILE_OVERWRITE));
    assert_false(editor_status(fixture).has_unsaved_edits);
    char *saved = editor_scene_text(fixture);
    assert_file_holds(SCENE_FILE, saved);
    free(saved);

    set_mover(fixture, "speed", 4);
    editor_lets_files_settle(fixture);
    assert_int_equal(read_mover(fixture, "speed"), 4); /* its own save is no change on disk */
    assert_done(fixture, instar_editor_save_scene(editor, "scenes/old/copy.scene.json", 0));
    assert_string_equal(editor_status(fixture).scene_path, "scenes/old/copy.scene.json");
    assert_refused(fixture->world, instar_editor_save_scene(editor, "scenes/main.scene.json", 0),
                   INSTAR_ERROR_REFUSED, "such a file already");
    assert_refused(fixture->world,
                   instar_editor_save_scene(editor, "instar.json", INSTAR_FILE_OVERWRITE),
                   INSTAR_ERROR_FILE, "has to end in .scene.json");
}

static void opening_a_scene_loses_no_edit_unasked(void **state) {
    editor_fixture *fixture = *state;
    instar_editor *editor = fixture->editor;
    open_game(fixture, INSTAR_MODE_EDIT);
    scratch_write("game/scenes/cave.scene.json", SCENE("bat", "\"speed\": 7"));
    scratch_write("game/scenes/broken.scene.json", SCENE("bat", "\"speed\": true"));
    set_mover(fixture, "speed", 3);
    assert_refused(fixture->world, instar_editor_open_scene(editor, "scenes/cave.scene.json", 0),
                   INSTAR_ERROR_REFUSED, "unsaved edits");
    assert_false(
        instar_editor_open_scene(editor, "scenes/broken.scene.json", INSTAR_FILE_DISCARD_EDITS));
    assert_false(
        instar_editor_open_scene(editor, "scenes/none.scene.json", INSTAR_FILE_DISCARD_EDITS));
    assert_int_equal(editor_status(fixture).undo_count, 1);
    assert_string_equal(editor_status(fixture).scene_path, "scenes/main.scene.json");

    assert_done(fixture, instar_editor_open_scene(editor, "./scenes//cave.scene.json",
                                                  INSTAR_FILE_DISCARD_EDITS));
    assert_int_equal(read_mover(fixture, "speed"), 7);
    assert_int_equal(editor_status(fixture).undo_count, 0);
    assert_string_equal(editor_status(fixture).scene_path, "scenes/cave.scene.json");
    assert_done(fixture,
                instar_editor_open_scene(editor, "scenes/none.scene.json", INSTAR_FILE_CREATE));
    assert_int_equal(instar_object_count(fixture->engine), 0);
    assert_done(fixture, instar_editor_save_scene(editor, NULL, 0));
}

static bool exists(const char *path) {
    return platform_file_status(path, &(file_status){0}, NULL);
}

static void a_script_is_written_only_if_it_loads(void **state) {
    editor_fixture *fixture = *state;
    instar_editor *editor = fixture->editor;
    open_game(fixture, INSTAR_MODE_EDIT);
    assert_refused(fixture->world, write_script(fixture, "scripts/mover.luau", "\nlocal = 1"),
                   INSTAR_ERROR_SCRIPT, "scripts/mover.luau:2");
    assert_false(write_script(fixture, "scripts/ai/new.luau", "error('no')"));
    assert_false(write_script(fixture, "scripts/new.luau", "error('no')"));
    assert_file_holds(SCRIPT_FILE, FIRST_MOVER);
    assert_false(exists("game/scripts/ai") || exists("game/scripts/new.luau"));

    static const char source[] = MOVER("jump = 2", "1");
    instar_script_outcome outcome;
    assert_done(fixture, instar_editor_write_script(editor, "scripts/mover.luau", source,
                                                    strlen(source), &outcome));
    assert_file_holds(SCRIPT_FILE, source);
    assert_int_equal(outcome.migrated_count, 1);
    assert_int_equal(
        instar_schema_last_migration(fixture->engine, outcome.migrated[0])->fields_dropped, 1);
    instar_log_entry entry;
    assert_true(instar_editor_next_log(editor, outcome.first_log_number - 1, &entry));
    assert_int_equal(entry.topic, INSTAR_TOPIC_MIGRATION);

    assert_done(fixture, write_script(fixture, "scripts/ai/new.luau", ""));
    assert_string_equal(instar_editor_script_at(editor, 0), "scripts/ai/new.luau");
    assert_string_equal(instar_editor_script_at(editor, 1), "scripts/mover.luau");
    assert_null(instar_editor_script_at(editor, 2));
    char *text = instar_editor_read_script(editor, "scripts/ai/new.luau", NULL);
    assert_string_equal(text, "");
    instar_free(fixture->engine, text);

    fixture_clear_log(fixture->world);
    editor_lets_files_settle(fixture);
    assert_string_equal(fixture->world->log, ""); /* nothing is loaded a second time */
}

static void file_calls_stay_inside_the_project(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_EDIT);
    scratch_write("outside/secret.luau", "-- secret");
    scratch_write("outside/secret.scene.json", SCENE("secret", ""));
    scratch_write("game/.git/hook.lua", "-- hidden");
    scratch_write("game/notes.txt", "notes");
    assert_int_equal(symlink("../../outside/secret.luau", "game/scripts/link.luau"), 0);
    assert_int_equal(symlink("../../outside/made.luau", "game/scripts/dangling.luau"), 0);
    assert_int_equal(symlink("../../outside", "game/scripts/door"), 0);
    assert_int_equal(symlink("../.git", "game/scripts/git"), 0);
    assert_int_equal(symlink("../notes.txt", "game/scripts/notes.luau"), 0);
    assert_int_equal(mkfifo("game/scripts/pipe.luau", S_IRWXU), 0);
    static const char *const cases[][2] = {
        {"../outside/secret.luau", "must stay inside"},
        {"/scripts/mover.luau", "relative to the project"},
        {"scripts\\mover.luau", "forward slashes"},
        {"scripts/link.luau", "leads out of the project"},
        {"scripts/dangling.luau", "leads nowhere"},
        {"scripts/door/secret.luau", "leads out of the project"},
        {"scripts/door/new/made.luau", "leads out of the project"},
        {".git/hook.lua", "hidden"},
        {"scripts/git/hook.lua", "hidden"},
        {"scripts/notes.luau", "what it links to has to end in"},
        {"notes.txt", "its name has to end in"},
        {"scripts/pipe.luau", "not a file"},
        {"", "names no file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture->world,
                       instar_editor_read_script(fixture->editor, cases[i][0], NULL),
                       INSTAR_ERROR_FILE, cases[i][1]);
        assert_refused(fixture->world, write_script(fixture, cases[i][0], "-- mine"),
                       INSTAR_ERROR_FILE, cases[i][1]);
    }
    assert_refused(fixture->world, write_script(fixture, "loose.luau", ""), INSTAR_ERROR_ARGUMENT,
                   "scripts folder");
    assert_false(instar_editor_open_scene(fixture->editor, "scripts/door/secret.scene.json", 0));
    assert_false(instar_editor_save_scene(fixture->editor, "scripts/door/made.scene.json",
                                          INSTAR_FILE_OVERWRITE));
    assert_file_holds("outside/secret.luau", "-- secret");
    assert_false(exists("outside/made.luau") || exists("outside/new") ||
                 exists("outside/made.scene.json"));
}

static void the_log_keeps_the_latest_entries_whole(void **state) {
    editor_fixture *fixture = *state;
    editor_restart(fixture, (instar_editor_desc){.log_bytes = 20000});
    editor_loads(fixture,
                 "for i = 1, 3000 do print(string.rep('x', i % 300) .. i) end\n"
                 "local Bad = Component.define('bad', {})\n"
                 "function Bad:FixedUpdate() print(string.rep('é', 9000)); error('oh') end");
    instar_log_entry entry = {0};
    size_t held = 0;
    for (; instar_editor_next_log(fixture->editor, entry.number, &entry) && entry.number <= 3000;
         held++) {
        assert_int_equal(strspn(entry.text, "x"), entry.number % 300);
        assert_int_equal(strtoul(entry.text + entry.number % 300, NULL, 10), entry.number);
    }
    assert_in_range(held, 60, 300);
    editor_spawns(fixture, "one", "bad");
    assert_true(instar_editor_step(fixture->editor, 2));
    uint64_t count = instar_editor_log_count(fixture->editor);
    assert_true(instar_editor_next_log(fixture->editor, count - 1, &entry));
    assert_int_equal(entry.topic, INSTAR_TOPIC_SCRIPT_ERROR);
    assert_int_equal(entry.tick, 1);
    assert_contains(entry.text, "game.luau:3");
    assert_contains(fixture->world->log, entry.text);
    assert_false(instar_editor_next_log(fixture->editor, count, &entry));
}

static void nap_at_tick_299(instar_engine *engine, double seconds, void *user) {
    (void)seconds, (void)user;
    if (instar_engine_time(engine).tick == 299) {
        platform_sleep(0.01);
    }
}

static instar_timing find_timing(const editor_fixture *fixture, const char *name) {
    instar_timing timing;
    for (size_t i = 0; instar_editor_timing_at(fixture->editor, i, &timing); i++) {
        if (strcmp(timing.name, name) == 0) {
            return timing;
        }
    }
    return (instar_timing){0};
}

static void timings_name_each_class_and_system(void **state) {
    editor_fixture *fixture = *state;
    open_game(fixture, INSTAR_MODE_EDIT);
    instar_system napper = instar_system_add(
        fixture->engine, &(instar_system_desc){.name = "nap", .run = nap_at_tick_299});
    assert_true(instar_editor_step(fixture->editor, 10));
    assert_null(find_timing(fixture, "nap").name);
    assert_true(instar_editor_set_timing(fixture->editor, true));
    assert_true(instar_editor_step(fixture->editor, 290));
    instar_timing nap = find_timing(fixture, "nap");
    assert_int_equal(nap.frame_count, INSTAR_TIMING_FRAMES);
    assert_true(!nap.is_class && nap.seconds && nap.seconds[INSTAR_TIMING_FRAMES - 2] >= 0.009F);
    assert_true(find_timing(fixture, "mover").is_class);
    assert_true(instar_system_remove(fixture->engine, napper));
    assert_true(instar_editor_step(fixture->editor, INSTAR_TIMING_FRAMES));
    assert_null(find_timing(fixture, "nap").name);
}

int main(void) {
    instar_uuid_parse(ONE_ID, strlen(ONE_ID), &one);
    const struct CMUnitTest tests[] = {
        EDITOR_TEST(stop_returns_to_before_awake_when_the_game_began_in_play),
        EDITOR_TEST(an_editor_that_came_late_stops_at_the_scenes_file),
        EDITOR_TEST(edits_during_play_have_their_own_steps_and_go_at_the_stop),
        EDITOR_TEST(callbacks_run_once_the_batch_is_whole),
        EDITOR_TEST(a_kept_value_outlasts_a_reload_and_the_stop),
        EDITOR_TEST(a_scene_saved_on_disk_during_play_is_there_after_the_stop),
        EDITOR_TEST(a_scene_mended_during_play_is_there_after_the_stop),
        EDITOR_TEST(a_replay_runs_the_same_input_under_new_code),
        EDITOR_TEST(a_save_never_overwrites_a_newer_file_unasked),
        EDITOR_TEST(opening_a_scene_loses_no_edit_unasked),
        EDITOR_TEST(a_script_is_written_only_if_it_loads),
        EDITOR_TEST(file_calls_stay_inside_the_project),
        EDITOR_TEST(the_log_keeps_the_latest_entries_whole),
        EDITOR_TEST(timings_name_each_class_and_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
