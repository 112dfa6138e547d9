#include "base/large_array.h"

#include "base/platform_memory.h"

enum {
    LEAST_MAPPED_BYTES = 128 << 10,
};

static bool is_mapped(const instar_allocator *allocator, size_t size) {
    return !allocator->reallocate && size >= LEAST_MAPPED_BYTES;
}

static void *enlarge(const instar_allocator *allocator, void *block, size_t old_size, size_t size) {
    if (!is_mapped(allocator, size)) {
        return memory_resize(allocator, block, size);
    }
    if (is_mapped(allocator, old_size)) {
        return platform_enlarge_mapping(block, old_size, size);
    }
    void *mapping = platform_map(size);
    if (mapping && block) {
        memcpy(mapping, block, old_size);
        memory_free(allocator, block);
    }
    return mapping;
}

bool large_array_grow(const instar_allocator *allocator, void *items, size_t *room, size_t total,
                      size_t item_size) {
    return array_grow_with(enlarge, allocator, items, room, total, item_size);
}

void large_array_free(const instar_allocator *allocator, void *block, size_t size) {
    if (is_mapped(allocator, size)) {
        platform_unmap(block, size);
    } else {
        memory_free(allocator, block);
    }
}
