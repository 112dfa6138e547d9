/* A project in the scratch folder "game", polled by a clock that the test winds. */
#ifndef INSTAR_TESTS_PROJECT_FIXTURE_H
#define INSTAR_TESTS_PROJECT_FIXTURE_H

#include "support/engine_fixture.h"
#include "support/scratch_folder.h"

#include <stdio.h>

/* Seconds: between two polls, enough for a saved file to load, and enough for every delay. */
#define ONE_POLL 0.05
#define A_MOMENT 0.25
#define LONG_ENOUGH 5.0

/* A script whose component adds `step` to its total each tick, and a scene with one of them. */
#define COUNTER_PATH "game/scripts/counter.luau"
#define COUNTER_SCRIPT(step)                                                                       \
    "local Counter = Component.define('counter', { total = 0 })\n"                                 \
    "function Counter:FixedUpdate() self.total += " step " end\n"
#define COUNTER_SCENE_PATH "game/scenes/main.scene.json"
#define COUNTER_SCENE                                                                              \
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": \"one\", "            \
    "\"id\": \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", "                                           \
    "\"components\": {\"counter\": {\"total\": 1000}}}]}"

typedef struct project_fixture {
    engine_fixture *world;
    instar_project *project;
    double now;
    double total; /* what the counter should hold */
    void *scratch;
} project_fixture;

#define PROJECT_TEST(test) cmocka_unit_test_setup_teardown(test, project_set_up, project_tear_down)
int project_set_up(void **state);
int project_tear_down(void **state);

void project_start(project_fixture *fixture);

/* Adds the counter with a step of one and its scene, and fails the test on any error. */
void project_start_counter(project_fixture *fixture);

/* Polls as a game would for this long. Returns how many scripts were loaded or unloaded. */
size_t project_wait(project_fixture *fixture, double seconds);

instar_project_status project_status(const project_fixture *fixture);
size_t project_times_logged(const project_fixture *fixture, const char *text);

/* Runs a tick. The counter must have kept its total, and have added `step`. */
void assert_counter_gains(project_fixture *fixture, double step);
void assert_no_errors(const project_fixture *fixture);

#endif
