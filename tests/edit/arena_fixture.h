/* The example game, for tests that need every feature in use at once. */
#ifndef INSTAR_TESTS_ARENA_FIXTURE_H
#define INSTAR_TESTS_ARENA_FIXTURE_H

#include "support/engine_fixture.h"

/* An engine with the arena's scripts and prefabs, and its scene if `content` has that. Waves are of
 * about `wave_size` enemies. End it with fixture_destroy. */
engine_fixture *arena_create(instar_script_desc desc, instar_project_content content,
                             int wave_size);

/* Loads or reloads changing.luau, in which `version` decides the fields, systems and texts. */
bool load_changing_script(instar_engine *engine, size_t version);

#endif
