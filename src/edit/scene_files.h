/* A project's scenes by name: "cave" is the file scenes/cave.scene.json. */
#ifndef INSTAR_EDIT_SCENE_FILES_H
#define INSTAR_EDIT_SCENE_FILES_H

#include "base/platform.h"

#include <instar/schema.h>

typedef struct scene_files {
    instar_engine *engine;
    const char *root; /* a real path */
    /* What the finder last gave out. */
    char path[PLATFORM_PATH_SIZE];
    text_buffer text, problem;
} scene_files;

/* Makes `files` the engine's finder, so it may not move. A zeroed one may be freed. */
void scene_files_start(scene_files *files, instar_engine *engine, const char *root);
void scene_files_free(scene_files *files);

/* The name under which the finder would find the file at `path`, or else "main". */
void scene_files_name(const scene_files *files, const char *path,
                      char name[INSTAR_MAX_NAME_BYTES + 1]);

#endif
