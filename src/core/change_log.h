/* Which objects have changed, for a reader that keeps something derived from a few pools and looks
 * too often to scan their dirty marks. It is not state.
 *
 * Writers put the object's index in a ring, and never allocate or fail. A reader that finds the
 * ring overrun looks at every object; it keeps the ring large enough for that to be rare.
 *
 * A raw pointer can be written through long after it was handed out. So the log also knows the rows
 * that are on loan, to open loops and to the latest callers of instar_component_data, and compares
 * them with a copy each time that it is read. */
#ifndef INSTAR_CORE_CHANGE_LOG_H
#define INSTAR_CORE_CHANGE_LOG_H

#include "base/array.h"

enum {
    POINTER_LOANS = 8,
    LOOP_LOANS = 8,
};

struct pool;

typedef struct row_range {
    const struct pool *pool;
    uint32_t first, count;
} row_range;

typedef struct row_loan {
    const void *borrower; /* only compared */
    row_range lent;
    row_range copied; /* what was on loan at the last reading */
    ARRAY(char) copy;
} row_loan;

/* Compiled scripts write the members up to `mask`; src/script/lua/storage.lua declares them too. */
typedef struct change_log {
    uint32_t *ring;
    uint64_t written;
    uint64_t mask;
    uint64_t read;
    uint64_t prepared;   /* `written`, when a reader last came; a second one keeps its own `read` */
    uint32_t first_ring; /* a ring of one, until there is a reader */

    row_loan loans[POINTER_LOANS + LOOP_LOANS];
    uint32_t next_pointer, loop_count;
    bool has_unknown_loans;
} change_log;

/* The log may not move afterwards. */
void change_log_init(change_log *log);
void change_log_free(const instar_allocator *allocator, change_log *log);

/* These take a NULL log. */
static inline void change_log_note(change_log *log, uint32_t object) {
    if (log) {
        log->ring[log->written++ & log->mask] = object;
    }
}

/* The rest is for a log that exists. */
void change_log_note_rows(change_log *log, row_range rows);
void change_log_lend_row(change_log *log, const struct pool *components, uint32_t row);

/* The rows replace those that this borrower had. */
void change_log_lend_run(change_log *log, row_range rows, const void *borrower);
void change_log_end_runs(change_log *log);

/* Notes what has changed in rows on loan, and makes the ring hold at least `capacity` objects. Then
 * the reader takes the entries from `read` to `written`, unless the log is overrun, and sets
 * `read`. False if there was no memory. */
bool change_log_prepare(const instar_allocator *allocator, change_log *log, size_t capacity);

static inline bool change_log_is_overrun(const change_log *log) {
    return log->written - log->read > log->mask;
}

#endif
