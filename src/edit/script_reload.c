#include "edit/script_reload.h"

#include "core/errors.h"

#include <instar/script.h>
#include <stdlib.h>

#define LONGEST_WAIT_SECONDS 2.0

enum {
    MAX_JOINT_ATTEMPTS = 8, /* each leaves out one more broken script */
};

/* The files that have a text to load, in order of path. The lists have room for all of them. */
typedef struct reload {
    script_files *files;
    ARRAY(script_file *) waiting;
    ARRAY(script_file *) batch;
    ARRAY(instar_script_source) sources;
    bool is_first; /* the project is being opened */
} reload;

static bool is_waiting(const script_file *file) {
    bool has_text = file->state == SCRIPT_NEW_TEXT || file->state == SCRIPT_FAILED;
    return has_text && !file->watch.is_changed;
}

static int compare_names(const void *first, const void *second) {
    return strcmp((*(script_file *const *)first)->name, (*(script_file *const *)second)->name);
}

static bool reload_prepare(reload *work) {
    const instar_allocator *allocator = engine_allocator(work->files->engine);
    for (size_t i = 0; i < work->files->all.count; i++) {
        script_file *file = work->files->all.items[i];
        if (is_waiting(file) && !ARRAY_PUSH(allocator, &work->waiting, file)) {
            return false;
        }
    }
    if (work->waiting.count > 1) {
        qsort(work->waiting.items, work->waiting.count, sizeof(script_file *), compare_names);
    }
    return ARRAY_RESERVE(allocator, &work->batch, work->waiting.count) &&
           ARRAY_RESERVE(allocator, &work->sources, work->waiting.count);
}

static void reload_free(reload *work) {
    const instar_allocator *allocator = engine_allocator(work->files->engine);
    ARRAY_FREE(allocator, &work->waiting);
    ARRAY_FREE(allocator, &work->batch);
    ARRAY_FREE(allocator, &work->sources);
}

static size_t count_waiting(const reload *work) {
    size_t count = 0;
    for (size_t i = 0; i < work->waiting.count; i++) {
        count += is_waiting(work->waiting.items[i]);
    }
    return count;
}

/* Loads some files as one change. After a failure the reasons are in `errors`. */
static bool attempt(reload *work, script_file *const *batch, size_t count, held_errors *errors) {
    instar_engine *engine = work->files->engine;
    bool is_addition = !work->is_first; /* a reload logs a line of its own */
    for (size_t i = 0; i < count; i++) {
        const text_buffer *text = &batch[i]->text;
        is_addition &= !instar_script_is_loaded(engine, batch[i]->name);
        work->sources.items[i] =
            (instar_script_source){batch[i]->name, text_buffer_text(text), text->length};
    }
    held_errors_begin(errors, engine);
    bool is_loaded = instar_script_load_all(engine, work->sources.items, count);
    held_errors_end(errors, engine);
    if (is_loaded) {
        errors->reported_hash = 0;
        held_errors_report(errors, engine); /* those of `OnReload` */
    }
    script_files_settle_offers(work->files);
    for (size_t i = 0; is_loaded && i < count; i++) {
        script_file_set_loaded(batch[i], batch[i]->text_hash);
        if (is_addition) {
            engine_log(engine, INSTAR_LOG_INFO, "added %s", batch[i]->name);
        }
    }
    return is_loaded;
}

/* Returns whether a script loaded after another had failed, which may have been waiting for it. */
static bool load_singly(reload *work, script_state state) {
    bool has_failed = false;
    bool is_worth_retrying = false;
    for (size_t i = 0; i < work->waiting.count; i++) {
        script_file *file = work->waiting.items[i];
        if (file->state != state) {
            continue;
        }
        if (attempt(work, &file, 1, &file->errors)) {
            is_worth_retrying |= has_failed;
        } else {
            file->state = SCRIPT_FAILED;
            has_failed = true;
        }
    }
    return is_worth_retrying;
}

/* Takes the script that the error's cause names first out of the batch. False if it names none. */
static bool leave_out_culprit(reload *work) {
    const char *error = instar_last_error(work->files->engine);
    const char *cause = strstr(error, ": "); /* what comes before it names the whole batch */
    const char *earliest = NULL;
    size_t culprit = 0;
    for (size_t i = 0; i < work->batch.count; i++) {
        const char *mention = strstr(cause ? cause : error, work->batch.items[i]->name);
        if (mention && (!earliest || mention <= earliest)) {
            earliest = mention;
            culprit = i;
        }
    }
    if (earliest) {
        work->batch.count--;
        memmove(&work->batch.items[culprit], &work->batch.items[culprit + 1],
                (work->batch.count - culprit) * sizeof(script_file *));
    }
    return earliest != NULL;
}

/* Files that were saved together may only make sense together, as when two trade their defines. The
 * errors are dropped, since each file that is left gets an attempt of its own. */
static bool load_jointly(reload *work, script_state state) {
    work->batch.count = 0;
    for (size_t i = 0; i < work->waiting.count; i++) {
        if (work->waiting.items[i]->state == state) {
            work->batch.items[work->batch.count++] = work->waiting.items[i];
        }
    }
    held_errors errors = {.lines.allocator = engine_allocator(work->files->engine)};
    bool is_loaded = false;
    for (int tries = 0; tries < MAX_JOINT_ATTEMPTS && work->batch.count > 1; tries++) {
        is_loaded = attempt(work, work->batch.items, work->batch.count, &errors);
        if (is_loaded || !leave_out_culprit(work)) {
            break;
        }
    }
    text_buffer_free(&errors.lines);
    return is_loaded;
}

/* Returns how many loaded. */
static size_t load_waiting(script_files *files, bool has_unloaded) {
    reload work = {.files = files};
    size_t loaded = 0;
    if (reload_prepare(&work)) {
        load_jointly(&work, SCRIPT_NEW_TEXT);
        load_singly(&work, SCRIPT_NEW_TEXT);
        bool is_retry_due = has_unloaded || count_waiting(&work) < work.waiting.count;
        do {
            while (is_retry_due) {
                is_retry_due = load_singly(&work, SCRIPT_FAILED);
            }
            is_retry_due = load_jointly(&work, SCRIPT_FAILED);
        } while (is_retry_due);
        loaded = work.waiting.count - count_waiting(&work);
    }
    reload_free(&work);
    return loaded;
}

size_t script_reload_retry(script_files *files) {
    return load_waiting(files, true);
}

bool script_reload_first(script_files *files, double now) {
    for (size_t i = 0; i < files->all.count; i++) {
        script_files_read(files, files->all.items[i], now);
    }
    reload work = {.files = files, .is_first = true};
    bool is_prepared = reload_prepare(&work);
    if (is_prepared) {
        for (script_state state = SCRIPT_NEW_TEXT; load_singly(&work, state);) {
            state = SCRIPT_FAILED;
        }
        for (size_t i = 0; i < files->all.count; i++) {
            held_errors_report(&files->all.items[i]->errors, files->engine);
        }
    }
    reload_free(&work);
    return is_prepared;
}

static bool is_any_being_saved(const script_files *files, double now) {
    for (size_t i = 0; i < files->all.count; i++) {
        const file_watch *watch = &files->all.items[i]->watch;
        if (watch->is_changed && !file_watch_is_due(watch, now)) {
            return true;
        }
    }
    return false;
}

/* A rename or a checkout touches several files, so each waits for the others, but not for ever. */
static bool has_its_turn(const script_file *file, bool is_saving, double now) {
    return !is_saving || now - file->watch.changed_at >= LONGEST_WAIT_SECONDS;
}

static bool unload(script_files *files, script_file *file) {
    held_errors_begin(&file->errors, files->engine);
    bool is_unloaded = instar_script_unload(files->engine, file->name);
    held_errors_end(&file->errors, files->engine);
    held_errors_report(&file->errors, files->engine);
    return is_unloaded;
}

static size_t unload_missing(script_files *files, bool is_saving, double now) {
    size_t unloaded = 0;
    for (size_t i = files->all.count; i-- > 0;) {
        script_file *file = files->all.items[i];
        if (file->watch.is_present || !file_watch_is_at_rest(&file->watch, now) ||
            !has_its_turn(file, is_saving, now)) {
            continue;
        }
        bool is_loaded = instar_script_is_loaded(files->engine, file->name);
        if (!is_loaded || unload(files, file)) {
            unloaded += is_loaded;
            script_files_remove(files, i);
        }
    }
    return unloaded;
}

/* Returns whether any has a text that has not been tried. */
static bool read_changed(script_files *files, bool is_saving, double now) {
    bool has_new_text = false;
    for (size_t i = 0; i < files->all.count; i++) {
        script_file *file = files->all.items[i];
        bool is_due = file->watch.is_changed ? file_watch_is_due(&file->watch, now)
                                             : file->reread_at != 0 && now >= file->reread_at;
        if (is_due && file->watch.is_present && has_its_turn(file, is_saving, now)) {
            script_files_read(files, file, now);
        }
        has_new_text |= file->state == SCRIPT_NEW_TEXT && is_waiting(file);
    }
    return has_new_text;
}

static void report_lasting_errors(script_files *files, bool is_saving, double now) {
    for (size_t i = 0; i < files->all.count; i++) {
        script_file *file = files->all.items[i];
        if (file_watch_is_at_rest(&file->watch, now) && has_its_turn(file, is_saving, now)) {
            held_errors_report(&file->errors, files->engine);
        }
    }
}

size_t script_reload_changes(script_files *files, double now) {
    script_files_settle_offers(files);
    bool is_saving = is_any_being_saved(files, now);
    size_t changes = unload_missing(files, is_saving, now) + files->written;
    files->written = 0;
    if (read_changed(files, is_saving, now) || changes > 0) {
        changes += load_waiting(files, changes > 0);
    }
    report_lasting_errors(files, is_saving, now);
    return changes;
}
