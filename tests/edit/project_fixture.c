#include "edit/project_fixture.h"

#include "base/platform.h"
#include "edit/project.h"

#include <stdlib.h>

int project_set_up(void **state) {
    project_fixture *fixture = calloc(1, sizeof *fixture);
    *state = fixture;
    if (!fixture) {
        return -1;
    }
    fixture->world = fixture_create((instar_engine_desc){0});
    fixture->total = 1000;
    return scratch_folder_enter(&fixture->scratch);
}

int project_tear_down(void **state) {
    project_fixture *fixture = *state;
    instar_project_close(fixture->project);
    fixture_destroy(fixture->world);
    int result = scratch_folder_leave(&fixture->scratch);
    free(fixture);
    return result;
}

void project_start(project_fixture *fixture) {
    fixture->project =
        instar_project_open(fixture->world->engine, &(instar_project_desc){.folder = "game"});
    assert_non_null(fixture->project);
    fixture->now = platform_clock();
}

void project_start_counter(project_fixture *fixture) {
    scratch_write(COUNTER_PATH, COUNTER_SCRIPT("1"));
    scratch_write(COUNTER_SCENE_PATH, COUNTER_SCENE);
    project_start(fixture);
    assert_no_errors(fixture);
}

size_t project_wait(project_fixture *fixture, double seconds) {
    size_t changes = 0;
    for (int polls = (int)(seconds / ONE_POLL); polls > 0; polls--) {
        fixture->now += ONE_POLL;
        changes += project_poll_at(fixture->project, fixture->now);
    }
    return changes;
}

instar_project_status project_status(const project_fixture *fixture) {
    return instar_project_get_status(fixture->project);
}

size_t project_times_logged(const project_fixture *fixture, const char *text) {
    size_t count = 0;
    for (const char *at = fixture->world->log; (at = strstr(at, text)) != NULL; at++) {
        count++;
    }
    return count;
}

void assert_counter_gains(project_fixture *fixture, double step) {
    instar_engine *engine = fixture->world->engine;
    assert_true(instar_engine_step(engine));
    instar_component counter = instar_object_component(
        engine, instar_object_find(engine, "one"), instar_engine_component_type(engine, "counter"));
    fixture->total += step;
    assert_int_equal(fixture_get(fixture->world, counter, "total").as.number, fixture->total);
}

void assert_no_errors(const project_fixture *fixture) {
    if (fixture->world->logged[INSTAR_LOG_ERROR] > 0) {
        fail_msg("the log has an error:\n%s", fixture->world->log);
    }
}
