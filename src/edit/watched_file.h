/* A scene or prefab file that the engine follows as it is saved. */
#ifndef INSTAR_EDIT_WATCHED_FILE_H
#define INSTAR_EDIT_WATCHED_FILE_H

#include "edit/file_watch.h"
#include "edit/held_errors.h"
#include "files/world_patch.h"

#include <instar/scene_request.h>

/* Start one as `{.errors.lines.allocator = allocator}`. */
typedef struct watched_file {
    file_watch watch;
    held_errors errors;
    uint64_t hash;  /* of the text that the engine has; zero for none */
    bool is_failed; /* the text on disk is another, which has been refused */
} watched_file;

/* Says that the engine has this text, and that the file at `path` holds it. */
void watched_file_accept(watched_file *file, const char *path, instar_text text);

bool watched_file_has(const watched_file *file, instar_text text);

/* Reads a file into `text`, and reports a failure as one of `label`. */
bool watched_file_read(instar_engine *engine, const char *path, const char *label,
                       text_buffer *text);

typedef struct file_poll {
    instar_engine *engine;
    const char *path, *label;
    double now;
    bool retries; /* something else has changed, so a text that was refused may load now */
    bool (*apply)(void *user, instar_scene_source source, patch_counts *counts);
    void *user;
} file_poll;

/* The first reading, whose errors are logged at once. */
void watched_file_load(watched_file *file, const file_poll *poll);

/* Applies the file's text if that is due, and says whether it has. An error is logged once the file
 * has come to rest. */
bool watched_file_poll(watched_file *file, const file_poll *poll);

#endif
