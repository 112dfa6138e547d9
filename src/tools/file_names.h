/* The names of a project's scenes and prefabs, and the files that they stand for. */
#ifndef INSTAR_TOOLS_FILE_NAMES_H
#define INSTAR_TOOLS_FILE_NAMES_H

#include "base/platform.h"
#include "tools/tool_call.h"

typedef struct file_family {
    const char *folder; /* "scenes" */
    const char *ending; /* ".scene.json" */
} file_family;

#define SCENE_FILES ((file_family){"scenes", ".scene.json"})
#define PREFAB_FILES ((file_family){"prefabs", ".prefab.json"})

/* Takes a name such as "levels/cave", or a path. What does not look like a name stays as it is,
 * for the editor to accept or refuse. */
bool project_file_path(tool_call *call, file_family family, const char *given,
                       char path[PLATFORM_PATH_SIZE]);

/* Whether it is absolute, or may lead upwards. */
bool path_is_unusual(const char *path);

#endif
