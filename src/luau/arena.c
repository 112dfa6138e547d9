#include "luau/arena.h"

#include "base/memory.h"

#include <stdalign.h>
#include <string.h>

enum {
    BLOCK_SIZE = 16 * 1024,
    ALIGNMENT = 8, /* enough for pointers and doubles */
};

typedef struct arena_block {
    struct arena_block *next;
    alignas(ALIGNMENT) char bytes[];
} arena_block;

void *luau_arena_allocate(luau_arena *arena, size_t size) {
    size = align_up(size, ALIGNMENT);
    if (!arena->blocks || size > arena->capacity - arena->used) {
        size_t capacity = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        arena_block *block = memory_allocate_zeroed(arena->allocator, 1, sizeof *block + capacity);
        if (!block) {
            return NULL;
        }
        block->next = arena->blocks;
        arena->blocks = block;
        arena->used = 0;
        arena->capacity = capacity;
    }
    void *memory = arena->blocks->bytes + arena->used;
    arena->used += size;
    return memory;
}

static void free_blocks(const instar_allocator *allocator, arena_block **list) {
    while (*list) {
        arena_block *block = *list;
        *list = block->next;
        memory_free(allocator, block);
    }
}

void luau_arena_reset(luau_arena *arena) {
    if (arena->blocks) {
        free_blocks(arena->allocator, &arena->blocks->next);
        memset(arena->blocks->bytes, 0, arena->used);
        arena->used = 0;
    }
}

void luau_arena_free(luau_arena *arena) {
    free_blocks(arena->allocator, &arena->blocks);
}
