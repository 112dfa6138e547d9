#include "edit/file_watch.h"

enum {
    SMALL_EDIT_BYTES = 6, /* less than the shortest last line, "return M" */
};

static bool is_same_status(const file_status *first, const file_status *second) {
    return first->size == second->size &&
           first->modified_nanoseconds == second->modified_nanoseconds &&
           first->device == second->device && first->inode == second->inode;
}

void file_watch_update(file_watch *watch, const file_status *status, double now) {
    bool is_same =
        status ? watch->is_present && is_same_status(&watch->status, status) : !watch->is_present;
    if (!is_same) {
        *watch = (file_watch){
            .status = status ? *status : (file_status){0},
            .is_present = status != NULL,
            .is_changed = true,
            .changed_at = now,
            .accepted_size = watch->accepted_size,
        };
    }
}

void file_watch_look(file_watch *watch, const char *path, double now) {
    file_status status;
    file_watch_update(watch, platform_file_status(path, &status, NULL) ? &status : NULL, now);
}

void file_watch_accept(file_watch *watch) {
    watch->is_changed = false;
    watch->accepted_size = watch->status.size;
}

bool file_watch_is_due(const file_watch *watch, double now) {
    /* The first half of a script is often a valid script, which would load and then misbehave. */
    uint64_t size = watch->status.size;
    bool may_be_partial = size == 0 || size + SMALL_EDIT_BYTES < watch->accepted_size;
    double wait = may_be_partial ? WATCH_PATIENCE_SECONDS : WATCH_SETTLE_SECONDS;
    return watch->is_changed && now - watch->changed_at >= wait;
}

bool file_watch_is_at_rest(const file_watch *watch, double now) {
    return now - watch->changed_at >= WATCH_PATIENCE_SECONDS;
}
