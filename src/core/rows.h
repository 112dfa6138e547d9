/* Rows of bytes in fixed pages. Growing never moves a row, so a loop's pointers survive a spawn.
 *
 * Pages are cut from ever larger slabs, since the processor's prefetcher starts anew at each jump
 * in a loop's addresses. Runs still end with their page, so they do not depend on how a pool grew.
 */
#ifndef INSTAR_CORE_ROWS_H
#define INSTAR_CORE_ROWS_H

#include "base/array.h"
#include "base/inlining.h"

enum {
    MOST_ROWS_IN_A_PAGE = 4096,
};

typedef struct row_pages {
    ARRAY(char *) pages;
    uint32_t stride, align;
    uint32_t shift; /* a page has 1 << shift rows */
    ARRAY(char *) slabs;
} row_pages;

/* No pages yet, for rows of this size. */
row_pages rows_empty(size_t size, size_t align);

/* Makes room for `total` rows in all. */
bool rows_reserve(const instar_allocator *allocator, row_pages *rows, size_t total);

/* Gives each of `count` rows from `first` on these bytes. */
void rows_fill(const row_pages *rows, uint32_t first, uint32_t count, const void *bytes);

void rows_free(const instar_allocator *allocator, row_pages *rows);

static inline size_t rows_capacity(const row_pages *rows) {
    return rows->pages.count << rows->shift;
}

static inline char *rows_at(const row_pages *rows, uint32_t row) {
    uint32_t place = row & ((1U << rows->shift) - 1);
    return rows->pages.items[row >> rows->shift] + (size_t)place * rows->stride;
}

/* How many of the `wanted` rows from `row` on lie next to each other in memory. */
static inline uint32_t rows_contiguous(const row_pages *rows, uint32_t row, uint32_t wanted) {
    uint32_t left = (1U << rows->shift) - (row & ((1U << rows->shift) - 1));
    return wanted < left ? wanted : left;
}

/* Most rows are a few words long, and a call to memcpy costs more than moving those. */
static ALWAYS_INLINE void row_copy(char *to, const char *from, size_t size) {
    enum {
        WORD = 4,
        PAIR = 2 * WORD,
        QUAD = 4 * WORD
    };
    if (size == PAIR + WORD) {
        memcpy(to, from, PAIR + WORD);
    } else if (size == PAIR) {
        memcpy(to, from, PAIR);
    } else if (size == WORD) {
        memcpy(to, from, WORD);
    } else if (size == QUAD) {
        memcpy(to, from, QUAD);
    } else {
        memcpy(to, from, size);
    }
}

#endif
