/* Scene and prefab files that change while a project runs. */
#include "edit/project.h"
#include "edit/project_fixture.h"
#include "files/prefab_fixture.h"

#define BOT_PATH "game/prefabs/bot.prefab.json"
#define BOT(total) FILE_OF("{'id': '#1', 'components': {'counter': {'total': " total "}}}")
#define MAIN(fields) FILE_OF("{'id': '#2', 'name': 'one', 'components': {'counter': {" fields "}}}")
#define PLACED FILE_OF("{'id': '#3', 'name': 'bot', 'prefab': 'bot'}")
#define SCRIPT(fields) "Component.define('counter', { total = 0, " fields " })"

static void write_file(const char *path, const char *text) {
    scratch_write(path, spelled(text).data);
}

static void save_file(project_fixture *fixture, const char *path, const char *text) {
    write_file(path, text);
    project_wait(fixture, LONG_ENOUGH);
}

static void start_with(project_fixture *fixture, const char *script, const char *scene) {
    scratch_write(COUNTER_PATH, script);
    write_file(COUNTER_SCENE_PATH, scene);
    project_start(fixture);
}

static instar_component counter_of(project_fixture *fixture, const char *name) {
    instar_engine *engine = fixture->world->engine;
    return instar_object_component(engine, instar_object_find(engine, name),
                                   instar_engine_component_type(engine, "counter"));
}

static int value_of(project_fixture *fixture, const char *name, const char *field) {
    return (int)fixture_get(fixture->world, counter_of(fixture, name), field).as.number;
}

static void broken_save_is_reported_once_and_the_next_is_compared_with_the_last_good(void **state) {
    project_fixture *fixture = *state;
    start_with(fixture, SCRIPT("step = 1"), MAIN("'total': 5"));
    instar_component counter = counter_of(fixture, "one");
    fixture_set(fixture->world, counter, "total", instar_value_number(6));
    save_file(fixture, COUNTER_SCENE_PATH, MAIN("'total': 5, 'stpe': 2"));
    assert_int_equal(project_times_logged(fixture, "did you mean \"step\""), 1);
    assert_false(project_status(fixture).is_scene_failed);
    save_file(fixture, COUNTER_SCENE_PATH, MAIN("'total': 5, 'step': 2"));
    assert_int_equal(project_times_logged(fixture, "1 changed, 0 added, 0 removed"), 1);
    assert_same(counter_of(fixture, "one"), counter);
    assert_true(value_of(fixture, "one", "total") == 6 && value_of(fixture, "one", "step") == 2);
}

static void script_and_scene_may_change_in_either_order(void **state) {
    project_fixture *fixture = *state;
    start_with(fixture, SCRIPT("old = 1"), MAIN("'total': 5, 'old': 2"));
    fixture_set(fixture->world, counter_of(fixture, "one"), "total", instar_value_number(6));
    save_file(fixture, COUNTER_PATH, SCRIPT(""));
    save_file(fixture, COUNTER_SCENE_PATH, MAIN("'total': 5, 'fresh': 3"));
    save_file(fixture, COUNTER_PATH, SCRIPT("fresh = 0"));
    assert_true(value_of(fixture, "one", "total") == 6 && value_of(fixture, "one", "fresh") == 3);
}

static void prefab_is_followed_as_it_comes_changes_and_goes(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    start_with(fixture, SCRIPT(""), PLACED);
    assert_contains(fixture->world->log, "prefabs/bot.prefab.json");
    save_file(fixture, BOT_PATH, BOT("1"));
    assert_int_equal(value_of(fixture, "bot", "total"), 1);
    assert_true(
        instar_prefab_instantiate(engine, "bot", &(instar_instance_desc){.name = "new"}).id);
    save_file(fixture, BOT_PATH, BOT("2"));
    assert_true(value_of(fixture, "bot", "total") == 2 && value_of(fixture, "new", "total") == 2);
    assert_int_equal(remove(BOT_PATH), 0);
    project_wait(fixture, LONG_ENOUGH);
    assert_int_equal(project_times_logged(fixture, "is gone"), 1);
    assert_true(instar_prefab_instantiate(engine, "bot", NULL).id);
    assert_no_errors(fixture);
}

static void scene_waits_for_its_broken_prefab(void **state) {
    project_fixture *fixture = *state;
    write_file(BOT_PATH, BOT("true"));
    start_with(fixture, SCRIPT(""), PLACED);
    assert_true(project_status(fixture).is_scene_failed);
    assert_contains(fixture->world->log, "prefabs/bot.prefab.json:2:");
    save_file(fixture, BOT_PATH, BOT("1"));
    assert_int_equal(value_of(fixture, "bot", "total"), 1);
}

static void prefab_is_found_only_within_the_project(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    write_file(BOT_PATH, BOT("1"));
    write_file("outside.prefab.json", BOT("1"));
    write_file("game/prefabs/más/bot.scene.json", BOT("1"));
    start_with(fixture, SCRIPT(""), MAIN(""));
    assert_true(instar_prefab_instantiate(engine, "más/bot", NULL).id);
    assert_false(instar_prefab_instantiate(engine, "../../outside", NULL).id);
    assert_false(instar_prefab_instantiate(engine, "bott", NULL).id);
    assert_contains(instar_last_error(engine), "did you mean \"bot\"");
}

static void applied_override_is_written_and_not_reloaded(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    write_file(BOT_PATH, BOT("1"));
    start_with(fixture, SCRIPT(""), PLACED);
    fixture_set(fixture->world, counter_of(fixture, "bot"), "total", instar_value_number(8));
    assert_true(instar_prefab_apply(engine, instar_object_find(engine, "bot"), NULL));
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 0);
    instar_text text = instar_prefab_text(engine, "bot");
    assert_contains(text.data, "\"total\": 8");
    assert_file_holds(BOT_PATH, text.data);
}

static void scene_that_the_game_has_loaded_follows_its_file_too(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    write_file("game/scenes/cave.scene.json", MAIN("'total': 1"));
    start_with(fixture, SCRIPT(""), FILE_OF(""));
    assert_true(instar_engine_set_active_scene(engine, project_status(fixture).scene) &&
                instar_scene_request(engine, INSTAR_SCENE_SWITCH, "cave") &&
                instar_engine_step(engine));
    save_file(fixture, "game/scenes/cave.scene.json", MAIN("'total': 2"));
    save_file(fixture, COUNTER_SCENE_PATH, FILE_OF("{'name': 'not here'}"));
    assert_int_equal(value_of(fixture, "one", "total"), 2);
    assert_int_equal(instar_object_count(engine), 1);
}

static void restored_world_catches_up_with_the_disk(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    write_file(BOT_PATH, BOT("1"));
    start_with(fixture, SCRIPT(""), MAIN("'total': 1"));
    instar_prefab_instantiate(engine, "bot", &(instar_instance_desc){.name = "bot"});
    instar_snapshot *snapshot = instar_snapshot_take(engine);
    project_mark(fixture->project);
    save_file(fixture, COUNTER_SCENE_PATH, MAIN("'total': 2"));
    save_file(fixture, COUNTER_SCENE_PATH, MAIN("'total': 2") "\n");
    save_file(fixture, BOT_PATH, BOT("3"));
    assert_true(instar_snapshot_restore(engine, snapshot));
    project_catch_up(fixture->project);
    assert_true(value_of(fixture, "one", "total") == 2 && value_of(fixture, "bot", "total") == 3);
    instar_snapshot_destroy(engine, snapshot);
}

static void link_and_overrides_survive_a_save_game(void **state) {
    project_fixture *fixture = *state;
    instar_engine *engine = fixture->world->engine;
    write_file(BOT_PATH, BOT("1"));
    start_with(fixture, SCRIPT(""), PLACED);
    instar_prefab_instantiate(engine, "bot", &(instar_instance_desc){.name = "own"});
    assert_true(instar_prefab_add_override(engine, counter_of(fixture, "own"), "total"));
    assert_true(instar_game_save_file(engine, "slot.save"));
    assert_true(instar_scene_destroy(engine, project_status(fixture).scene));
    assert_true(instar_game_load_file(engine, "slot.save"));
    save_file(fixture, BOT_PATH, BOT("2"));
    assert_true(value_of(fixture, "bot", "total") == 2 && value_of(fixture, "own", "total") == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(broken_save_is_reported_once_and_the_next_is_compared_with_the_last_good),
        PROJECT_TEST(script_and_scene_may_change_in_either_order),
        PROJECT_TEST(prefab_is_followed_as_it_comes_changes_and_goes),
        PROJECT_TEST(scene_waits_for_its_broken_prefab),
        PROJECT_TEST(prefab_is_found_only_within_the_project),
        PROJECT_TEST(applied_override_is_written_and_not_reloaded),
        PROJECT_TEST(scene_that_the_game_has_loaded_follows_its_file_too),
        PROJECT_TEST(restored_world_catches_up_with_the_disk),
        PROJECT_TEST(link_and_overrides_survive_a_save_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
