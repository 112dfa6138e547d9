#include "edit/script_files.h"

#include "base/hash.h"
#include "core/errors.h"
#include "edit/paths.h"
#include "edit/script_scan.h"

#include <instar/project.h>

/* Some file systems keep times to two seconds, so a second save that soon may leave the status as
 * it was. Mending a file's permissions leaves it so too. */
#define REREAD_SECONDS 2.1

static uint64_t name_hash(const char *name) {
    return hash_bytes(name, strlen(name), 0);
}

/* Never zero. */
static uint64_t text_hash(const char *text, size_t length) {
    return hash_bytes(text, length, 0) | 1;
}

static uint64_t content_hash(const text_buffer *text) {
    return text_hash(text_buffer_text(text), text->length);
}

static script_file *lookup(const script_files *files, const char *name) {
    hash_probe probe = hash_index_probe(&files->by_name, name_hash(name));
    for (uint32_t number; (number = hash_index_next(&files->by_name, &probe)) != 0;) {
        if (strcmp(files->all.items[number - 1]->name, name) == 0) {
            return files->all.items[number - 1];
        }
    }
    return NULL;
}

static void free_file(const instar_allocator *allocator, script_file *file) {
    text_buffer_free(&file->text);
    text_buffer_free(&file->errors.lines);
    memory_free(allocator, file->name);
    memory_free(allocator, file);
}

static script_file *add(script_files *files, const char *name) {
    const instar_allocator *allocator = engine_allocator(files->engine);
    size_t total = files->all.count + 1;
    if (!ARRAY_RESERVE(allocator, &files->all, total) ||
        !hash_index_reserve(allocator, &files->by_name, total)) {
        return NULL;
    }
    script_file *file = memory_allocate(allocator, sizeof *file);
    if (!file) {
        return NULL;
    }
    *file = (script_file){
        .name = memory_duplicate_text(allocator, name, strlen(name)),
        .text.allocator = allocator,
        .errors.lines.allocator = allocator,
    };
    if (!file->name) {
        free_file(allocator, file);
        return NULL;
    }
    files->all.items[files->all.count++] = file;
    hash_index_insert(&files->by_name, name_hash(name), (uint32_t)total);
    return file;
}

script_file *script_files_watch(script_files *files, const char *name) {
    script_file *file = lookup(files, name);
    return file || files->all.count >= INSTAR_MAX_PROJECT_SCRIPTS ? file : add(files, name);
}

void script_files_remove(script_files *files, size_t position) {
    script_file *file = files->all.items[position];
    script_file *last = files->all.items[files->all.count - 1];
    hash_index_remove(&files->by_name, name_hash(file->name), (uint32_t)position + 1);
    if (last != file) {
        hash_index_remove(&files->by_name, name_hash(last->name), (uint32_t)files->all.count);
        hash_index_insert(&files->by_name, name_hash(last->name), (uint32_t)position + 1);
    }
    files->all.items[position] = last;
    files->all.count--;
    free_file(engine_allocator(files->engine), file);
}

static bool read_within(const char *root, const char *name, text_buffer *text,
                        platform_error *error) {
    char real[PLATFORM_PATH_SIZE];
    file_status status;
    if (!path_resolve_within(root, name, real, error) ||
        !platform_file_status(real, &status, error)) {
        return false;
    }
    if (status.kind != FILE_KIND_REGULAR) {
        *error = (platform_error){.text = "it is not a file"}; /* a pipe would block */
        return false;
    }
    return platform_read_file(real, INSTAR_MAX_SCRIPT_FILE_BYTES, text, error);
}

void script_file_set_loaded(script_file *file, uint64_t hash) {
    file->loaded_hash = hash;
    if (hash == file->text_hash) {
        file->state = SCRIPT_CURRENT;
        text_buffer_free(&file->text);
        held_errors_reset(&file->errors);
    }
}

void script_files_read(script_files *files, script_file *file, double now) {
    bool is_new_save = file->watch.is_changed;
    file_watch_accept(&file->watch);
    file->reread_at = is_new_save ? now + REREAD_SECONDS : 0;
    platform_error error;
    if (!read_within(files->root, file->name, &file->text, &error)) {
        file->state = SCRIPT_UNREADABLE;
        file->text_hash = 0;
        file->reread_at = now + REREAD_SECONDS;
        held_errors_begin(&file->errors, files->engine);
        engine_fail(files->engine, INSTAR_ERROR_FILE, "cannot read %s: %s", file->name, error.text);
        held_errors_end(&file->errors, files->engine);
        return;
    }
    uint64_t previous_hash = file->text_hash;
    file->text_hash = content_hash(&file->text);
    if (file->text_hash == file->loaded_hash) {
        if (file->errors.reported_hash != 0) {
            engine_log(files->engine, INSTAR_LOG_INFO, "%s is back to the version that is running",
                       file->name);
        }
        script_file_set_loaded(file, file->loaded_hash);
    } else if (is_new_save || file->text_hash != previous_hash) {
        file->state = SCRIPT_NEW_TEXT;
        held_errors_reset(&file->errors);
    }
}

void script_files_note_written(script_files *files, script_file *file, instar_text text) {
    char path[PLATFORM_PATH_SIZE];
    double now = platform_clock();
    script_files_settle_offers(files);
    file->text_hash = text_hash(text.data, text.length);
    script_file_set_loaded(file, file->text_hash);
    if (path_join(path, files->root, file->name)) {
        file_watch_look(&file->watch, path, now);
        file_watch_accept(&file->watch);
    }
    file->reread_at = now + REREAD_SECONDS;
    files->written++;
}

/* The engine's finder. What it gives out is watched from then on, wherever in the project it is. */
static bool find(void *user, const char *name, instar_text *source) {
    script_files *files = user;
    platform_error error;
    if (!has_script_extension(name) || !read_within(files->root, name, &files->offered, &error)) {
        return false;
    }
    script_file *file = script_files_watch(files, name);
    if (!file) {
        return false;
    }
    files->open_offers += file->offered_hash == 0;
    file->offered_hash = content_hash(&files->offered);
    *source = (instar_text){text_buffer_text(&files->offered), files->offered.length};
    return true;
}

void script_files_settle_offers(script_files *files) {
    for (size_t i = 0; files->open_offers > 0 && i < files->all.count; i++) {
        script_file *file = files->all.items[i];
        if (file->offered_hash == 0) {
            continue;
        }
        if (instar_script_is_loaded(files->engine, file->name)) {
            script_file_set_loaded(file, file->offered_hash);
        }
        file->offered_hash = 0;
        files->open_offers--;
    }
}

typedef struct sighting {
    script_files *files;
    double now;
    bool is_over_limit;
} sighting;

static bool note_sighting(void *user, const char *name, const file_status *status) {
    sighting *seen = user;
    script_file *file = lookup(seen->files, name);
    if (!file && seen->files->all.count >= INSTAR_MAX_PROJECT_SCRIPTS) {
        seen->is_over_limit = true;
        return true;
    }
    file = file ? file : add(seen->files, name);
    if (file) {
        file->last_scan = seen->files->scan_count;
        file_watch_update(&file->watch, status, seen->now);
    }
    return file != NULL;
}

static bool scan_for_scripts(script_files *files, double now) {
    sighting seen = {.files = files, .now = now};
    held_errors_begin(&files->scan_errors, files->engine);
    bool is_whole = script_scan(files->engine, files->root, note_sighting, &seen);
    if (seen.is_over_limit) {
        engine_log(files->engine, INSTAR_LOG_ERROR,
                   "a project may have %d scripts, and this one has more; the rest are left out",
                   INSTAR_MAX_PROJECT_SCRIPTS);
    }
    held_errors_end(&files->scan_errors, files->engine);
    if (files->scan_errors.lines.length == 0) {
        held_errors_reset(&files->scan_errors);
    }
    held_errors_report(&files->scan_errors, files->engine);
    return is_whole;
}

bool script_files_look(script_files *files, bool find_new, double now) {
    files->scan_count++;
    bool is_whole = !find_new || scan_for_scripts(files, now);
    /* Only its own status can say that a file is gone, so a failed scan unloads nothing. */
    for (size_t i = 0; i < files->all.count; i++) {
        script_file *file = files->all.items[i];
        char path[PLATFORM_PATH_SIZE];
        if (file->last_scan != files->scan_count && path_join(path, files->root, file->name)) {
            file_watch_look(&file->watch, path, now);
        }
    }
    return is_whole;
}

bool script_files_start(script_files *files, instar_engine *engine, const char *root) {
    *files = (script_files){
        .engine = engine,
        .root = root,
        .scan_errors.lines.allocator = engine_allocator(engine),
        .offered.allocator = engine_allocator(engine),
    };
    return instar_script_set_finder(engine, (instar_script_finder){find, files});
}

void script_files_free(script_files *files) {
    const instar_allocator *allocator = engine_allocator(files->engine);
    instar_script_set_finder(files->engine, (instar_script_finder){0});
    for (size_t i = 0; i < files->all.count; i++) {
        free_file(allocator, files->all.items[i]);
    }
    ARRAY_FREE(allocator, &files->all);
    hash_index_free(allocator, &files->by_name);
    text_buffer_free(&files->scan_errors.lines);
    text_buffer_free(&files->offered);
}
