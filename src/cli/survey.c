#include "cli/survey.h"

#include "base/hash.h"
#include "core/engine.h"
#include "edit/paths.h"
#include "edit/prefab_files.h"
#include "edit/scene_files.h"
#include "edit/script_scan.h"
#include "edit/settings.h"
#include "files/scene_format.h"

#include <instar/object.h>
#include <instar/prefab.h>

static bool is_scene_file(const char *name) {
    return path_ends_with(name, SCENE_ENDING) || path_ends_with(name, PREFAB_ENDING);
}

static bool add_file(void *user, const char *name, const file_status *status) {
    (void)status;
    survey *work = user;
    const instar_allocator *allocator = engine_allocator(work->opened.engine);
    survey_file file = {memory_duplicate_text(allocator, name, strlen(name)),
                        path_within(PREFABS_FOLDER, name) && is_scene_file(name)};
    if (!file.name || !ARRAY_PUSH(allocator, &work->files, file)) {
        memory_free(allocator, file.name);
        return false;
    }
    work->prefab_count += file.is_prefab;
    return true;
}

static bool is_listed(const survey *work, const char *name) {
    char wanted[PLATFORM_PATH_SIZE];
    char real[PLATFORM_PATH_SIZE];
    if (!path_resolve_within(work->root, name, wanted, &(platform_error){0})) {
        return false;
    }
    for (size_t i = 0; i < work->files.count; i++) {
        if (path_resolve_within(work->root, work->files.items[i].name, real,
                                &(platform_error){0}) &&
            strcmp(real, wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* instar.json may name one that lies elsewhere, or has another ending. */
static bool add_first_scene(survey *work) {
    instar_engine *engine = work->opened.engine;
    project_settings settings = {0};
    text_buffer problems = {.allocator = engine_allocator(engine)};
    settings_read(work->root, &settings, &problems); /* they have been logged */
    text_buffer_free(&problems);
    return settings.scene[0] == '\0' || is_listed(work, settings.scene) ||
           add_file(work, settings.scene, NULL);
}

static bool is_new_message(survey *work, const char *message) {
    const instar_allocator *allocator = engine_allocator(work->opened.engine);
    hash_index *index = &work->messages_by_hash;
    uint64_t hash = hash_bytes(message, strlen(message), 0);
    hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t found; (found = hash_index_next(index, &probe)) != 0;) {
        if (work->messages.items[found - 1] == hash) {
            return false;
        }
    }
    if (hash_index_reserve(allocator, index, work->messages.count + 1) &&
        ARRAY_PUSH(allocator, &work->messages, hash)) {
        hash_index_insert(index, hash, (uint32_t)work->messages.count);
    }
    return true;
}

static void log_once(void *user, instar_log_level level, const char *message) {
    survey *work = user;
    size_t length = work->loading ? strlen(work->loading) : 0;
    work->has_migrated |= length > 0 && strncmp(message, work->loading, length) == 0 &&
                          strncmp(message + length, SCENE_MIGRATED, strlen(SCENE_MIGRATED)) == 0;
    if (!is_new_message(work, message)) {
        return;
    }
    if (work->prints_reports && level != INSTAR_LOG_ERROR) {
        console_print(work->opened.output, "%s", message);
    } else {
        console_log(work->opened.output, level, "%s", message);
    }
}

bool survey_open(survey *work, const arguments *given, console *output) {
    *work = (survey){0};
    instar_project_desc desc = {.folder = given->operand,
                                .content = INSTAR_PROJECT_SCRIPTS,
                                .ignores_wrong_settings = true};
    if (!game_open(&work->opened, &desc, given, output)) {
        return false;
    }
    instar_engine *engine = work->opened.engine;
    instar_scene_file_options options = console_scene_options(output);
    options.is_strict = given->strict;
    options.lists_every_problem = true;
    instar_scene_set_file_options(engine, options);
    engine->logger = (instar_logger){log_once, work};
    instar_engine_set_mode(engine, INSTAR_MODE_EDIT);
    work->text.allocator = engine_allocator(engine);
    bool is_open = platform_real_path(given->operand, work->root, NULL) &&
                   folder_scan(engine, work->root, PREFABS_FOLDER, is_scene_file, add_file, work) &&
                   folder_scan(engine, work->root, "scenes", is_scene_file, add_file, work) &&
                   add_first_scene(work);
    if (!is_open) {
        engine_out_of_memory(engine, "list the project's files");
        survey_close(work);
    }
    return is_open;
}

void survey_close(survey *work) {
    const instar_allocator *allocator = engine_allocator(work->opened.engine);
    for (size_t i = 0; i < work->files.count; i++) {
        memory_free(allocator, work->files.items[i].name);
    }
    ARRAY_FREE(allocator, &work->files);
    text_buffer_free(&work->text);
    ARRAY_FREE(allocator, &work->messages);
    hash_index_free(allocator, &work->messages_by_hash);
    work->opened.engine->logger = console_logger(work->opened.output);
    game_close(&work->opened);
}

static void show_file(const survey *work, size_t position) {
    char status[CONSOLE_STATUS_SIZE];
    (void)snprintf(status, sizeof status, "file %zu of %zu", position + 1, work->files.count);
    console_show_status(work->opened.output, status);
}

bool survey_load(survey *work, size_t position) {
    instar_engine *engine = work->opened.engine;
    const char *name = work->files.items[position].name;
    show_file(work, position);
    work->loading = name;
    work->has_migrated = false;
    if (work->scene.id != 0) {
        instar_scene_destroy(engine, work->scene);
    }
    work->scene = instar_scene_create(engine, "main");
    char path[PLATFORM_PATH_SIZE];
    platform_error error;
    if (!path_resolve_within(work->root, name, path, &error) ||
        !platform_read_file(path, SCENE_MAX_BYTES, &work->text, &error)) {
        return engine_fail(engine, INSTAR_ERROR_FILE, "cannot load %s: %s", name, error.text);
    }
    /* `migrate` writes the ids that the load makes, and no other file may ever get the same. */
    id_source_stir(&engine->objects.id_source, name, strlen(name));
    id_source_stir(&engine->objects.id_source, work->text.data, work->text.length);
    return instar_scene_load_text(engine, work->scene, name, work->text.data, work->text.length);
}

bool survey_load_prefab(survey *work, size_t position) {
    char name[PLATFORM_PATH_SIZE];
    const char *file = path_within(PREFABS_FOLDER, work->files.items[position].name);
    size_t ending = strlen(path_ends_with(file, PREFAB_ENDING) ? PREFAB_ENDING : SCENE_ENDING);
    (void)snprintf(name, sizeof name, "%.*s", (int)(strlen(file) - ending), file);
    show_file(work, position);
    return instar_prefab_text(work->opened.engine, name).data != NULL;
}
