/* What an engine keeps for its scene files. */
#ifndef INSTAR_FILES_SCENE_OPTIONS_H
#define INSTAR_FILES_SCENE_OPTIONS_H

#include <instar/scene_file.h>

bool scene_options_attach(instar_engine *engine);
const instar_scene_file_options *scene_options_of(const instar_engine *engine);

/* Tells the host how far a load or a save has come. A small one never reports. */
typedef struct scene_progress {
    const instar_scene_file_options *options;
    const char *name;
    bool is_saving;
    size_t objects;
} scene_progress;

/* Call it for each object, with `done` below `total`, and scene_progress_end after the last. */
void scene_progress_step(scene_progress *progress, size_t done, size_t total);
void scene_progress_end(scene_progress *progress);

#endif
