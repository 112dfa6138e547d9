/* The desync finder. */
#include "cli/tool_process.h"

static const char arena[] = SOURCE_ROOT "/examples/arena";

static void write_game(const char *script) {
    scratch_write("game/instar.json", "{\"input\": {\"buttons\": [\"fire\"]}}");
    scratch_write("game/scripts/clock.luau", script);
    scratch_write("game/scenes/main.scene.json",
                  "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": "
                  "\"tower\", \"id\": \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", "
                  "\"components\": {\"clock\": {}}}]}");
}

#define CLOCK "local Clock = Component.define('clock', { hour = 0 })\n"

static void counter_in_an_upvalue_is_caught_and_named(void **state) {
    write_game(CLOCK "local count = 0\n"
                     "function Clock:FixedUpdate() count += 1 self.hour = count end\n");
    assert_tool_exits(*state, 1, "synctest", "game");
    const char *output = tool_output(*state);
    assert_contains(output, "desync at tick 1,");
    assert_contains(output, "\"tower\" (5b1f0c1e) clock.hour: 1, against 2");
    assert_contains(output, "likely cause");
    assert_contains(output,
                    "reach:\n  scripts/clock.luau: the upvalue count went from 0 to 2\nKeep");
}

static void counter_that_matters_only_modulo_something_is_caught(void **state) {
    write_game(CLOCK "local memo = { turns = 0 }\n"
                     "local function turn() memo.turns += 1 return memo.turns % 8 end\n"
                     "function Clock:Update() if Time.tick > 50 then self.hour = turn() end end\n");
    assert_tool_exits(*state, 1, "synctest", "game");
    assert_contains(tool_output(*state), "the upvalue memo.turns went from 0");
}

static void global_that_only_input_changes_is_caught(void **state) {
    write_game(CLOCK "function Clock:FixedUpdate()\n"
                     "    if Input.pressed('fire') then shots = (shots or 0) + 1 end\n"
                     "    self.hour = shots or 0\n"
                     "end\nshots = 0\n");
    assert_tool_exits(*state, 1, "synctest", "game");
    assert_contains(tool_output(*state), "the global shots went from 0 to 2");
}

static void system_that_fails_in_only_one_run_is_caught(void **state) {
    write_game(CLOCK "local runs = 0\n"
                     "System.define({ name = 'wind', run = function()\n"
                     "    runs += 1 assert(runs ~= 2)\n"
                     "end })\n");
    assert_tool_exits(*state, 1, "synctest", "game");
    assert_contains(tool_output(*state), "system \"wind\": running, against stopped by an error");
}

static void sound_game_passes_and_prints_each_line_once(void **state) {
    write_game(CLOCK "local again = 0\n"
                     "function Clock:FixedUpdate()\n"
                     "    self.hour += math.random()\n"
                     "    again += if Time.isResimulating then 1 else 0\n"
                     "    if Time.tick == 37 then print(`struck after {again}`) end\n"
                     "end\n");
    assert_tool_exits(*state, 0, "synctest", "game", "--ticks", "50");
    assert_string_equal(tool_output(*state),
                        "struck after 36\nin sync for 50 ticks, each simulated twice\n");
}

static void broken_script_fails_the_test(void **state) {
    write_game(CLOCK "function Clock:FixedUpdate() assert(Time.tick < 5) end\n");
    assert_tool_exits(*state, 1, "synctest", "game", "--ticks", "10");
    assert_contains(tool_log(*state), "raised an error");
}

static void arena_stays_in_sync(void **state) {
#ifdef __SANITIZE_ADDRESS__
    assert_tool_exits(*state, 0, "synctest", arena, "--ticks", "600");
#else
    assert_tool_exits(*state, 0, "synctest", arena, "--ticks", "10000");
#endif
    assert_contains(tool_output(*state), "in sync for ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(counter_in_an_upvalue_is_caught_and_named),
        TOOL_TEST(counter_that_matters_only_modulo_something_is_caught),
        TOOL_TEST(global_that_only_input_changes_is_caught),
        TOOL_TEST(system_that_fails_in_only_one_run_is_caught),
        TOOL_TEST(sound_game_passes_and_prints_each_line_once),
        TOOL_TEST(broken_script_fails_the_test),
        TOOL_TEST(arena_stays_in_sync),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
