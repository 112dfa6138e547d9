/* Applying to a loaded scene what has changed in its file. */
#ifndef INSTAR_FILES_SCENE_CHANGE_H
#define INSTAR_FILES_SCENE_CHANGE_H

#include "files/world_patch.h"

#include <instar/scene_request.h>

/* The text that a scene has followed so far. A zeroed one is that of an empty scene. */
typedef struct scene_base {
    text_buffer text;
    /* A text that records no schemas may stop fitting them, so what it meant is kept as well. */
    content reading;
    bool is_read;
    uint64_t followed_at; /* the registry's version */
} scene_base;

/* False if memory ran out, and then nothing has changed. */
bool scene_base_set(scene_base *base, instar_engine *engine, instar_text text);

/* Call it after the text is set, and after schemas have changed. It may do nothing. */
void scene_base_follow_schemas(scene_base *base);

void scene_base_free(scene_base *base);

/* All or nothing. Failures are reported. */
bool scene_change_apply(instar_engine *engine, instar_scene scene, const scene_base *old,
                        instar_scene_source new, patch_counts *counts);

#endif
