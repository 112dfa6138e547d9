/* `instar run --profile`. */
#include "cli/tool_process.h"

static void profile_names_classes_systems_and_only_the_line_that_is_not_compiled(void **state) {
    scratch_write("game/scripts/swarm.luau",
                  "local Calm = Component.define('calm', { x = 0 })\n"
                  "function Calm:FixedUpdate(dt) self.x += math.sin(dt) end\n"
                  "local Busy = Component.define('busy', { x = 0 })\n"
                  "function Busy:FixedUpdate(dt)\n"
                  "    local function step() return dt end\n"
                  "    self.x += step()\n"
                  "end\n"
                  "System.define({ name = 'spawner', run = function()\n"
                  "    for _ = 1, 10 do GameObject.spawn('bee', Calm, Busy) end\n"
                  "end })\n");
    assert_tool_exits(*state, 0, "run", "game", "--ticks", "100", "--profile");
    const char *output = tool_output(*state);
    assert_contains(output, " ms  class  calm\n");
    assert_contains(output, " ms  class  busy\n");
    assert_contains(output, " ms  system spawner\n");
    assert_contains(output, "these lines:\n  scripts/swarm.luau:5: it makes a closure");
    assert_null(strstr(output, "swarm.luau:2:"));

    assert_tool_exits(*state, 0, "run", "game", "--ticks", "3", "--profile", "--no-jit");
    assert_contains(tool_output(*state), "The JIT was off.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(profile_names_classes_systems_and_only_the_line_that_is_not_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
