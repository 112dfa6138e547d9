/* Scenes as JSON text. */
#ifndef INSTAR_SCENE_FILE_H
#define INSTAR_SCENE_FILE_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed members mean the default. */
typedef struct instar_scene_file_options {
    /* A component of a type that nothing defines is refused, and not kept dormant. */
    bool is_strict;
    /* A load that fails goes on to log every problem of the file, and not just the first. */
    bool lists_every_problem;
    /* Hears now and then how far a large load or save has come, and last a `fraction` of 1, also
     * after a failure. It may not call the engine. */
    void (*progress)(void *user, const char *name, bool is_saving, double fraction);
    void *user;
    uint64_t reserved[8];
} instar_scene_file_options;

/* They hold for every scene and prefab that the engine reads or writes from now on. */
INSTAR_API bool instar_scene_set_file_options(instar_engine *engine,
                                              instar_scene_file_options options);

/* Replaces the objects of `scene` with those in the text, all or nothing. `name` is for messages.
 * Every value is set and every reference resolved before `on_add`, `after_load` and, in play mode,
 * `Awake` run. Components that were saved under other schemas migrate, and those of unknown types
 * are kept dormant; both are logged. Refused inside a callback or a loop. */
INSTAR_API bool instar_scene_load_text(instar_engine *engine, instar_scene scene, const char *name,
                                       const char *text, size_t length);
INSTAR_API bool instar_scene_load_file(instar_engine *engine, instar_scene scene, const char *path);

/* Applies to `scene` the difference between two texts of its file, matched by id, all or nothing.
 * Everything else keeps its live value and its handle. `name` is for messages. Refused inside a
 * callback or a loop. */
INSTAR_API bool instar_scene_apply_change(instar_engine *engine, instar_scene scene,
                                          const char *name, instar_text old_text,
                                          instar_text new_text);

/* Returns text that ends in a zero, to be freed with instar_free; NULL on failure. `length`
 * may be NULL. */
INSTAR_API char *instar_scene_save_text(instar_engine *engine, instar_scene scene, size_t *length);

/* Replaces the file atomically: on failure the old one is whole. */
INSTAR_API bool instar_scene_save_file(instar_engine *engine, instar_scene scene, const char *path);

#ifdef __cplusplus
}
#endif

#endif
