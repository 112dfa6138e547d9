#include "edit/watched_file.h"

#include "base/hash.h"
#include "files/scene_format.h"

static uint64_t hash_text(instar_text text) {
    return hash_bytes(text.data, text.length, 0) | 1;
}

void watched_file_accept(watched_file *file, const char *path, instar_text text) {
    file_watch_look(&file->watch, path, 0);
    /* It may have been saved again since it was read, so the next poll compares once more. */
    file->watch.is_changed = true;
    file->watch.changed_at = 0;
    file->watch.accepted_size = text.length;
    file->hash = hash_text(text);
    file->is_failed = false;
    held_errors_reset(&file->errors);
}

bool watched_file_has(const watched_file *file, instar_text text) {
    return file->hash == hash_text(text);
}

bool watched_file_read(instar_engine *engine, const char *path, const char *label,
                       text_buffer *text) {
    platform_error error;
    return platform_read_file(path, SCENE_MAX_BYTES, text, &error) ||
           engine_fail(engine,
                       error.fault == PLATFORM_FAULT_OUT_OF_MEMORY ? INSTAR_ERROR_OUT_OF_MEMORY
                                                                   : INSTAR_ERROR_FILE,
                       "cannot load %s: %s", label, error.text);
}

static bool follow(watched_file *file, const file_poll *poll, bool is_news) {
    instar_engine *engine = poll->engine;
    text_buffer buffer = {.allocator = &engine->allocator};
    patch_counts counts = {0};
    file_watch_accept(&file->watch);
    held_errors_begin(&file->errors, engine);
    bool is_read = watched_file_read(engine, poll->path, poll->label, &buffer);
    instar_text text = {buffer.data, buffer.length};
    bool is_same = is_read && watched_file_has(file, text);
    bool is_applied = is_read && !is_same &&
                      poll->apply(poll->user, (instar_scene_source){poll->label, text}, &counts);
    held_errors_end(&file->errors, engine);
    file->is_failed = !is_same && !is_applied;
    if (!file->is_failed) {
        file->errors.reported_hash = 0;
        held_errors_report(&file->errors, engine); /* those of callbacks */
    }
    if (is_applied && is_news && file->hash == 0) {
        engine_log(engine, INSTAR_LOG_INFO, "loaded %s", poll->label);
    } else if (is_applied && is_news) {
        engine_log(engine, INSTAR_LOG_INFO, "reloaded %s: %zu changed, %zu added, %zu removed",
                   poll->label, counts.changed, counts.added, counts.removed);
    }
    file->hash = is_applied ? hash_text(text) : file->hash;
    text_buffer_free(&buffer);
    return is_applied;
}

void watched_file_load(watched_file *file, const file_poll *poll) {
    follow(file, poll, false);
    held_errors_report(&file->errors, poll->engine);
}

bool watched_file_poll(watched_file *file, const file_poll *poll) {
    file_watch *watch = &file->watch;
    file_watch_look(watch, poll->path, poll->now);
    bool is_due =
        watch->is_changed ? file_watch_is_due(watch, poll->now) : file->is_failed && poll->retries;
    bool is_applied = watch->is_present && is_due && follow(file, poll, true);
    if (!file_watch_is_at_rest(watch, poll->now)) {
        return is_applied;
    }
    held_errors_report(&file->errors, poll->engine);
    if (!watch->is_present && watch->is_changed) {
        file_watch_accept(watch);
        if (file->hash != 0) {
            engine_log(poll->engine, INSTAR_LOG_WARNING,
                       "%s is gone; the running game keeps what it held", poll->label);
        }
    }
    return is_applied;
}
