#include "base/array.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 8,
    /* Large arrays grow by a quarter, since their slack is most of what an object costs. */
    DOUBLING_LIMIT = 4096,
};

size_t array_next_capacity(size_t capacity, size_t total) {
    size_t grown = capacity < DOUBLING_LIMIT ? capacity * 2 : capacity + capacity / 4;
    if (grown < FIRST_CAPACITY) {
        grown = FIRST_CAPACITY;
    }
    return grown < total ? total : grown;
}

bool array_grow(const instar_allocator *allocator, void *items, size_t *capacity, size_t total,
                size_t item_size) {
    size_t grown = array_next_capacity(*capacity, total);
    if (grown > SIZE_MAX / item_size) {
        return false;
    }
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block = memory_resize(allocator, block, grown * item_size);
    if (!block) {
        return false;
    }
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
