#include "edit/paths.h"

bool path_join(char path[PLATFORM_PATH_SIZE], const char *folder, const char *name) {
    size_t folder_length = strcmp(folder, ".") == 0 ? 0 : strlen(folder);
    size_t name_length = strlen(name);
    size_t start = folder_length + (folder_length > 0 && folder[folder_length - 1] != '/');
    if (start + name_length >= PLATFORM_PATH_SIZE) {
        return false;
    }
    memmove(path, folder, folder_length + 1);
    path[folder_length] = '/';
    memcpy(path + start, name, name_length + 1);
    return true;
}

const char *path_within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0) {
        return NULL;
    }
    if (path[length] == '/') {
        return path + length + 1;
    }
    return path[length] == '\0' ? path + length : NULL;
}

bool path_resolve_within(const char *root, const char *name, char real[PLATFORM_PATH_SIZE],
                         platform_error *error) {
    char path[PLATFORM_PATH_SIZE];
    if (!path_join(path, root, name)) {
        *error = (platform_error){.text = "the path is too long"};
        return false;
    }
    if (!platform_real_path(path, real, error)) {
        return false;
    }
    if (!path_within(root, real)) {
        *error = (platform_error){.text = "it leads out of the project; copy it into the project"};
        return false;
    }
    return true;
}

void path_folder_of(const char *path, char folder[PLATFORM_PATH_SIZE]) {
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, PLATFORM_PATH_SIZE, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
}

bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    size_t ending_length = strlen(ending);
    return length >= ending_length && strcmp(path + length - ending_length, ending) == 0;
}
