/* `instar check` and `instar migrate`. */
#include "base/platform.h"
#include "cli/tool_process.h"

#define SCRIPT_PATH "game/scripts/unit.luau"
#define SCENE_PATH "game/scenes/main.scene.json"
#define CAVE_PATH "game/scenes/levels/caf\xC3\xA9.scene.json"

#define SCENE(records, components)                                                                 \
    "{\"format\": \"instar-scene\", \"version\": 1, \"schemas\": {" records "},\n"                 \
    "\"objects\": [{\"name\": \"one\", \"components\": {" components "}}]}\n"
#define OLD_RECORD                                                                                 \
    "\"unit\": {\"version\": 0, \"fields\": {\"hp\": {\"kind\": \"f64\"}, \"tint\": {\"kind\": "   \
    "\"color\"}}}"
#define OLD_SCENE                                                                                  \
    SCENE(OLD_RECORD, "\"unit\": {\"hp\": 7}, \"from.c\": {\"big\": 18446744073709551615}")

#define UNIT_SCRIPT                                                                                \
    "local Unit = Component.define('unit', {\n"                                                    \
    "    health = Field.f64(1, { was = 'hp', description = 'Hits to take.' }) },\n"                \
    "    { version = 1, migrate = function(new) new.health *= 10 end })\n"                         \
    "function Unit:Awake() error('a behaviour ran') end\n"                                         \
    "function Unit:OnDestroy() error('a behaviour ran') end\n"

static void assert_file_has(const char *path, const char *part) {
    text_buffer text = {.allocator = &(instar_allocator){0}};
    assert_true(platform_read_file(path, SIZE_MAX / 2, &text, NULL));
    assert_contains(text_buffer_text(&text), part);
    text_buffer_free(&text);
}

static void check_lists_the_problems_of_every_file(void **state) {
    tool_process *tool = *state;
    scratch_write("game/instar.json", "{\"sead\": 1, \"scene\": \"gone.json\", \"stepBudget\": 0}");
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write("game/scripts/broken.luau", "local = 1");
    scratch_write(SCENE_PATH, SCENE("", "\"unit\": {\"helth\": 1, \"health\": true}"));
    scratch_write(CAVE_PATH, "{\n<<<<<<< HEAD\n");
    assert_tool_exits(tool, 1, "check", "game");
    assert_contains(tool_log(tool), "instar.json:1:2: \"sead\" is not a setting");
    assert_contains(tool_log(tool), "instar.json:1:49: expected a whole number above 0");
    assert_contains(tool_log(tool), "scripts/broken.luau:1:7: ");
    assert_contains(tool_log(tool), "scenes/main.scene.json:2:53: \"one\": unit has no field");
    assert_contains(tool_log(tool), "scenes/main.scene.json:2:75: \"one\" unit.health: expected");
    assert_contains(tool_log(tool), "caf\xC3\xA9.scene.json:2:1: this is a merge-conflict marker");
    assert_contains(tool_log(tool), "cannot load gone.json");
    assert_contains(tool_output(tool), "2 scripts, 3 scenes and 0 prefabs: 7 errors, 0 warnings");
}

static void an_unknown_component_fails_only_a_strict_check(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(SCENE_PATH, SCENE("", "\"unit\": {}"));
    assert_tool_exits(tool, 0, "check", "game", "--strict");
    assert_contains(tool_output(tool), "no problems");
    scratch_write(SCENE_PATH, SCENE("", "\"unti\": {}"));
    assert_tool_exits(tool, 0, "check", "game");
    assert_contains(tool_log(tool), "kept dormant; did you mean \"unit\"?");
    assert_tool_exits(tool, 1, "check", "game", "--strict");
    assert_tool_exits(tool, 1, "check", "nowhere");
}

static void a_field_without_a_description_fails_only_a_strict_check(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, "Component.define('unit', { hp = 1 })");
    assert_tool_exits(tool, 0, "check", "game");
    assert_contains(tool_log(tool), "warning: unit: a field has no description: hp");
    assert_contains(tool_output(tool), "0 errors, 1 warning");
    assert_tool_exits(tool, 1, "check", "game", "--strict");
    assert_contains(tool_output(tool), "1 error, 0 warnings");
}

static void a_default_outside_its_limits_fails_the_check(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, "Component.define('unit', { hp = Field.i32(0, { min = 1 }) })");
    assert_tool_exits(tool, 1, "check", "game");
    assert_contains(tool_log(tool), "its default: 0 is below the minimum, 1");
}

static void a_new_project_and_the_examples_pass_a_strict_check(void **state) {
    tool_process *tool = *state;
    assert_tool_exits(tool, 0, "new", "game");
    const char *const folders[] = {"game", SOURCE_ROOT "/examples/arena",
                                   SOURCE_ROOT "/examples/health"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        assert_tool_exits(tool, 0, "check", folders[i], "--strict");
        assert_contains(tool_output(tool), "no problems");
    }
}

static void migrate_says_what_it_would_do_and_then_does_it_once(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(SCENE_PATH, "// mine\n" OLD_SCENE);
    scratch_write(CAVE_PATH, "// mine\n" SCENE("", "\"unit\": {}"));
    assert_tool_exits(tool, 0, "migrate", "game", "--dry-run");
    assert_contains(tool_output(tool), "kept health (was hp); dropped tint; 1 lost a value");
    assert_contains(tool_output(tool), "main.scene.json: its comments are lost");
    assert_contains(tool_output(tool), "1 of 2 files would change");
    assert_file_holds(SCENE_PATH, "// mine\n" OLD_SCENE);

    assert_tool_exits(tool, 0, "migrate", "game");
    assert_file_has(CAVE_PATH, "// mine");
    assert_tool_exits(tool, 0, "migrate", "game");
    assert_contains(tool_output(tool), "0 of 2 files changed");
    assert_file_has(SCENE_PATH, "\"health\": 70\n");
    assert_file_has(SCENE_PATH, "\"big\": 18446744073709551615\n");
}

static void migrate_changes_no_file_while_any_has_an_error(void **state) {
    tool_process *tool = *state;
    scratch_write(SCENE_PATH, OLD_SCENE);
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT "local = 1");
    assert_tool_exits(tool, 1, "migrate", "game");
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(CAVE_PATH, "{");
    assert_tool_exits(tool, 1, "migrate", "game");
    assert_contains(tool_log(tool), "no file was changed");
    assert_file_holds(SCENE_PATH, OLD_SCENE);
}

#define ROOT_ID "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"
#define PREFAB_PATH "game/prefabs/tank.prefab.json"
#define PLACED(rest)                                                                               \
    "{\"format\": \"instar-scene\", \"version\": 1, \"schemas\": {" OLD_RECORD "},\n"              \
    "\"objects\": [{\"prefab\": \"tank\"" rest "}]}"

static void a_prefabs_problem_is_listed_once(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(PREFAB_PATH, SCENE("", "\"unit\": {\"helth\": 1}"));
    scratch_write(SCENE_PATH, PLACED(""));
    scratch_write(CAVE_PATH, PLACED(", \"active\": 1"));
    assert_tool_exits(tool, 1, "check", "game");
    assert_contains(tool_log(tool), "prefabs/tank.prefab.json:2:53: ");
    assert_contains(tool_output(tool), "2 scenes and 1 prefab: 2 errors, 0 warnings");
}

static void prefabs_and_overrides_migrate(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(PREFAB_PATH, OLD_SCENE);
    scratch_write(SCENE_PATH, "// mine\n" PLACED(
                                  ", \"overrides\": {\"unit\": {\"hp\": 3, \"tint\": [1, 0, 0]}}"));
    assert_tool_exits(tool, 0, "migrate", "game");
    assert_contains(tool_output(tool), "scenes/main.scene.json: migrated unit");
    assert_file_has(PREFAB_PATH, "\"health\": 70");
    assert_file_has(SCENE_PATH, "\"health\": 30");
    assert_tool_exits(tool, 0, "migrate", "game");
    assert_contains(tool_output(tool), "0 of 2 files changed");
}

static void a_prefab_without_ids_stays_known_to_its_instances(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, "local Unit = Component.define('unit', { hp = 1 })\n"
                               "function Unit:Awake() print(`hp {self.hp}.`) self.hp += 1 end\n");
    scratch_write(PREFAB_PATH,
                  "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"id\": \"" ROOT_ID
                  "\"},"
                  "{\"parent\": \"" ROOT_ID "\", \"components\": {\"unit\": {}}}]}");
    scratch_write(SCENE_PATH, PLACED(""));
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1", "--save", SCENE_PATH);
    assert_tool_exits(tool, 0, "migrate", "game");
    assert_contains(tool_output(tool), "rewrote prefabs/tank.prefab.json");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "1");
    assert_contains(tool_output(tool), "hp 2.");
}

static void migrate_waits_for_a_missing_prefab(void **state) {
    tool_process *tool = *state;
    static const char scene[] = PLACED(", \"overrides\": {\"unit\": {\"hp\": 3}}");
    scratch_write(SCRIPT_PATH, UNIT_SCRIPT);
    scratch_write(SCENE_PATH, scene);
    assert_tool_exits(tool, 1, "migrate", "game");
    assert_contains(tool_log(tool), "\"tank\" cannot migrate while it is missing");
    assert_file_holds(SCENE_PATH, scene);
}

static void files_that_get_ids_on_different_days_share_none(void **state) {
    tool_process *tool = *state;
    scratch_write(SCRIPT_PATH, "local Unit = Component.define('unit', {})\n"
                               "function Unit:Awake() Scene.load('levels/caf\xC3\xA9') end\n");
    scratch_write(SCENE_PATH, SCENE("", "\"unit\": {}"));
    assert_tool_exits(tool, 0, "migrate", "game");
    scratch_write(CAVE_PATH, SCENE("", "\"unit\": {}"));
    assert_tool_exits(tool, 0, "migrate", "game");
    assert_tool_exits(tool, 0, "run", "game", "--ticks", "2");
    assert_contains(tool_output(tool), "2 objects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TOOL_TEST(check_lists_the_problems_of_every_file),
        TOOL_TEST(an_unknown_component_fails_only_a_strict_check),
        TOOL_TEST(a_field_without_a_description_fails_only_a_strict_check),
        TOOL_TEST(a_default_outside_its_limits_fails_the_check),
        TOOL_TEST(a_new_project_and_the_examples_pass_a_strict_check),
        TOOL_TEST(migrate_says_what_it_would_do_and_then_does_it_once),
        TOOL_TEST(migrate_changes_no_file_while_any_has_an_error),
        TOOL_TEST(a_prefabs_problem_is_listed_once),
        TOOL_TEST(prefabs_and_overrides_migrate),
        TOOL_TEST(migrate_waits_for_a_missing_prefab),
        TOOL_TEST(files_that_get_ids_on_different_days_share_none),
        TOOL_TEST(a_prefab_without_ids_stays_known_to_its_instances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
