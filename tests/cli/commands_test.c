/* Usage, `instar new` and `instar exec`. */
#include "base/platform.h"
#include "cli/tool_process.h"

#include <instar/engine.h>

static void help_and_version_go_to_standard_output(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "--version");
    assert_string_equal(tool_output(tool), "instar " INSTAR_VERSION "\n");
    assert_tool_exits(tool, 0, "--help");
    assert_contains(tool_output(tool), "exec FILE");
    assert_tool_exits(tool, 0, "run", "--help");
    assert_contains(tool_output(tool), "usage: instar run DIR [--scene FILE] [--ticks N]");
    assert_tool_exits(tool, 0, "help", "new");
    assert_contains(tool_output(tool), "usage: instar new DIR\n");
    assert_string_equal(tool_log(tool), "");
}

static void wrong_usage_exits_with_two_and_says_why(void **state) {
    static const struct {
        const char *words[6];
        const char *message;
    } cases[] = {
        {{"instar"}, "usage: instar COMMAND"},
        {{"instar", "rnu"}, "did you mean \"run\"?"},
        {{"instar", "run"}, "needs DIR"},
        {{"instar", "run", "a", "b"}, "takes one DIR"},
        {{"instar", "run", "a", "--tick", "1"}, "did you mean --ticks?"},
        {{"instar", "run", "a", "--ticks"}, "--ticks needs a value"},
        {{"instar", "run", "a", "--save", "--no-jit"}, "--save needs a value"},
        {{"instar", "run", "a", "--ticks", "-1"}, "needs a whole number"},
        {{"instar", "run", "a", "--seed=1x"}, "needs a whole number"},
        {{"instar", "run", "a", "--no-jit=1"}, "takes no value"},
        {{"instar", "run", "a", "--save=b", "--record=b"}, "would replace the recording"},
        {{"instar", "exec", "a", "--ticks", "1"}, "has no flag --ticks"},
    };
    tool_process *tool = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tool_start(tool, cases[i].words);
        tool_check_exit(tool, tool_finish(tool), 2);
        assert_contains(tool_log(tool), cases[i].message);
        assert_string_equal(tool_output(tool), "");
    }
}

static void new_project_runs_and_passes_its_test(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "my games/first");
    assert_tool_exits(tool, 0, "run", "my games/first", "--ticks=130");
    assert_contains(tool_output(tool), "player is at x = 3\n");
    assert_tool_exits(tool, 0, "exec", "my games/first/tests/mover_test.luau", "--project",
                      "my games/first");
    assert_string_equal(tool_output(tool), "a mover covers its speed each second\n");
}

static void new_projects_share_no_id(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "a");
    assert_tool_exits(tool, 0, "new", "b");
    text_buffer first = {.allocator = &(instar_allocator){0}};
    text_buffer second = first;
    assert_true(platform_read_file("a/scenes/main.scene.json", SIZE_MAX, &first, NULL));
    assert_true(platform_read_file("b/scenes/main.scene.json", SIZE_MAX, &second, NULL));
    assert_string_not_equal(first.data, second.data);
    text_buffer_free(&first);
    text_buffer_free(&second);
}

static void new_overwrites_nothing(void **state) {
    tool_process *tool = *state;
    scratch_write("game/instar.json", "mine");
    assert_tool_exits(tool, 1, "new", "game");
    assert_contains(tool_log(tool), "already exists");
    assert_tool_exits(tool, 1, "new", "game/instar.json");
    assert_file_holds("game/instar.json", "mine");
    scratch_write("repository/.git/HEAD", "");
    assert_tool_exits(tool, 0, "new", "repository");
}

static void exec_exits_with_one_on_an_uncaught_error(void **state) {
    tool_process *tool = *state;
    scratch_write("a.luau", "print('before')\nerror('boom')");
    assert_tool_exits(tool, 1, "exec", "a.luau");
    assert_string_equal(tool_output(tool), "before\n");
    assert_contains(tool_log(tool), "a.luau:2: boom");
    assert_tool_exits(tool, 1, "exec", "missing.luau");
    assert_contains(tool_log(tool), "cannot read missing.luau");
}

static void exec_requires_files_beside_the_script(void **state) {
    tool_process *tool = *state;
    scratch_write("checks/helper.luau", "return 42");
    scratch_write("checks/a.luau", "print(require('./helper'))");
    assert_tool_exits(tool, 0, "exec", "checks/a.luau");
    assert_string_equal(tool_output(tool), "42\n");
}

static void exec_refuses_a_project_with_a_broken_script(void **state) {
    tool_process *tool = *state;
    scratch_write("game/scripts/broken.luau", "local = 1");
    scratch_write("a.luau", "print('ran')");
    assert_tool_exits(tool, 1, "exec", "a.luau", "--project", "game");
    assert_string_equal(tool_output(tool), "");
}

static void seed_flag_outranks_the_settings(void **state) {
    tool_process *tool = *state;
    scratch_write("game/instar.json", "{\"seed\": 7}");
    scratch_write("a.luau", "print(math.random())");
    assert_tool_exits(tool, 0, "exec", "a.luau", "--seed", "7");
    char seventh[BUFSIZ];
    (void)snprintf(seventh, sizeof seventh, "%s", tool_output(tool));
    assert_tool_exits(tool, 0, "exec", "a.luau", "--project", "game");
    assert_string_equal(tool_output(tool), seventh);
    assert_tool_exits(tool, 0, "exec", "a.luau", "--project", "game", "--seed", "0");
    assert_string_not_equal(tool_output(tool), seventh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(help_and_version_go_to_standard_output),
        TOOL_TEST(wrong_usage_exits_with_two_and_says_why),
        TOOL_TEST(new_project_runs_and_passes_its_test),
        TOOL_TEST(new_projects_share_no_id),
        TOOL_TEST(new_overwrites_nothing),
        TOOL_TEST(exec_exits_with_one_on_an_uncaught_error),
        TOOL_TEST(exec_requires_files_beside_the_script),
        TOOL_TEST(exec_refuses_a_project_with_a_broken_script),
        TOOL_TEST(seed_flag_outranks_the_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
