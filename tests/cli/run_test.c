/* `instar run`, with scripts edited under it. */
#include "base/platform.h"
#include "cli/tool_process.h"
#include "edit/project_fixture.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Its total stays 1000 ahead of the tick for as long as no value and no tick is lost. */
#define REPORTER(fields, report)                                                                   \
    "local Counter = Component.define('counter', { " fields " })\n"                                \
    "function Counter:FixedUpdate()\n"                                                             \
    "    self.total += 1\n"                                                                        \
    "    print(`" report " ahead by {self.total - Time.tick}.`)\n"                                 \
    "end\n"

static void write_game(const char *script) {
    scratch_write(COUNTER_PATH, script);
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE);
}

static void start_game(tool_process *tool) {
    write_game(REPORTER("total = 0", "first"));
    TOOL_START(tool, "run", "game", "--save", "saved.json");
    tool_await(tool, &tool->output, "first ahead by 1000.");
}

static void stop_without_errors(tool_process *tool) {
    tool_check_exit(tool, tool_interrupt(tool), 0);
    assert_null(strstr(tool_log(tool), "error"));
}

static void values_survive_an_edit_of_fields_and_code(void **state) {
    tool_process *tool = *state;
    start_game(tool);
    scratch_write(COUNTER_PATH, REPORTER("added = 4.5, total = 0", "added is {self.added},"));
    tool_await(tool, &tool->output, "added is 4.5, ahead by 1000.");
    stop_without_errors(tool);
    assert_contains(tool_output(tool), " ticks: 1 object, 1 at the peak");

    assert_tool_exits(tool, 0, "run", "game", "--scene", "saved.json", "--ticks", "1");
    assert_true(strtol(tool_await(tool, &tool->output, "ahead by "), NULL, 10) > 1001);
}

static void sounds_are_counted(void **state) {
    tool_process *tool = *state;
    write_game("local Counter = Component.define('counter', { total = 0 })\n"
               "function Counter:FixedUpdate() playSound('tick') playSound('tock', 0.5) end");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "3");
    assert_contains(tool_output(tool), "played 6 sounds\nran 3 ticks");
    scratch_write("loud.luau", "playSound('bang', 2)");
    assert_tool_exits(tool, 1, "exec", "loud.luau");
    assert_contains(tool_log(tool), "loud.luau:1: playSound: argument 2 (volume)");
}

#define SWITCHER(name)                                                                             \
    "local Counter = Component.define('counter', { total = 0 })\n"                                 \
    "function Counter:Start() print(`in {Scene.active()}.`) Scene.switch('" name "') end"

static void scripts_switch_to_the_projects_scenes_only(void **state) {
    tool_process *tool = *state;
    write_game(SWITCHER("levels/cave"));
    scratch_write("game/scenes/levels/cave.scene.json", COUNTER_SCENE);
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "2");
    assert_contains(tool_output(tool), "in main.\nin levels/cave.");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1", "--scene",
                      "scenes/levels/cave.scene.json");
    assert_contains(tool_output(tool), "in levels/cave.");

    scratch_write("outside.scene.json", COUNTER_SCENE);
    write_game(SWITCHER("../../outside"));
    assert_tool_exits(tool, 1, "run", "game", "--ticks", "2");
    assert_contains(tool_log(tool), "it leads out of the project");
    assert_contains(tool_log(tool), "1 change of scene failed");
    assert_contains(tool_output(tool), "ran 2 ticks: 1 object");
}

static void save_by_delete_and_create_reloads(void **state) {
    tool_process *tool = *state;
    start_game(tool);
    assert_int_equal(remove(COUNTER_PATH), 0);
    tool_await(tool, &tool->output, "first ahead");
    scratch_write(COUNTER_PATH, REPORTER("total = 0", "second"));
    tool_await(tool, &tool->output, "second ahead by 1000.");
    stop_without_errors(tool);
}

static void save_in_several_writes_reloads(void **state) {
    static const char text[] = REPORTER("total = 0", "second");
    tool_process *tool = *state;
    start_game(tool);
    FILE *file = fopen(COUNTER_PATH, "w");
    assert_non_null(file);
    size_t cut = (size_t)(strstr(text, "+=") - text);
    assert_true(fwrite(text, 1, cut, file) == cut && fflush(file) == 0);
    for (int ticks = 0; ticks < 10; ticks++) {
        tool_await(tool, &tool->output, "first ahead");
    }
    assert_true(fputs(text + cut, file) >= 0 && fclose(file) == 0);
    tool_await(tool, &tool->output, "second ahead by 1000.");
    stop_without_errors(tool);
}

static void broken_save_is_logged_and_a_new_file_loads(void **state) {
    tool_process *tool = *state;
    start_game(tool);
    scratch_write(COUNTER_PATH, "\nlocal = 1");
    tool_await(tool, &tool->log, "scripts/counter.luau:2:");
    scratch_write("game/scripts/more/extra.lua", "print('extra is here')");
    tool_await(tool, &tool->output, "extra is here");
    tool_await(tool, &tool->output, "first ahead by 1000.");
    tool_check_exit(tool, tool_interrupt(tool), 0);
}

static void game_starts_once_its_script_is_mended(void **state) {
    tool_process *tool = *state;
    write_game("local = 1");
    TOOL_START(tool, "run", "game");
    tool_await(tool, &tool->log, "watching game/scripts");
    scratch_write(COUNTER_PATH, "local Counter = Component.define('counter', { total = 0 })\n"
                                "function Counter:Start() print(`mended with {self.total}.`) end");
    tool_await(tool, &tool->output, "mended with 1000.");
    tool_check_exit(tool, tool_interrupt(tool), 0);
}

static void requests_to_stop_are_harmless_up_to_the_very_end(void **state) {
    tool_process *tool = *state;
    start_game(tool);
    for (siginfo_t ended = {0}; ended.si_pid == 0;) {
        assert_int_equal(kill(tool->id, SIGTERM), 0);
        assert_int_equal(waitid(P_PID, (id_t)tool->id, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
    }
    tool_check_exit(tool, tool_finish(tool), 0);
}

static void failed_load_is_never_saved(void **state) {
    tool_process *tool = *state;
    write_game("Component.define('counter', { total = Field.i32(0, { max = 10 }) })");
    assert_tool_exits(tool, 1, "run", "game", "--ticks", "5", "--save", COUNTER_SCENE_PATH);
    TOOL_START(tool, "run", "game", "--save", COUNTER_SCENE_PATH);
    tool_await(tool, &tool->log, "watching");
    tool_check_exit(tool, tool_interrupt(tool), 1);
    assert_contains(tool_log(tool), "nothing was run or saved");
    assert_file_holds(COUNTER_SCENE_PATH, COUNTER_SCENE);
}

static void ticks_exit_with_one_if_any_script_failed(void **state) {
    static const char *const scripts[] = {
        COUNTER_SCRIPT("nil"),
        COUNTER_SCRIPT("1") "function Counter:OnDestroy() error('late') end",
    };
    tool_process *tool = *state;
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        write_game(scripts[i]);
        assert_tool_exits(tool, 1, "run", "game", "--ticks", "3");
    }
    write_game(COUNTER_SCRIPT("1"));
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "3");
    scratch_write("game/scripts/unused.luau", "local = 1");
    assert_tool_exits(tool, 1, "run", "game", "--ticks", "3");
    assert_contains(tool_output(tool), "ran 3 ticks");
}

static void wrong_path_fails_before_the_game_runs(void **state) {
    tool_process *tool = *state;
    write_game(REPORTER("total = 0", "first"));
    assert_tool_exits(tool, 1, "run", "gmae");
    assert_tool_exits(tool, 1, "run", "game", "--scene", "missing.json");
    assert_tool_exits(tool, 1, "run", "game", "--save", "missing/saved.json");
    assert_string_equal(tool_output(tool), "");
    assert_tool_exits(tool, 0, "run", "game", "--scene", "scenes/main.scene.json", "--ticks", "0");
}

static void status_line_is_erased_before_each_line(void **state) {
    tool_process *tool = *state;
    tool->use_terminal = true;
    start_game(tool);
    tool_await(tool, &tool->output, "| 1 object | ");
    tool_check_exit(tool, tool_interrupt(tool), 0);
    const char *status_end = "ms a tick\033[K";
    for (const char *at = tool_output(tool); (at = strstr(at, status_end)) != NULL;) {
        at += strlen(status_end);
        assert_true(strncmp(at, "\r\033[K", 4) == 0 || strncmp(at, "\rtick", 5) == 0);
    }
    assert_contains(tool_output(tool), status_end);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(values_survive_an_edit_of_fields_and_code),
        TOOL_TEST(sounds_are_counted),
        TOOL_TEST(scripts_switch_to_the_projects_scenes_only),
        TOOL_TEST(save_by_delete_and_create_reloads),
        TOOL_TEST(save_in_several_writes_reloads),
        TOOL_TEST(broken_save_is_logged_and_a_new_file_loads),
        TOOL_TEST(game_starts_once_its_script_is_mended),
        TOOL_TEST(requests_to_stop_are_harmless_up_to_the_very_end),
        TOOL_TEST(failed_load_is_never_saved),
        TOOL_TEST(ticks_exit_with_one_if_any_script_failed),
        TOOL_TEST(wrong_path_fails_before_the_game_runs),
        TOOL_TEST(status_line_is_erased_before_each_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
