#include "tools/project_files.h"

#include "edit/paths.h"
#include "tools/paging.h"

enum {
    MAX_FOLDERS = 10000, /* links can make a small tree endless */
};

typedef struct name_search {
    page list;
    file_family family;
    const char *root;
    char path[PLATFORM_PATH_SIZE]; /* within the project; it grows and shrinks with the walk */
    size_t folders;
} name_search;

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

static bool search_folder(name_search *search, const char *real, size_t depth);

static bool search_entry(name_search *search, size_t depth) {
    char real[PLATFORM_PATH_SIZE];
    platform_error error;
    file_status status;
    if (!path_resolve_within(search->root, search->path, real, &error) ||
        !platform_file_status(real, &status, &error)) {
        return true;
    }
    if (status.kind == FILE_KIND_FOLDER) {
        return depth == INSTAR_MAX_PROJECT_DEPTH || search->folders++ >= MAX_FOLDERS ||
               search_folder(search, real, depth + 1);
    }
    if (path_ends_with(search->path, search->family.ending) && page_takes(&search->list)) {
        search->path[strlen(search->path) - strlen(search->family.ending)] = '\0';
        json_write_string(search->list.call->result,
                          search->path + strlen(search->family.folder) + 1);
    }
    return true;
}

static bool search_folder(name_search *search, const char *real, size_t depth) {
    tool_call *call = search->list.call;
    const instar_allocator *allocator = engine_allocator(call->engine);
    folder_listing names;
    platform_error error;
    if (!platform_list_folder(allocator, real, &names, &error)) {
        return tool_fail(call, "cannot list %s: %s", search->path, error.text);
    }
    size_t length = strlen(search->path);
    bool is_good = true;
    for (size_t i = 0; is_good && i < names.count; i++) {
        if (names.items[i][0] != '.' && path_join(search->path, search->path, names.items[i])) {
            is_good = search_entry(search, depth);
        }
        search->path[length] = '\0';
    }
    folder_listing_free(allocator, &names);
    return is_good;
}

bool project_files_put_names(tool_call *call, file_family family) {
    name_search search = {.family = family, .root = tool_project_root(call)};
    if (!search.root || !page_begin(&search.list, call)) {
        return false;
    }
    path_join(search.path, "", family.folder);
    json_put_array(call->result, family.folder);
    bool is_done = search_entry(&search, 0);
    json_end_array(call->result);
    return is_done && page_end(&search.list);
}
