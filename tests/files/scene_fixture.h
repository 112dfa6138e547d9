/* An engine with one scene and a few types, for the tests of scene files. */
#ifndef INSTAR_TESTS_FILES_SCENE_FIXTURE_H
#define INSTAR_TESTS_FILES_SCENE_FIXTURE_H

#include "support/counting_allocator.h"
#include "support/testing.h"

#include <instar/instar.h>

#define ID_1 "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01"
#define ID_2 "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e02"
#define ID_3 "5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e03"

/* The objects start on line 2. Single quotes in a test's text stand for double ones. */
#define SCENE_OF(objects) "{'format': 'instar-scene', 'version': 1, 'objects': [\n" objects "]}"

typedef struct scene_fixture {
    counting_allocator counter;
    instar_engine *engine;
    instar_scene scene;
    size_t errors_logged;
    instar_type health; /* game.health: current and maximum, which `validate` compares */
    instar_type kinds;  /* game.kinds: a field named after each kind, and three arrays */
} scene_fixture;

/* A cmocka setup and teardown. The second fails on a leak. */
int scene_fixture_open(void **state);
int scene_fixture_close(void **state);

#define scene_test(test)                                                                           \
    cmocka_unit_test_setup_teardown(test, scene_fixture_open, scene_fixture_close)

bool fixture_try_load(scene_fixture *fixture, instar_scene scene, const char *text);
void fixture_load(scene_fixture *fixture, instar_scene scene, const char *text);

/* Free the result with instar_free. */
char *fixture_save(scene_fixture *fixture, instar_scene scene);
void assert_saves_as(scene_fixture *fixture, instar_scene scene, const char *expected);

instar_component fixture_component(scene_fixture *fixture, const char *object, instar_type type);
instar_value scene_fixture_get(scene_fixture *fixture, const char *object, instar_type type,
                               const char *field);

#endif
