/* Input from instar.json to a script. */
#include "base/array.h"
#include "cli/tool_process.h"

static const char arena[] = SOURCE_ROOT "/examples/arena";
static const char piloting_test[] = SOURCE_ROOT "/examples/arena/tests/piloting_test.luau";
static const char script_test[] = SOURCE_ROOT "/tests/cli/input.luau";

static void scripts_read_what_the_settings_name(void **state) {
    scratch_write("game/scripts/empty.luau", "");
    scratch_write("game/instar.json",
                  "{\"input\": {\"buttons\": [\"fire\", \"jump\",],\r\n"
                  "\"axes\": {\"move\": {\"negative\": \"A\"}, \"aim\": {\"range\": 50}}}}");
    assert_tool_exits(*state, 0, "exec", script_test, "--project", "game");
    assert_contains(tool_output(*state), "all read");
}

static void wrong_input_setting_is_refused_with_its_place(void **state) {
    static const char *const cases[][2] = {
        {"{\"input\": 1}", "1:11: expected an object with \"buttons\" and \"axes\""},
        {"{\"input\": {\"axis\": []}}", "1:12: \"axis\" is not a setting; did you mean \"axes\""},
        {"{\"input\": {\"buttons\": [\"a\", \"a\"]}}", "1:29: duplicate"},
        {"{\"input\": {\"buttons\": [\"a\"], \"axes\": [\"a\"]}}", "is a button, not an axis"},
        {"{\"input\": {\"buttons\": {\"a\": [1]}}}", "1:30: expected a key's name"},
        {"{\"input\": {\"buttons\": [\"\"]}}", "1:24: cannot define a button: its name"},
        {"{\"input\": {\"axes\": {\"a\": [\"A\", \"D\"]}}}", "1:26: expected an axis, such as"},
        {"{\"input\": {\"axes\": {\"a\": {\"range\": 0}}}}", "a number above 0"},
    };
    scratch_write("game/scripts/empty.luau", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("game/instar.json", cases[i][0]);
        assert_tool_exits(*state, 1, "run", "game", "--ticks", "1");
        assert_contains(tool_log(*state), cases[i][1]);
    }
}

static void ship_obeys_a_player_and_flies_itself_without_one(void **state) {
    assert_tool_exits(*state, 0, "exec", piloting_test, "--project", arena);
    assert_contains(tool_output(*state), "the ship obeys");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(scripts_read_what_the_settings_name),
        TOOL_TEST(wrong_input_setting_is_refused_with_its_place),
        TOOL_TEST(ship_obeys_a_player_and_flies_itself_without_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
