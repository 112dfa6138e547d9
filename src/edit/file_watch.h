/* Tells from a file's status alone when it has changed, and when it has come to rest. Looking works
 * where notifications do not: on network drives, in containers and across every way of saving. */
#ifndef INSTAR_EDIT_FILE_WATCH_H
#define INSTAR_EDIT_FILE_WATCH_H

#include "base/platform.h"

/* A file is read once it has been still for this long. */
#define WATCH_SETTLE_SECONDS 0.08

/* A file that is missing, cut short or wrong may be in the middle of a save for this long. */
#define WATCH_PATIENCE_SECONDS 0.6

/* A zeroed one knows the file to be missing. */
typedef struct file_watch {
    file_status status;
    bool is_present;
    bool is_changed; /* since it was last accepted */
    double changed_at;
    uint64_t accepted_size;
} file_watch;

/* `status` is NULL if the file is missing. */
void file_watch_update(file_watch *watch, const file_status *status, double now);
void file_watch_look(file_watch *watch, const char *path, double now);

/* Says that the change has been dealt with. */
void file_watch_accept(file_watch *watch);

/* It has changed, and the save appears to be over. */
bool file_watch_is_due(const file_watch *watch, double now);

/* Any save is over by now, so what is wrong with the file is really wrong. */
bool file_watch_is_at_rest(const file_watch *watch, double now);

#endif
