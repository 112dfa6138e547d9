/* What a project does as its files change. */
#include "edit/project_fixture.h"

#include <fcntl.h>
#include <sys/stat.h>

#define OTHER_PATH "game/scripts/other.luau"
#define OTHER_SCRIPT "Component.define('other', { size = 1 })\n"
#define BROKEN_SCRIPT "local x = = 1"

static void write_in_place(const char *path, const char *mode, const char *text) {
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

/* How many scripts changed in the first poll that changed any. */
static size_t wait_for_first_changes(project_fixture *fixture) {
    size_t changes = 0;
    for (int polls = 0; changes == 0 && polls < LONG_ENOUGH / ONE_POLL; polls++) {
        changes = project_wait(fixture, ONE_POLL);
    }
    return changes;
}

static void unchanged_content_reloads_nothing(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("1"));
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 0);
}

static void save_by_delete_and_create_never_unloads(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    assert_int_equal(remove(COUNTER_PATH), 0);
    assert_int_equal(project_wait(fixture, A_MOMENT), 0);
    assert_counter_gains(fixture, 1);
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("2"));
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 1);
    assert_counter_gains(fixture, 2);
    assert_no_errors(fixture);
}

static void save_in_slow_pieces_gives_no_error_wherever_it_is_cut(void **state) {
    static const char text[] = COUNTER_SCRIPT("2");
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    write_in_place(COUNTER_PATH, "w", "");
    for (size_t i = 0; text[i] != '\0'; i++) {
        project_wait(fixture, A_MOMENT);
        write_in_place(COUNTER_PATH, "a", (char[]){text[i], '\0'});
    }
    project_wait(fixture, LONG_ENOUGH);
    assert_counter_gains(fixture, 2);
    assert_no_errors(fixture);
}

static void valid_first_half_of_a_save_is_not_loaded(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    write_in_place(COUNTER_PATH, "w",
                   "local Counter = Component.define('counter', { total = 0 })\n");
    assert_int_equal(project_wait(fixture, A_MOMENT), 0);
    write_in_place(COUNTER_PATH, "a", "function Counter:FixedUpdate() self.total += 2 end\n");
    assert_int_equal(project_wait(fixture, A_MOMENT), 1);
    assert_counter_gains(fixture, 2);
}

static void restless_file_does_not_hold_up_the_others(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("2"));
    for (int polls = 0; polls < LONG_ENOUGH / ONE_POLL; polls++) {
        write_in_place(OTHER_PATH, "a", "\n");
        project_wait(fixture, ONE_POLL);
    }
    assert_counter_gains(fixture, 2);
}

static void save_that_leaves_the_status_alone_is_still_noticed(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    struct stat before;
    assert_int_equal(stat(COUNTER_PATH, &before), 0);
    write_in_place(COUNTER_PATH, "w", COUNTER_SCRIPT("2"));
    const struct timespec times[] = {before.st_atim, before.st_mtim};
    assert_int_equal(utimensat(AT_FDCWD, COUNTER_PATH, times, 0), 0);
    project_wait(fixture, LONG_ENOUGH);
    assert_counter_gains(fixture, 2);
}

static void broken_save_is_reported_once_and_the_old_version_runs(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(COUNTER_PATH, BROKEN_SCRIPT);
    project_wait(fixture, LONG_ENOUGH);
    scratch_write(OTHER_PATH, OTHER_SCRIPT);
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 1);
    assert_int_equal(project_times_logged(fixture, "scripts/counter.luau:1:"), 1);
    assert_int_equal(project_status(fixture).failed_scripts, 1);
    assert_counter_gains(fixture, 1);

    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("1"));
    assert_int_equal(project_wait(fixture, A_MOMENT), 0);
    assert_int_equal(project_status(fixture).failed_scripts, 0);
}

static void deleted_script_goes_dormant_until_it_returns(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    assert_int_equal(remove(COUNTER_PATH), 0);
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 1);
    assert_int_equal(project_status(fixture).loaded_scripts, 0);
    assert_counter_gains(fixture, 0);
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("3"));
    project_wait(fixture, A_MOMENT);
    assert_counter_gains(fixture, 3);
    assert_no_errors(fixture);
}

static void renamed_script_misses_no_tick(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    assert_int_equal(rename(COUNTER_PATH, OTHER_PATH), 0);
    for (int i = 0; i < 40; i++) {
        project_wait(fixture, ONE_POLL);
        assert_counter_gains(fixture, 1);
    }
    assert_false(instar_script_is_loaded(fixture->world->engine, "scripts/counter.luau"));
    assert_true(instar_script_is_loaded(fixture->world->engine, "scripts/other.luau"));
    assert_no_errors(fixture);
}

static void renamed_module_and_its_user_give_no_error(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/scripts/user.luau", "require('./counter')");
    project_start_counter(fixture);
    assert_int_equal(rename(COUNTER_PATH, OTHER_PATH), 0);
    scratch_write("game/scripts/user.luau", "require('./other')");
    project_wait(fixture, LONG_ENOUGH);
    assert_counter_gains(fixture, 1);
    assert_int_equal(project_status(fixture).failed_scripts, 0);
    assert_no_errors(fixture);
}

static void define_moves_when_its_old_file_is_saved_first(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(COUNTER_PATH, "-- moved");
    project_wait(fixture, LONG_ENOUGH);
    scratch_write(OTHER_PATH, COUNTER_SCRIPT("2"));
    project_wait(fixture, A_MOMENT);
    assert_counter_gains(fixture, 2);
    assert_no_errors(fixture);
}

static void define_moves_when_its_new_file_is_saved_first(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(OTHER_PATH, COUNTER_SCRIPT("2"));
    project_wait(fixture, LONG_ENOUGH);
    assert_counter_gains(fixture, 1);
    scratch_write(COUNTER_PATH, "-- moved");
    assert_int_equal(wait_for_first_changes(fixture), 2);
    assert_counter_gains(fixture, 2);
}

static void two_scripts_trade_defines_beside_a_broken_one(void **state) {
    project_fixture *fixture = *state;
    scratch_write(OTHER_PATH, OTHER_SCRIPT);
    project_start_counter(fixture);
    scratch_write("game/scripts/draft.luau", BROKEN_SCRIPT);
    scratch_write(OTHER_PATH, COUNTER_SCRIPT("2"));
    project_wait(fixture, LONG_ENOUGH);
    scratch_write(COUNTER_PATH, OTHER_SCRIPT);
    assert_int_equal(wait_for_first_changes(fixture), 2);
    assert_counter_gains(fixture, 2);
    assert_int_equal(project_status(fixture).failed_scripts, 1);
}

static void module_outside_the_scripts_folder_is_watched(void **state) {
    project_fixture *fixture = *state;
    scratch_write("game/lib/step.luau", "return 2");
    scratch_write(COUNTER_PATH, "local step = require('../lib/step')\n" COUNTER_SCRIPT("step"));
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE);
    project_start(fixture);
    assert_int_equal(project_wait(fixture, LONG_ENOUGH), 0);
    assert_counter_gains(fixture, 2);
    scratch_write("game/lib/step.luau", "return 5");
    project_wait(fixture, A_MOMENT);
    assert_counter_gains(fixture, 5);
}

static void script_loads_once_its_missing_module_appears(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    scratch_write(COUNTER_PATH, "local step = require('./step')\n" COUNTER_SCRIPT("step"));
    project_wait(fixture, LONG_ENOUGH);
    scratch_write("game/scripts/step.luau", "return 4");
    project_wait(fixture, A_MOMENT);
    assert_counter_gains(fixture, 4);
}

static void scene_loads_once_its_script_is_mended(void **state) {
    project_fixture *fixture = *state;
    scratch_write(COUNTER_PATH, "Component.define('counter', { totl = 0 })");
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE);
    project_start(fixture);
    scratch_write(OTHER_PATH, OTHER_SCRIPT);
    project_wait(fixture, LONG_ENOUGH);
    assert_true(project_status(fixture).is_scene_failed);
    assert_int_equal(project_times_logged(fixture, "main.scene.json:1:"), 1);
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("1"));
    project_wait(fixture, A_MOMENT);
    assert_false(project_status(fixture).is_scene_failed);
    assert_counter_gains(fixture, 1);
}

static void loaded_scene_is_not_replaced_by_its_file(void **state) {
    project_fixture *fixture = *state;
    project_start_counter(fixture);
    assert_counter_gains(fixture, 1);
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE "\n");
    project_wait(fixture, LONG_ENOUGH);
    assert_counter_gains(fixture, 1);
    assert_int_equal(project_times_logged(fixture, "main.scene.json: 0 changed"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(unchanged_content_reloads_nothing),
        PROJECT_TEST(save_by_delete_and_create_never_unloads),
        PROJECT_TEST(save_in_slow_pieces_gives_no_error_wherever_it_is_cut),
        PROJECT_TEST(valid_first_half_of_a_save_is_not_loaded),
        PROJECT_TEST(restless_file_does_not_hold_up_the_others),
        PROJECT_TEST(save_that_leaves_the_status_alone_is_still_noticed),
        PROJECT_TEST(broken_save_is_reported_once_and_the_old_version_runs),
        PROJECT_TEST(deleted_script_goes_dormant_until_it_returns),
        PROJECT_TEST(renamed_script_misses_no_tick),
        PROJECT_TEST(renamed_module_and_its_user_give_no_error),
        PROJECT_TEST(define_moves_when_its_old_file_is_saved_first),
        PROJECT_TEST(define_moves_when_its_new_file_is_saved_first),
        PROJECT_TEST(two_scripts_trade_defines_beside_a_broken_one),
        PROJECT_TEST(module_outside_the_scripts_folder_is_watched),
        PROJECT_TEST(script_loads_once_its_missing_module_appears),
        PROJECT_TEST(scene_loads_once_its_script_is_mended),
        PROJECT_TEST(loaded_scene_is_not_replaced_by_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
