#include "core/change_log.h"

#include "core/pool.h"

enum {
    ROWS_COMPARED_AT_ONCE = 32,
};

void change_log_init(change_log *log) {
    *log = (change_log){.ring = &log->first_ring};
}

static void free_ring(const instar_allocator *allocator, change_log *log) {
    if (log->ring != &log->first_ring) {
        memory_free(allocator, log->ring);
    }
}

void change_log_free(const instar_allocator *allocator, change_log *log) {
    free_ring(allocator, log);
    for (size_t i = 0; i < COUNT_OF(log->loans); i++) {
        ARRAY_FREE(allocator, &log->loans[i].copy);
    }
}

static void overrun(change_log *log) {
    log->written += log->mask + 1;
}

void change_log_note_rows(change_log *log, row_range rows) {
    if (log->written - log->prepared + rows.count > log->mask) {
        overrun(log);
        return;
    }
    for (uint32_t row = rows.first; row < rows.first + rows.count; row++) {
        row_link link = rows.pool->links.items[row];
        if (!link_is_dead(link)) {
            change_log_note(log, link.owner);
        }
    }
}

static bool is_same_range(row_range first, row_range second) {
    return first.pool == second.pool && first.first == second.first && first.count == second.count;
}

void change_log_lend_row(change_log *log, const pool *components, uint32_t row) {
    log->loans[log->next_pointer++ % POINTER_LOANS].lent = (row_range){components, row, 1};
}

void change_log_lend_run(change_log *log, row_range rows, const void *borrower) {
    row_loan *loans = log->loans + POINTER_LOANS;
    uint32_t place = 0;
    while (place < log->loop_count && loans[place].borrower != borrower) {
        place++;
    }
    if (place == LOOP_LOANS) {
        log->has_unknown_loans = true;
        return;
    }
    log->loop_count += place == log->loop_count;
    loans[place].borrower = borrower;
    loans[place].lent = rows;
}

void change_log_end_runs(change_log *log) {
    while (log->loop_count > 0) {
        log->loans[POINTER_LOANS + --log->loop_count].lent = (row_range){0};
    }
    if (log->has_unknown_loans) {
        log->has_unknown_loans = false;
        overrun(log);
    }
}

/* Rows may have gone since they were lent. */
static row_range rows_left(row_range rows) {
    size_t total = rows.count > 0 ? rows.pool->links.count : 0;
    size_t left = total > rows.first ? total - rows.first : 0;
    rows.count = left < rows.count ? (uint32_t)left : rows.count;
    return rows;
}

/* Narrows down in blocks and then in rows, since most often just one row differs. */
static void note_differences(change_log *log, row_range rows, char *copy, uint32_t block) {
    size_t stride = rows.pool->rows.stride;
    const char *bytes = rows_at(&rows.pool->rows, rows.first);
    for (uint32_t done = 0; done < rows.count; done += block) {
        row_range part = {rows.pool, rows.first + done,
                          rows.count - done < block ? rows.count - done : block};
        if (memcmp(copy + done * stride, bytes + done * stride, part.count * stride) == 0) {
            continue;
        }
        if (part.count > 1) {
            note_differences(log, part, copy + done * stride, 1);
        } else {
            memcpy(copy + done * stride, bytes + done * stride, stride);
            change_log_note_rows(log, part);
        }
    }
}

static bool check_loan(const instar_allocator *allocator, change_log *log, row_loan *loan) {
    row_range copied = rows_left(loan->copied);
    row_range lent = rows_left(loan->lent);
    if (copied.count > 0) {
        note_differences(log, copied, loan->copy.items, ROWS_COMPARED_AT_ONCE);
    }
    if (lent.count > 0 && !is_same_range(lent, copied)) {
        size_t size = (size_t)lent.count * lent.pool->rows.stride;
        if (!ARRAY_RESERVE(allocator, &loan->copy, size)) {
            return false;
        }
        memcpy(loan->copy.items, rows_at(&lent.pool->rows, lent.first), size);
    }
    loan->copied = lent;
    return true;
}

static bool grow_ring(const instar_allocator *allocator, change_log *log, size_t capacity) {
    size_t size = log->mask + 1;
    while (size < capacity) {
        size *= 2;
    }
    uint32_t *ring = memory_allocate(allocator, size * sizeof *ring);
    if (!ring) {
        return false;
    }
    free_ring(allocator, log);
    log->ring = ring;
    log->mask = size - 1;
    overrun(log);
    return true;
}

bool change_log_prepare(const instar_allocator *allocator, change_log *log, size_t capacity) {
    if (capacity > log->mask + 1 && !grow_ring(allocator, log, capacity)) {
        return false;
    }
    if (log->has_unknown_loans) {
        overrun(log);
    }
    for (row_loan *loan = log->loans; loan < log->loans + COUNT_OF(log->loans); loan++) {
        if ((loan->lent.count > 0 || loan->copied.count > 0) && !check_loan(allocator, log, loan)) {
            return false;
        }
    }
    log->prepared = log->written;
    return true;
}
