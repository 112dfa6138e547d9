/* The two steps between a scene and its text, whose arguments have been checked. */
#ifndef INSTAR_FILES_SCENE_TEXT_H
#define INSTAR_FILES_SCENE_TEXT_H

#include "core/errors.h"

#include <instar/scene_request.h>

/* `new_name` may be NULL. It reports its own failure. */
bool scene_from_text(instar_engine *engine, instar_scene scene, const char *new_name,
                     instar_scene_source source);

/* Fills the empty buffer `text`. The caller frees it, also after a failure. `name` is the file's.
 */
bool scene_to_text(instar_engine *engine, instar_scene scene, const char *name, text_buffer *text,
                   reason *why);

#endif
