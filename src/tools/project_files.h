/* The names of a project's scenes and prefabs, and the files that they stand for. */
#ifndef INSTAR_TOOLS_PROJECT_FILES_H
#define INSTAR_TOOLS_PROJECT_FILES_H

#include "base/platform.h"
#include "tools/tool_call.h"

typedef struct file_family {
    const char *folder; /* "scenes" */
    const char *ending; /* ".scene.json" */
} file_family;

/* Takes a name such as "levels/cave", or a path. What does not look like a name stays as it is,
 * for the editor to accept or refuse. */
bool project_file_path(tool_call *call, file_family family, const char *given,
                       char path[PLATFORM_PATH_SIZE]);

/* Writes a page of the names, as a member called like the folder. */
bool project_files_put_names(tool_call *call, file_family family);

/* Whether it is absolute, or may lead upwards. */
bool path_is_unusual(const char *path);

#endif
