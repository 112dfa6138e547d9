#include "tools/file_names.h"

#include "edit/paths.h"

bool path_is_unusual(const char *path) {
    return path[0] == '/' || strstr(path, "../") != NULL;
}

bool project_file_path(tool_call *call, file_family family, const char *given,
                       char path[PLATFORM_PATH_SIZE]) {
    bool has_ending = path_ends_with(given, ".json");
    bool has_folder = path_is_unusual(given) || (has_ending && strchr(given, '/')) ||
                      (path_within(family.folder, given) && strchr(given, '/'));
    int length = snprintf(path, PLATFORM_PATH_SIZE, "%s%s%s%s", has_folder ? "" : family.folder,
                          has_folder ? "" : "/", given, has_ending ? "" : family.ending);
    return (given[0] != '\0' && length < PLATFORM_PATH_SIZE) ||
           tool_fail(call, "a name has from 1 to %d bytes", PLATFORM_PATH_SIZE - 1);
}
