/* A project's scenes by name: "cave" is the file scenes/cave.scene.json. While one is loaded, it
 * follows the changes to its file. */
#ifndef INSTAR_EDIT_SCENE_FILES_H
#define INSTAR_EDIT_SCENE_FILES_H

#include "edit/watched_file.h"
#include "files/scene_change.h"

#define SCENE_ENDING ".scene.json"
#define DEFAULT_SCENE_FILE "scenes/main" SCENE_ENDING

typedef struct scene_file {
    instar_engine *engine;
    char name[INSTAR_MAX_NAME_BYTES + 1];
    char path[PLATFORM_PATH_SIZE], label[PLATFORM_PATH_SIZE];
    instar_scene handle; /* of the project's own scene; the others go by name */
    watched_file watched;
    scene_base base;
    scene_base marked; /* the base at the mark, if it has changed since */
    bool has_changed_since_mark;
} scene_file;

typedef struct scene_files {
    instar_engine *engine;
    const char *root; /* a real path */
    scene_file own;   /* the project's scene, whose file may lie anywhere */
    ARRAY(scene_file *) others;
    /* What the finder last gave out. */
    char label[PLATFORM_PATH_SIZE];
    text_buffer text;
    reason problem;
} scene_files;

/* Makes `files` the engine's finder, so it may not move. A zeroed one may be freed. */
void scene_files_start(scene_files *files, instar_engine *engine, const char *root);
void scene_files_free(scene_files *files);

/* Makes the project's scene and tries the file at `own.path`. It is loaded once: now, or as soon
 * after as it can be. False if no scene could be made. */
bool scene_files_load_own(scene_files *files, double now);

/* Says that the project's scene is this text, at this path. */
void scene_files_note_own(scene_files *files, const char *path, instar_text text);

/* Returns how many changes it has applied. See file_poll for `retries`. */
size_t scene_files_poll(scene_files *files, bool retries, double now);

/* Call it before and after scripts may change. */
void scene_files_follow_schemas(scene_files *files);

/* See project_mark. */
void scene_files_mark(scene_files *files);
void scene_files_catch_up(scene_files *files);

#endif
