/* `instar types`, and what `instar new` does for editors. */
#include "base/platform.h"
#include "cli/tool_process.h"

static bool file_has(const char *path, const char *part) {
    text_buffer content = {.allocator = &(instar_allocator){0}};
    assert_true(platform_read_file(path, 1 << 20, &content, NULL));
    bool has_part = strstr(text_buffer_text(&content), part) != NULL;
    text_buffer_free(&content);
    return has_part;
}

static void new_project_is_set_up_for_editors(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "game");
    assert_true(file_has("game/.vscode/settings.json", "\"types/instar.d.luau\""));
    assert_true(file_has("game/.luaurc", "languageMode"));
    assert_true(file_has("game/.luarc.json", "LuaJIT"));
    assert_true(file_has("game/types/instar.d.luau", "export type GameMover"));
    assert_true(file_has("game/types/instar.docs.json", "GameMover.speed"));
    assert_true(file_has("game/types/instar.lua", "---@class GameMover"));
}

static void types_follows_the_scripts_and_keeps_the_users_settings(void **state) {
    tool_process *tool = *state;
    scratch_write("game/.luaurc", "mine");
    scratch_write("game/scripts/a.luau", "Component.define('first', {})");
    assert_tool_exits(tool, 0, "types", "game");
    assert_contains(tool_output(tool), ".luarc.json");
    assert_file_holds("game/.luaurc", "mine");
    scratch_write("game/scripts/a.luau", "Component.define('second', {})");
    assert_tool_exits(tool, 0, "types", "game");
    assert_true(file_has("game/types/instar.lua", "@class Second"));
    assert_false(file_has("game/types/instar.lua", "@class First"));
}

static void types_runs_no_callback(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "game");
    scratch_write("game/scripts/mover.luau",
                  "local Mover = Component.define('game.mover', { speed = 1, sinceReport = 0 })\n"
                  "function Mover:Awake() print('awoke') end");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1");
    assert_contains(tool_output(tool), "awoke");
    assert_tool_exits(tool, 0, "types", "game");
    assert_null(strstr(tool_output(tool), "awoke"));
}

static void broken_script_is_named_and_the_old_definitions_stay(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "game");
    scratch_write("game/scripts/mover.luau", "\nlocal = 1");
    assert_tool_exits(tool, 1, "types", "game");
    assert_contains(tool_log(tool), "scripts/mover.luau:2:7");
    assert_contains(tool_log(tool), "no definitions were written");
    assert_true(file_has("game/types/instar.lua", "@class GameMover"));
}

static void missing_project_and_blocked_folder_are_refused(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 1, "types", "absent");
    assert_contains(tool_log(tool), "absent");
    scratch_write("game/scripts/a.luau", "");
    scratch_write("game/types", "a file");
    assert_tool_exits(tool, 1, "types", "game");
    assert_contains(tool_log(tool), "cannot write types/instar.d.luau in game");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(new_project_is_set_up_for_editors),
        TOOL_TEST(types_follows_the_scripts_and_keeps_the_users_settings),
        TOOL_TEST(types_runs_no_callback),
        TOOL_TEST(broken_script_is_named_and_the_old_definitions_stay),
        TOOL_TEST(missing_project_and_blocked_folder_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
