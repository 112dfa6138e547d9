/* Save games: a running world as bytes, from which this or a later version of a game goes on. */
#ifndef INSTAR_SAVE_H
#define INSTAR_SAVE_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_SAVE_BYTES = INT32_MAX, /* of a save game or a recording, as it is stored */
};

/* Saves every scene, the clock, the generators, the timers and the stateful systems. The file is
 * replaced atomically: on failure the old one is whole. A value that no checked write could have
 * made, such as NaN, is a failure. All of these are refused inside a callback or a loop. */
INSTAR_API bool instar_game_save_file(instar_engine *engine, const char *path);

/* The same bytes, to be freed with instar_free. NULL on failure. */
INSTAR_API void *instar_game_save_bytes(instar_engine *engine, size_t *size);

/* Replaces the whole world, all or nothing, and counts as a restore: drop the handles that you
 * keep. Load the scripts and add the systems first. Components migrate to today's schemas, and
 * those of an unknown type are kept dormant.
 *
 * No script callback and no observer runs. As for a scene file, the components that go get
 * `on_remove`, and those that come get `on_add` and `after_load`. `name` is for messages. */
INSTAR_API bool instar_game_load_file(instar_engine *engine, const char *path);
INSTAR_API bool instar_game_load_bytes(instar_engine *engine, const char *name, const void *bytes,
                                       size_t size);

#ifdef __cplusplus
}
#endif

#endif
