#include "edit/script_scan.h"

#include "core/errors.h"
#include "edit/paths.h"

#include <instar/project.h>

typedef struct scan {
    instar_engine *engine;
    const char *root;
    const char *folder;
    bool (*is_wanted)(const char *name);
    script_visitor *visit;
    void *user;
    char top[PLATFORM_PATH_SIZE];  /* the real path of `folder` */
    char path[PLATFORM_PATH_SIZE]; /* of the entry in hand */
    size_t name_start;             /* where the part of `path` below the root begins */
    ARRAY(file_status) linked;     /* the folders outside `top` that have been entered */
} scan;

bool has_script_extension(const char *name) {
    return path_ends_with(name, ".luau") || path_ends_with(name, ".lua");
}

/* Most editors' files end in something else than a script does. These are the ones that do not. */
bool script_scan_ignores(const char *name) {
    static const char *const beginnings[] = {".", "#", "~", "flycheck_"};
    static const char *const parts[] = {".d.lua",    ".bak.lua",  ".tmp.lua",
                                        ".orig.lua", "_flymake.", "_BACKUP_",
                                        "_BASE_",    "_LOCAL_",   "_REMOTE_"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++) {
        if (strncmp(name, beginnings[i], strlen(beginnings[i])) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(name, parts[i])) {
            return true;
        }
    }
    return path_ends_with(name, "~");
}

static bool pass_over(scan *walk, const platform_error *error) {
    if (error->fault == PLATFORM_FAULT_OTHER) {
        engine_log(walk->engine, INSTAR_LOG_ERROR, "cannot look for %s in %s: %s", walk->folder,
                   walk->path + walk->name_start, error->text);
    }
    return error->fault != PLATFORM_FAULT_OUT_OF_MEMORY;
}

static bool scan_folder(scan *walk, int depth);

static bool was_entered(const scan *walk, const file_status *folder) {
    for (size_t i = 0; i < walk->linked.count; i++) {
        const file_status *other = &walk->linked.items[i];
        if (other->device == folder->device && other->inode == folder->inode) {
            return true;
        }
    }
    return false;
}

/* Links may not make the scan loop, nor give one folder two names. */
static bool enter_folder(scan *walk, const file_status *status, int depth) {
    const char *name = walk->path + walk->name_start;
    char real[PLATFORM_PATH_SIZE];
    platform_error error;
    if (!path_resolve_within(walk->root, name, real, &error)) {
        return pass_over(walk, &error);
    }
    const char *below = path_within(walk->top, real);
    if (below ? strcmp(below, name + strlen(walk->folder) + 1) != 0
              : path_within(real, walk->top) || was_entered(walk, status)) {
        return true;
    }
    if (depth > INSTAR_MAX_PROJECT_DEPTH) {
        engine_log(walk->engine, INSTAR_LOG_ERROR,
                   "cannot look for %s in %s: folders may nest %d deep", walk->folder, name,
                   INSTAR_MAX_PROJECT_DEPTH);
        return true;
    }
    return (below || ARRAY_PUSH(engine_allocator(walk->engine), &walk->linked, *status)) &&
           scan_folder(walk, depth);
}

static bool scan_entry(scan *walk, int depth) {
    file_status status;
    if (!platform_file_status(walk->path, &status, NULL)) {
        return true; /* it has just gone, or is a link to nothing */
    }
    if (status.kind == FILE_KIND_FOLDER) {
        return enter_folder(walk, &status, depth + 1);
    }
    return status.kind != FILE_KIND_REGULAR || !walk->is_wanted(walk->path) ||
           walk->visit(walk->user, walk->path + walk->name_start, &status);
}

static bool scan_folder(scan *walk, int depth) {
    const instar_allocator *allocator = engine_allocator(walk->engine);
    folder_listing names;
    platform_error error;
    if (!platform_list_folder(allocator, walk->path, &names, &error)) {
        return pass_over(walk, &error);
    }
    size_t length = strlen(walk->path);
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < names.count; i++) {
        if (!script_scan_ignores(names.items[i]) &&
            path_join(walk->path, walk->path, names.items[i])) {
            is_whole = scan_entry(walk, depth);
            walk->path[length] = '\0';
        }
    }
    folder_listing_free(allocator, &names);
    return is_whole;
}

bool folder_scan(instar_engine *engine, const char *root, const char *folder,
                 bool (*is_wanted)(const char *name), script_visitor *visit, void *user) {
    scan walk = {.engine = engine,
                 .root = root,
                 .folder = folder,
                 .is_wanted = is_wanted,
                 .visit = visit,
                 .user = user};
    if (!path_join(walk.path, root, folder)) {
        return true;
    }
    walk.name_start = strlen(walk.path) - strlen(folder);
    platform_error error;
    bool is_whole = path_resolve_within(root, folder, walk.top, &error) ? scan_folder(&walk, 0)
                                                                        : pass_over(&walk, &error);
    ARRAY_FREE(engine_allocator(engine), &walk.linked);
    return is_whole;
}

bool script_scan(instar_engine *engine, const char *root, script_visitor *visit, void *user) {
    return folder_scan(engine, root, SCRIPTS_FOLDER, has_script_extension, visit, user);
}
