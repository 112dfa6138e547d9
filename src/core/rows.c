#include "core/rows.h"

#include "base/prefetch.h"

enum {
    PAGE_BYTES = 32 << 10,
    GROWTH_DIVISOR = 4,
};

row_pages rows_empty(size_t size, size_t align) {
    row_pages rows = {.stride = (uint32_t)size, .align = (uint32_t)align};
    while (2U << rows.shift <= MOST_ROWS_IN_A_PAGE && size * 2 << rows.shift <= PAGE_BYTES) {
        rows.shift++;
    }
    return rows;
}

static bool add_slab(const instar_allocator *allocator, row_pages *rows, size_t page_count) {
    size_t align = rows->align > CACHE_LINE_BYTES ? rows->align : CACHE_LINE_BYTES;
    size_t page_bytes = (size_t)rows->stride << rows->shift;
    if ((page_bytes > 0 && page_count > SIZE_MAX / 2 / page_bytes) ||
        !ARRAY_RESERVE(allocator, &rows->pages, rows->pages.count + page_count)) {
        return false;
    }
    char *slab = memory_allocate_aligned(allocator, page_count * page_bytes, align);
    if (!slab || !ARRAY_PUSH(allocator, &rows->slabs, slab)) {
        memory_free_aligned(allocator, slab);
        return false;
    }
    for (size_t i = 0; i < page_count; i++) {
        rows->pages.items[rows->pages.count++] = slab + i * page_bytes;
    }
    return true;
}

bool rows_reserve(const instar_allocator *allocator, row_pages *rows, size_t total) {
    if (total <= rows_capacity(rows)) {
        return true;
    }
    size_t lacking = ((total - 1) >> rows->shift) + 1 - rows->pages.count;
    size_t growth = rows->pages.count / GROWTH_DIVISOR;
    return add_slab(allocator, rows, lacking > growth ? lacking : growth);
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
    for (size_t i = 0; i < rows->slabs.count; i++) {
        memory_free_aligned(allocator, rows->slabs.items[i]);
    }
    ARRAY_FREE(allocator, &rows->slabs);
    ARRAY_FREE(allocator, &rows->pages);
}
