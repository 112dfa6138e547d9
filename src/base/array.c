#include "base/array.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8,
    /* Large arrays grow by a quarter, since their slack is most of what an object costs. */
    DOUBLING_LIMIT = 4096,
};

static size_t next_capacity(size_t capacity, size_t total) {
    size_t grown = capacity < DOUBLING_LIMIT ? capacity * 2 : capacity + capacity / 4;
    if (grown < FIRST_CAPACITY) {
        grown = FIRST_CAPACITY;
    }
    return grown < total ? total : grown;
}

bool array_grow_with(array_enlarger *enlarge, const instar_allocator *allocator, void *items,
                     size_t *capacity, size_t total, size_t item_size) {
    size_t grown = next_capacity(*capacity, total);
    if (grown > SIZE_MAX / item_size) {
        return false;
    }
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = enlarge(allocator, block, *capacity * item_size, grown * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

static void *enlarge_in_heap(const instar_allocator *allocator, void *block, size_t old_size,
                             size_t size) {
    (void)old_size;
    return memory_resize(allocator, block, size);
}

bool array_grow(const instar_allocator *allocator, void *items, size_t *capacity, size_t total,
                size_t item_size) {
    return array_grow_with(enlarge_in_heap, allocator, items, capacity, total, item_size);
}
