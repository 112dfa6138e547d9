/* Scenes as JSON text. */
#ifndef INSTAR_SCENE_FILE_H
#define INSTAR_SCENE_FILE_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaces the objects of `scene` with those in the text, all or nothing. `name` is for messages.
 * Every value is set and every reference resolved before `on_add`, `after_load` and, in play mode,
 * `Awake` run. Refused inside a callback or a loop. */
INSTAR_API bool instar_scene_load_text(instar_engine *engine, instar_scene scene, const char *name,
                                       const char *text, size_t length);
INSTAR_API bool instar_scene_load_file(instar_engine *engine, instar_scene scene, const char *path);

/* Returns text that ends in a zero, to be freed with instar_text_free; NULL on failure. `length`
 * may be NULL. */
INSTAR_API char *instar_scene_save_text(instar_engine *engine, instar_scene scene, size_t *length);
INSTAR_API void instar_text_free(instar_engine *engine, char *text);

/* Replaces the file atomically: on failure the old one is whole. */
INSTAR_API bool instar_scene_save_file(instar_engine *engine, instar_scene scene, const char *path);

#ifdef __cplusplus
}
#endif

#endif
