/* Listing a project's files. */
#include "edit/paths.h"
#include "tools/builtin_tools.h"
#include "tools/file_names.h"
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

static bool is_wanted(const tool_call *call, const char *kind) {
    return !tool_argument(call, "kind") || strcmp(tool_text(call, "kind"), kind) == 0;
}

static void put_scripts(page *list) {
    tool_call *call = list->call;
    json_put_array(call->result, "scripts");
    const char *path = NULL;
    for (size_t i = 0; (path = instar_editor_script_at(call->editor, i)) != NULL; i++) {
        if (page_takes(list)) {
            json_write_string(call->result, path);
        }
    }
    json_end_array(call->result);
}

static bool put_family(name_search *search, file_family family) {
    tool_call *call = search->list.call;
    if (!is_wanted(call, family.folder)) {
        return true;
    }
    search->family = family;
    path_join(search->path, "", family.folder);
    json_put_array(call->result, family.folder);
    bool is_done = search_entry(search, 0);
    json_end_array(call->result);
    return is_done;
}

static bool file_list(tool_call *call) {
    name_search search = {.root = tool_project_root(call)};
    if (!search.root || !page_begin(&search.list, call)) {
        return false;
    }
    if (is_wanted(call, "scripts")) {
        put_scripts(&search.list);
    }
    return put_family(&search, SCENE_FILES) && put_family(&search, PREFAB_FILES) &&
           page_end(&search.list);
}

const builtin_tool file_tools[] = {
    {"file_list", file_list},
    {NULL, NULL},
};
