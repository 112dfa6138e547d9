#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_resize(const instar_allocator *allocator, void *block, size_t size) {
    if (size == 0) {
        size = 1;
    }
    if (allocator->reallocate) {
        return allocator->reallocate(allocator->user, block, size);
    }
    return realloc(block, size);
}

void *memory_allocate(const instar_allocator *allocator, size_t size) {
    return memory_resize(allocator, NULL, size);
}

void *memory_allocate_zeroed(const instar_allocator *allocator, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = memory_allocate(allocator, count * size);
    if (block) {
        memset(block, 0, count * size);
    }
    return block;
}

void memory_free(const instar_allocator *allocator, void *block) {
    if (!block) {
        return;
    }
    if (allocator->reallocate) {
        allocator->reallocate(allocator->user, block, 0);
    } else {
        free(block);
    }
}

void *memory_duplicate(const instar_allocator *allocator, const void *bytes, size_t size) {
    void *copy = memory_allocate(allocator, size);
    if (copy && size > 0) {
        memcpy(copy, bytes, size);
    }
    return copy;
}

char *memory_duplicate_text(const instar_allocator *allocator, const char *text, size_t length) {
    char *copy = memory_allocate(allocator, length + 1);
    if (!copy) {
        return NULL;
    }
    if (length > 0) {
        memcpy(copy, text, length);
    }
    copy[length] = '\0';
    return copy;
}

/* The pointer that the allocator gave is kept just before the aligned block. */
void *memory_allocate_aligned(const instar_allocator *allocator, size_t size, size_t align) {
    char *whole = memory_allocate(allocator, size + align + sizeof whole);
    if (!whole) {
        return NULL;
    }
    uintptr_t start = (uintptr_t)whole;
    char *block = whole + (align_up(start + sizeof whole, align) - start);
    memcpy(block - sizeof whole, &whole, sizeof whole);
    return block;
}

void memory_free_aligned(const instar_allocator *allocator, void *block) {
    if (!block) {
        return;
    }
    void *whole = NULL;
    memcpy(&whole, (char *)block - sizeof whole, sizeof whole);
    memory_free(allocator, whole);
}
