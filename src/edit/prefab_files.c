#include "edit/prefab_files.h"

#include "base/suggestion.h"
#include "edit/paths.h"
#include "edit/scene_files.h"
#include "files/prefab_update.h"
#include "files/scene_format.h"

#include <stdio.h>

/* A prefab is a scene file, and may be named as one. */
static const char *const endings[] = {PREFAB_ENDING, SCENE_ENDING};

static prefab_file *file_for(prefab_files *files, const char *name) {
    const instar_allocator *allocator = &files->engine->allocator;
    for (size_t i = 0; i < files->all.count; i++) {
        if (strcmp(files->all.items[i]->name, name) == 0) {
            return files->all.items[i];
        }
    }
    prefab_file *file = memory_allocate_zeroed(allocator, 1, sizeof *file);
    if (!file || !ARRAY_PUSH(allocator, &files->all, file)) {
        memory_free(allocator, file);
        return NULL;
    }
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    file->watched.errors.lines.allocator = allocator;
    return file;
}

/* If there is no such file, `label` is the name that one would have. */
static bool locate(const prefab_files *files, const char *name, char label[PLATFORM_PATH_SIZE],
                   char real[PLATFORM_PATH_SIZE], platform_error *error) {
    for (size_t i = 0; i <= COUNT_OF(endings); i++) {
        (void)snprintf(label, PLATFORM_PATH_SIZE, PREFABS_FOLDER "/%s%s", name,
                       endings[i % COUNT_OF(endings)]);
        if (path_resolve_within(files->root, label, real, error)) {
            return true;
        }
    }
    return false;
}

static void suggest_name(prefab_files *files, const char *name) {
    const instar_allocator *allocator = &files->engine->allocator;
    const char *slash = strrchr(name, '/');
    char label[PLATFORM_PATH_SIZE];
    char folder[PLATFORM_PATH_SIZE];
    platform_error error;
    folder_listing names;
    path_folder_of(files->label, label);
    if (!path_resolve_within(files->root, label, folder, &error) ||
        !platform_list_folder(allocator, folder, &names, NULL)) {
        return;
    }
    suggestion search = {.typed = instar_value_string(slash ? slash + 1 : name).as.text};
    for (size_t i = 0; i < names.count; i++) {
        if (path_ends_with(names.items[i], PREFAB_ENDING)) {
            names.items[i][strlen(names.items[i]) - strlen(PREFAB_ENDING)] = '\0';
            suggestion_offer(&search, names.items[i]);
        }
    }
    refuse_with_suggestion(&files->problem, search.best);
    folder_listing_free(allocator, &names);
}

static const char *find(void *user, const char *name, instar_scene_source *source) {
    prefab_files *files = user;
    prefab_file *file = file_for(files, name);
    char real[PLATFORM_PATH_SIZE];
    platform_error error = {.fault = PLATFORM_FAULT_OUT_OF_MEMORY};
    if (file && locate(files, name, files->label, real, &error) &&
        platform_read_file(real, SCENE_MAX_BYTES, &files->text, &error)) {
        *source = (instar_scene_source){files->label, {files->text.data, files->text.length}};
        watched_file_accept(&file->watched, real, source->text);
        return NULL;
    }
    if (error.fault == PLATFORM_FAULT_OUT_OF_MEMORY) {
        return PREFAB_STORE_OUT_OF_MEMORY;
    }
    bool has_ending = path_ends_with(name, ".json");
    refuse(&files->problem, INSTAR_ERROR_FILE, "%s: %s%s", files->label, error.text,
           has_ending ? "; name it without folder and ending" : "");
    if (!has_ending) {
        suggest_name(files, name);
    }
    return files->problem.text;
}

static const char *save(void *user, const char *name, instar_text text) {
    prefab_files *files = user;
    prefab_file *file = file_for(files, name);
    if (!file) {
        return PREFAB_STORE_OUT_OF_MEMORY;
    }
    project_path path;
    platform_error error;
    char folder[PLATFORM_PATH_SIZE];
    locate(files, name, files->label, path.real, &error);
    bool is_saved =
        path_locate(&files->engine->allocator, files->root, files->label, &path, &error);
    if (is_saved) {
        path_folder_of(path.real, folder);
        is_saved = (path.has_folder || platform_make_folders(folder, &error)) &&
                   platform_replace_file(path.real, text.data, text.length, &error);
    }
    if (!is_saved) {
        refuse(&files->problem, INSTAR_ERROR_FILE, "%s: %s", files->label, error.text);
        return files->problem.text;
    }
    watched_file_accept(&file->watched, path.real, text);
    return NULL;
}

void prefab_files_start(prefab_files *files, instar_engine *engine, const char *root) {
    files->engine = engine;
    files->root = root;
    files->text.allocator = &engine->allocator;
    instar_prefab_set_store(engine,
                            (instar_prefab_store){.find = find, .save = save, .user = files});
}

void prefab_files_free(prefab_files *files) {
    if (!files->engine) {
        return;
    }
    instar_prefab_set_store(files->engine, (instar_prefab_store){0});
    for (size_t i = 0; i < files->all.count; i++) {
        text_buffer_free(&files->all.items[i]->watched.errors.lines);
        memory_free(&files->engine->allocator, files->all.items[i]);
    }
    ARRAY_FREE(&files->engine->allocator, &files->all);
    text_buffer_free(&files->text);
}

typedef struct prefab_reload {
    instar_engine *engine;
    const char *name;
} prefab_reload;

static bool apply(void *user, instar_scene_source source, patch_counts *counts) {
    const prefab_reload *reload = user;
    prefab_replacement replacement = {.name = reload->name, .source = source};
    bool is_replaced = prefab_replace_with(reload->engine, &replacement);
    *counts = replacement.counts;
    return is_replaced;
}

static bool poll_file(const prefab_files *files, prefab_file *file, bool retries, double now) {
    char label[PLATFORM_PATH_SIZE];
    char real[PLATFORM_PATH_SIZE];
    platform_error error;
    bool exists = locate(files, file->name, label, real, &error);
    return watched_file_poll(&file->watched,
                             &(file_poll){files->engine, exists ? real : "", label, now, retries,
                                          apply, &(prefab_reload){files->engine, file->name}});
}

/* Files that were saved together may load only after one another. */
size_t prefab_files_poll(prefab_files *files, bool retries, double now) {
    size_t changes = 0;
    for (size_t before = SIZE_MAX; changes != before; retries = true) {
        before = changes;
        for (size_t i = 0; i < files->all.count; i++) {
            changes += poll_file(files, files->all.items[i], retries, now);
        }
    }
    return changes;
}
