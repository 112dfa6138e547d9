/* Allocation through the host's allocator. Every function here can fail, and says so. */
#ifndef INSTAR_BASE_MEMORY_H
#define INSTAR_BASE_MEMORY_H

#include <instar/base.h>

/* A zeroed allocator means the C library's. A size of zero still gives a block. */
void *memory_allocate(const instar_allocator *allocator, size_t size);
void *memory_allocate_zeroed(const instar_allocator *allocator, size_t count, size_t size);
void *memory_resize(const instar_allocator *allocator, void *block, size_t size);
void memory_free(const instar_allocator *allocator, void *block);

void *memory_duplicate(const instar_allocator *allocator, const void *bytes, size_t size);
/* The copy ends in a zero. */
char *memory_duplicate_text(const instar_allocator *allocator, const char *text, size_t length);

/* `align` is a power of two. Free with memory_free_aligned. */
void *memory_allocate_aligned(const instar_allocator *allocator, size_t size, size_t align);
void memory_free_aligned(const instar_allocator *allocator, void *block);

static inline size_t align_up(size_t size, size_t align) {
    return (size + align - 1) & ~(align - 1);
}

#endif
