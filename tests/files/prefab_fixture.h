/* An engine in edit mode with a few types, and a store of prefabs in memory. Single quotes in a
 * test's text stand for double ones, and #1 to #9 for ids. */
#ifndef INSTAR_TESTS_FILES_PREFAB_FIXTURE_H
#define INSTAR_TESTS_FILES_PREFAB_FIXTURE_H

#include "support/engine_fixture.h"

#include "base/text_buffer.h"

#define FILE_OF(objects) "{'format': 'instar-scene', 'version': 1, 'objects': [\n" objects "]}"

/* A body with a gun. Each refers to the other, in a field, in a table and by an edge. */
#define TANK_WITH(hp, gun_name)                                                                    \
    FILE_OF("{'id': '#1', 'name': 'tank', 'components': {'Transform': {},"                         \
            " 'unit': {'$id': '#8', 'hp': " hp ", 'max': 200, 'label': 'tank', 'friend': '#2',"    \
            "  'bag': {'$entries': [[{'$object': '#2'}, 1], [{'$object': '#1'}, 2]]}}}},\n"        \
            "{'id': '#2', 'name': '" gun_name "', 'parent': '#1', 'components': {"                 \
            " 'unit': {'hp': 7, 'peer': '#8'}, 'follows': {'target': '#1', 'gap': 2}}}")
#define TANK TANK_WITH("50", "gun")

enum {
    MOST_STORED_PREFABS = 40,
};

typedef struct stored_prefab {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    text_buffer text;
} stored_prefab;

typedef struct prefab_fixture {
    engine_fixture *world;
    instar_engine *engine;
    instar_scene scene;
    instar_type unit;    /* hp up to max, label, friend, peer, bag and fade */
    instar_type follows; /* a relationship with a gap */
    instar_type armor;   /* plates; it requires a unit */
    stored_prefab stored[MOST_STORED_PREFABS];
    const char *save_problem;
} prefab_fixture;

#define PREFAB_TEST(test) cmocka_unit_test_setup_teardown(test, prefab_set_up, prefab_tear_down)
int prefab_set_up(void **state);
int prefab_tear_down(void **state);

/* Replaces the engine with a fresh one. The store keeps its texts. */
void prefab_restart(prefab_fixture *fixture);

/* The real text. It is valid until this has been called a few more times. */
instar_text spelled(const char *text);
instar_uuid id_number(int number);

/* The first only fills the store, or with NULL empties it; the second also tells the engine. */
void store_prefab(prefab_fixture *fixture, const char *name, const char *text);
bool change_prefab(prefab_fixture *fixture, const char *name, const char *text);
const char *stored_text(prefab_fixture *fixture, const char *name);

bool try_scene(prefab_fixture *fixture, const char *text);
void open_scene(prefab_fixture *fixture, const char *text);
bool change_scene(prefab_fixture *fixture, const char *old_text, const char *new_text);

/* Valid until the next call. `saved_objects` leaves out the header and all white space. */
const char *saved_scene(prefab_fixture *fixture);
const char *saved_objects(prefab_fixture *fixture);

/* Saves, loads that into a fresh engine, and checks that it saves the same again. */
void reopen_scene(prefab_fixture *fixture);

instar_object named(prefab_fixture *fixture, const char *name);
instar_object child_named(prefab_fixture *fixture, instar_object parent, const char *name);
instar_component unit_of(prefab_fixture *fixture, instar_object object);
instar_value unit_value(prefab_fixture *fixture, instar_object object, const char *field);
int64_t hp_of(prefab_fixture *fixture, instar_object object);
void set_hp(prefab_fixture *fixture, instar_object object, int64_t hp);

#endif
