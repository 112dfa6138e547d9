/* Paths within a project, and the check that keeps them there. */
#ifndef INSTAR_EDIT_PATHS_H
#define INSTAR_EDIT_PATHS_H

#include "base/platform.h"

#define SCRIPTS_FOLDER "scripts"

/* `path` may be `folder` itself. False if the result would be too long. */
bool path_join(char path[PLATFORM_PATH_SIZE], const char *folder, const char *name);

/* What follows `folder` and a slash in `path`: "" if they are equal, NULL if it lies elsewhere.
 * Both are real paths. */
const char *path_within(const char *folder, const char *path);

/* The real path of `name`, which must exist and, with every link followed, lie within `root`. */
bool path_resolve_within(const char *root, const char *name, char real[PLATFORM_PATH_SIZE],
                         platform_error *error);

/* A file that a tool has named. It need not exist, nor its folders. */
typedef struct project_path {
    char name[PLATFORM_PATH_SIZE]; /* relative to the root, without "." or doubled slashes */
    char real[PLATFORM_PATH_SIZE];
    bool exists, has_folder;
} project_path;

/* Refuses what lies outside `root` with every link followed, what is hidden, a link to nothing, and
 * what exists and is no plain file. */
bool path_locate(const instar_allocator *allocator, const char *root, const char *given,
                 project_path *path, platform_error *error);

/* The folder that holds `path`, ending in a dot: "a/." for "a/b", and "." for "b". */
void path_folder_of(const char *path, char folder[PLATFORM_PATH_SIZE]);

bool path_ends_with(const char *path, const char *ending);

#endif
