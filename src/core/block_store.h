/* Memory for snapshots. A block that is given back waits on a list for its class of size, so a ring
 * of snapshots that has filled up takes nothing more from the host. */
#ifndef INSTAR_CORE_BLOCK_STORE_H
#define INSTAR_CORE_BLOCK_STORE_H

#include "base/memory.h"

enum {
    BLOCK_CLASS_COUNT = 200,
};

/* Its contents follow it, aligned for a pointer. */
typedef struct stored_block {
    uint32_t references;
    uint32_t size;
} stored_block;

typedef struct spare_list {
    stored_block *first;
    size_t count;
    size_t fewest; /* since the latest trim: so many were never needed */
} spare_list;

/* Start one as `{.allocator = allocator}`. */
typedef struct block_store {
    const instar_allocator *allocator;
    size_t used_bytes, spare_bytes;
    spare_list spares[BLOCK_CLASS_COUNT];
} block_store;

/* With one reference. NULL if there was no memory. */
stored_block *block_take(block_store *store, size_t size);
void block_give_back(block_store *store, stored_block *block);

/* What it takes up, with its header and rounding. */
size_t block_footprint(const stored_block *block);

/* Frees the spare blocks that have lain unused since the last call, if they are worth it. */
void block_store_trim(block_store *store);
void block_store_free_spares(block_store *store);

static inline void *block_contents(const stored_block *block) {
    return (void *)(block + 1);
}

static inline stored_block *block_around(const void *contents) {
    return (stored_block *)contents - 1;
}

#endif
