/* Memory that is handed out piece by piece and taken back all at once. */
#ifndef INSTAR_LUAU_ARENA_H
#define INSTAR_LUAU_ARENA_H

#include <instar/base.h>

/* Start one as `{.allocator = allocator}`. */
typedef struct luau_arena {
    const instar_allocator *allocator;
    struct arena_block *blocks; /* the newest first */
    size_t used, capacity;      /* of the newest */
} luau_arena;

/* Zeroed memory, or NULL. */
void *luau_arena_allocate(luau_arena *arena, size_t size);

/* Takes everything back, and keeps one block to use again. */
void luau_arena_reset(luau_arena *arena);
void luau_arena_free(luau_arena *arena);

#endif
