#include "edit/paths.h"

#include "base/text_compare.h"
#include "base/utf8.h"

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

static bool object_to(platform_error *error, const char *cause) {
    *error = (platform_error){0};
    (void)snprintf(error->text, sizeof error->text, "%s", cause);
    return false;
}

static bool has_odd_character(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ' || text[i] == '\\' || text[i] == ':') {
            return true;
        }
    }
    return utf8_valid_length(text, length) != length;
}

static bool tidy_name(const char *given, char name[PLATFORM_PATH_SIZE], platform_error *error) {
    size_t length = strlen(given);
    if (length >= PLATFORM_PATH_SIZE) {
        return object_to(error, "the path is too long");
    }
    if (given[0] == '/' || has_odd_character(given, length)) {
        return object_to(error, "give a path relative to the project, with forward slashes");
    }
    size_t end = 0;
    for (const char *part = given; *part != '\0'; part += strspn(part, "/")) {
        length = strcspn(part, "/");
        if (part[0] == '.' && length > 1) {
            return object_to(error, length == 2 && part[1] == '.'
                                        ? "it has \"..\", and a path must stay inside the project"
                                        : "hidden files and folders are closed to tools");
        }
        if (part[0] != '.') {
            name[end] = '/';
            end += end > 0;
            memcpy(name + end, part, length);
            end += length;
        }
        part += length;
    }
    name[end] = '\0';
    return end > 0 || object_to(error, "it names no file");
}

/* `rest` begins with a name that could not be followed. If the folder lists it, it is a link. */
static bool check_is_free(const instar_allocator *allocator, const char *folder, const char *rest,
                          platform_error *error) {
    folder_listing names;
    if (!platform_list_folder(allocator, folder, &names, error)) {
        return false;
    }
    instar_text name = {rest, strcspn(rest, "/")};
    bool is_free = true;
    for (size_t i = 0; is_free && i < names.count; i++) {
        is_free = !text_is(name, names.items[i]);
    }
    folder_listing_free(allocator, &names);
    return is_free || object_to(error, "it goes through a link that leads nowhere");
}

/* Follows the longest start of the name that exists, and gives the rest. NULL on failure. */
static const char *resolve_existing(const char *root, project_path *path, platform_error *error) {
    char start[PLATFORM_PATH_SIZE];
    size_t length = strlen(path->name);
    memcpy(start, path->name, length + 1);
    while (!path_resolve_within(root, start, path->real, error)) {
        if (error->fault != PLATFORM_FAULT_MISSING || length == 0) {
            return NULL;
        }
        const char *slash = strrchr(start, '/');
        length = slash ? (size_t)(slash - start) : 0;
        start[length] = '\0';
    }
    return path->name + length + (path->name[length] == '/');
}

bool path_locate(const instar_allocator *allocator, const char *root, const char *given,
                 project_path *path, platform_error *error) {
    const char *rest =
        tidy_name(given, path->name, error) ? resolve_existing(root, path, error) : NULL;
    if (!rest) {
        return false;
    }
    const char *below = path_within(root, path->real);
    if (below[0] == '.' || strstr(below, "/.")) {
        return object_to(error, "it leads to a hidden file or folder, which is closed to tools");
    }
    path->exists = rest[0] == '\0';
    path->has_folder = !strchr(rest, '/');
    if (!path->exists) {
        return check_is_free(allocator, path->real, rest, error) &&
               (path_join(path->real, path->real, rest) ||
                object_to(error, "the path is too long"));
    }
    file_status status;
    return platform_file_status(path->real, &status, error) &&
           (status.kind == FILE_KIND_REGULAR || object_to(error, "it is not a file"));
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
