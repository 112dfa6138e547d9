/* Opening a project, and its settings. */
#include "edit/project_fixture.h"
#include "edit/settings.h"

#include <sys/stat.h>
#include <unistd.h>

static void scripts_load_in_order_of_path_and_then_the_scene(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/scripts/b.lua", "print('b')");
    scratch_write("game/scripts/a/z.luau", "print('a/z')");
    scratch_write("game/scripts/a.luau", "print('a')");
    project_start_counter(fixture);
    assert_contains(fixture->world->log, "a\na/z\nb\n");
    assert_true(instar_script_is_loaded(fixture->world->engine, "scripts/a/z.luau"));
    assert_int_equal(project_status(fixture).loaded_scripts, 4);
    assert_counter_gains(fixture, 1);
}

static void editors_files_are_not_scripts(void **state) {
    static const char *const paths[] = {
        "game/scripts/.#a.luau",   "game/scripts/.a.luau.swp", "game/scripts/a.luau~",
        "game/scripts/#a.luau#",   "game/scripts/a.luau.bak",  "game/scripts/a.bak.luau",
        "game/scripts/._a.luau",   "game/scripts/.git/a.lua",  "game/scripts/a_BACKUP_12.luau",
        "game/scripts/api.d.luau", "game/scripts/notes.txt",
    };
    project_fixture *fixture = *state;
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        scratch_write(paths[i], "this is no script");
    }
    assert_int_equal(mkfifo("game/scripts/pipe.luau", 0600), 0);
    project_start_counter(fixture);
    assert_int_equal(project_status(fixture).loaded_scripts, 1);
}

static void links_neither_loop_nor_load_a_script_twice(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/scripts/real/a.luau", "");
    scratch_write("game/shared/b.luau", "");
    scratch_write("game/tests/c.luau", "error('not a script of the game')");
    assert_int_equal(symlink("real", "game/scripts/alias"), 0);
    assert_int_equal(symlink("..", "game/scripts/real/up"), 0);
    assert_int_equal(symlink("..", "game/scripts/root"), 0);
    assert_int_equal(symlink("self", "game/scripts/self"), 0);
    assert_int_equal(symlink("../shared", "game/scripts/shared"), 0);
    assert_int_equal(symlink(".", "game/shared/again"), 0);
    project_start_counter(fixture);
    assert_int_equal(project_status(fixture).loaded_scripts, 3);
    assert_true(instar_script_is_loaded(fixture->world->engine, "scripts/real/a.luau"));
    assert_true(instar_script_is_loaded(fixture->world->engine, "scripts/shared/b.luau"));
}

static void required_script_runs_once(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/scripts/a.luau", "assert(require('./z') == 7)");
    scratch_write("game/scripts/z.luau", "print('z runs') return 7");
    project_start_counter(fixture);
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 0);
    assert_int_equal(project_times_logged(fixture, "z runs"), 1);
}

static void nothing_outside_the_project_is_loaded(void **state) {
    project_fixture *fixture = *state;
    scratch_write("outside/other.luau", "print('escaped')");
    scratch_write("game/scripts/by_path.luau", "require('../../outside/other')");
    scratch_write("game/scripts/by_link.luau", "require('./folder/other')");
    assert_int_equal(symlink("../../outside", "game/scripts/folder"), 0);
    assert_int_equal(symlink("../../outside/other.luau", "game/scripts/file.luau"), 0);
    project_start(fixture);
    project_wait(fixture, LONG_ENOUGH);
    assert_int_equal(project_times_logged(fixture, "escaped"), 0);
    assert_int_equal(project_status(fixture).failed_scripts, 3);
    assert_int_equal(project_times_logged(fixture, "scripts/folder: it leads out"), 1);
    assert_int_equal(project_times_logged(fixture, "scripts/file.luau: it leads out"), 1);
}

static void what_is_no_project_is_refused(void **state) {
    engine_fixture *world = ((project_fixture *)*state)->world;
    const instar_project_desc desc = {.folder = "game"};
    assert_refused(world, instar_project_open(world->engine, &desc), INSTAR_ERROR_FILE, "No such");
    scratch_write("game/notes.txt", "");
    assert_refused(world, instar_project_open(world->engine, &desc), INSTAR_ERROR_FILE,
                   "no scripts folder");
    scratch_write("game/instar.json", "{\"scene\": \"level.json\"}");
    assert_refused(world, instar_project_open(world->engine, &desc), INSTAR_ERROR_FILE,
                   "game/level.json");
}

static void settings_change_only_what_they_name(void **state) {
    (void)state;
    instar_engine_desc engine = {.seed = 5, .max_ticks_per_frame = 3};
    instar_script_desc script = {.no_jit = true};
    assert_true(instar_project_read_settings("game", &engine, &script));
    assert_int_equal(engine.seed, 5);
    scratch_write("game/instar.json", "\xEF\xBB\xBF{ // by hand\r\n\"seed\": 18446744073709551615,"
                                      "\"ticksPerSecond\": 30, \"stepBudget\": 1e6,"
                                      "\"memoryCap\": 8388608, }");
    assert_true(instar_project_read_settings("game", &engine, &script));
    assert_true(engine.seed == UINT64_MAX && engine.ticks_per_second == 30);
    assert_true(script.step_budget == 1000000 && script.memory_cap == 8388608);
    assert_true(engine.max_ticks_per_frame == 3 && script.no_jit);
}

/* The file stands for those that people have: it is never changed, and must always load. */
static void settings_of_format_1_load(void **state) {
    (void)state;
    text_buffer text = {.allocator = &(instar_allocator){0}};
    text_buffer problems = text;
    project_settings settings = {0};
    assert_true(platform_read_file(SOURCE_ROOT "/tests/files/formats/version_1.instar.json",
                                   MAX_SETTINGS_BYTES, &text, NULL));
    assert_true(settings_read_text(SETTINGS_FILE, &text, &settings, &problems));
    text_buffer_free(&text);
    assert_true(settings.engine.seed == 7 && settings.engine.ticks_per_second == 30);
    assert_string_equal(settings.scene, "scenes/first.scene.json");
    assert_true(settings.script.step_budget == 1000000 && settings.script.memory_cap == 8388608);
    assert_string_equal(settings.input.buttons[0].keys, "Space");
    assert_string_equal(settings.input.axes[0].negative_keys, "A");
    assert_true(settings.input.axes[0].range == 2);
    const instar_server_desc *server = &settings.server;
    assert_true(server->max_clients == 3 && server->ticks_per_update == 2 && server->timeout == 4);
    assert_true(server->bytes_per_second == 65536 && server->events_per_second == 10);
    assert_true(server->position_precision == 0.5 && server->rotation_precision == 0.25);
    assert_true(server->view_distance == 100);
}

static void opening_applies_script_limits_and_warns_of_another_rate(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/instar.json", "{\"ticksPerSecond\": 30, \"stepBudget\": 1000}");
    scratch_write("game/scripts/long.luau", "for _ = 1, 100000 do end");
    instar_engine_desc engine = {0};
    assert_true(instar_project_read_settings("game", &engine, NULL));
    assert_true(engine.ticks_per_second == 30);
    project_start(fixture);
    assert_int_equal(project_status(fixture).failed_scripts, 1);
    assert_contains(fixture->world->log, "\"ticksPerSecond\" is not the engine's rate");
}

static void keep_message(void *user, instar_log_level level, const char *message) {
    (void)level;
    (void)snprintf(user, FIXTURE_LOG_SIZE, "%s", message);
}

static void wrong_setting_is_refused_with_its_place(void **state) {
    static const char *const cases[][2] = {
        {"{\"seed\": 2,\n \"tickPerSecond\": 1}", "game/instar.json:2:2: \"tickPerSecond\" is not "
                                                  "a setting; did you mean \"ticksPerSecond\""},
        {"{\"title\": 1}", "the settings are seed, ticksPerSecond"},
        {"{\"seed\": -1}", "1:10: expected a whole number"},
        {"{\"seed\": 1, \"seed\": 2}", "duplicate key"},
        {"{\"ticksPerSecond\": 0}", "from 1 to 10000"},
        {"{\"memoryCap\": 512}", "a number of bytes"},
        {"{\"scene\": 3}", "a path relative to the project"},
        {"{\"version\": 2}", "newer than this Instar"},
        {"[]", "an object of settings"},
        {"{} {}", "game/instar.json:1:"},
    };
    char *log = ((project_fixture *)*state)->world->log;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        scratch_write("game/instar.json", cases[i][0]);
        instar_engine_desc engine = {.logger = {keep_message, log}};
        assert_false(instar_project_read_settings("game", &engine, &(instar_script_desc){0}));
        assert_contains(log, cases[i][1]);
        assert_int_equal(engine.seed, 0);
    }
}

static void opening_survives_each_failed_allocation(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/instar.json", "{\"seed\": 1}");
    scratch_write("game/scripts/nested/a.luau", "require('./b')");
    scratch_write("game/scripts/nested/b.luau", "return 1");
    assert_true(instar_script_configure(fixture->world->engine, &(instar_script_desc){0}));
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        const instar_project_desc desc = {.folder = "game", .content = INSTAR_PROJECT_SCRIPTS};
        instar_project_close(fixture->project);
        counting_allocator_fail_nth(&fixture->world->memory, nth);
        fixture->project = instar_project_open(fixture->world->engine, &desc);
        has_failed = counting_allocator_recover(&fixture->world->memory);
    }
    assert_int_equal(project_status(fixture).loaded_scripts, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(scripts_load_in_order_of_path_and_then_the_scene),
        PROJECT_TEST(editors_files_are_not_scripts),
        PROJECT_TEST(links_neither_loop_nor_load_a_script_twice),
        PROJECT_TEST(required_script_runs_once),
        PROJECT_TEST(nothing_outside_the_project_is_loaded),
        PROJECT_TEST(what_is_no_project_is_refused),
        PROJECT_TEST(settings_change_only_what_they_name),
        PROJECT_TEST(settings_of_format_1_load),
        PROJECT_TEST(opening_applies_script_limits_and_warns_of_another_rate),
        PROJECT_TEST(wrong_setting_is_refused_with_its_place),
        PROJECT_TEST(opening_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
