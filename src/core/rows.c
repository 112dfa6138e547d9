#include "core/rows.h"

#include "base/prefetch.h"

enum {
    PAGE_BYTES = 32 << 10,
};

row_pages rows_empty(size_t size, size_t align) {
    row_pages rows = {.stride = (uint32_t)size, .align = (uint32_t)align};
    while (2U << rows.shift <= MOST_ROWS_IN_A_PAGE && size * 2 << rows.shift <= PAGE_BYTES) {
        rows.shift++;
    }
    return rows;
}

bool rows_reserve(const instar_allocator *allocator, row_pages *rows, size_t total) {
    size_t align = rows->align > CACHE_LINE_BYTES ? rows->align : CACHE_LINE_BYTES;
    while (rows_capacity(rows) < total) {
        char *page = memory_allocate_aligned(allocator, (size_t)rows->stride << rows->shift, align);
        if (!page || !ARRAY_PUSH(allocator, &rows->pages, page)) {
            memory_free_aligned(allocator, page);
            return false;
        }
    }
    return true;
}

void rows_fill(const row_pages *rows, uint32_t first, uint32_t count, const void *bytes) {
    for (uint32_t row = first, length; row < first + count; row += length) {
        length = rows_contiguous(rows, row, first + count - row);
        char *run = memcpy(rows_at(rows, row), bytes, rows->stride);
        size_t size = (size_t)length * rows->stride;
        for (size_t done = rows->stride; done < size; done *= 2) {
            memcpy(run + done, run, done < size - done ? done : size - done);
        }
    }
}

void rows_free(const instar_allocator *allocator, row_pages *rows) {
    for (size_t i = 0; i < rows->pages.count; i++) {
        memory_free_aligned(allocator, rows->pages.items[i]);
    }
    ARRAY_FREE(allocator, &rows->pages);
}
