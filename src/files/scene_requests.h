/* The scene changes that wait for the end of a tick. */
#ifndef INSTAR_FILES_SCENE_REQUESTS_H
#define INSTAR_FILES_SCENE_REQUESTS_H

#include <instar/scene_request.h>

bool scene_requests_attach(instar_engine *engine);

/* scene_file.c: instar_scene_load_text, which also renames the scene, unless `new_name` is NULL.
 * The old objects leave under the old name. */
bool scene_load_as(instar_engine *engine, instar_scene scene, const char *new_name,
                   instar_scene_source source);

#endif
