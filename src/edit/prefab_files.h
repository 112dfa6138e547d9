/* A project's prefabs by name: "enemies/drone" is the file prefabs/enemies/drone.prefab.json. Each
 * is read when it is first needed, and watched from then on, also while it is missing. */
#ifndef INSTAR_EDIT_PREFAB_FILES_H
#define INSTAR_EDIT_PREFAB_FILES_H

#include "edit/watched_file.h"

#define PREFABS_FOLDER "prefabs"
#define PREFAB_ENDING ".prefab.json"

typedef struct prefab_file {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    watched_file watched;
} prefab_file;

typedef struct prefab_files {
    instar_engine *engine;
    const char *root; /* a real path */
    ARRAY(prefab_file *) all;
    /* What the store last gave out. */
    char label[PLATFORM_PATH_SIZE];
    text_buffer text;
    reason problem;
} prefab_files;

/* Makes `files` the engine's store, so it may not move. A zeroed one may be freed. */
void prefab_files_start(prefab_files *files, instar_engine *engine, const char *root);
void prefab_files_free(prefab_files *files);

/* Returns how many changes it has applied. See file_poll for `retries`. */
size_t prefab_files_poll(prefab_files *files, bool retries, double now);

#endif
