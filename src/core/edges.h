/* What the pool of a relationship adds to each component: its target, and its place in two lists,
 * that of its owner and that of its target. No callback runs from here.
 *
 * The pool's table from object to row gives an owner's first edge. A killed edge keeps its `next`,
 * so a loop that stands on one finds its way on until the pool is compacted. */
#ifndef INSTAR_CORE_EDGES_H
#define INSTAR_CORE_EDGES_H

#include "base/array.h"
#include "base/hash_index.h"
#include "core/handle.h"

typedef struct pool pool;

typedef enum edge_end {
    EDGE_OWNER,
    EDGE_TARGET,
    EDGE_END_COUNT,
} edge_end;

/* Links are slots. The last of a list has no next, and the first points back to the last. */
typedef struct edge_link {
    uint32_t object; /* an index; a target may be a placeholder (see references.h) */
    uint32_t next, previous;
} edge_link;

typedef struct edge_record {
    edge_link ends[EDGE_END_COUNT];
} edge_record;

/* A zeroed one is empty. */
typedef struct edge_table {
    ARRAY(edge_record) by_slot;
    hash_index by_pair, first_by_target; /* both give a slot plus one */
} edge_table;

void edge_table_free(const instar_allocator *allocator, edge_table *table);

/* Makes room for `count` more edges. */
bool edges_reserve(const instar_allocator *allocator, pool *components, size_t count);

/* Makes the newly inserted component in `slot` the last edge of its owner and of the target. */
void edges_link(pool *components, uint32_t slot, uint32_t target);
void edges_unlink(pool *components, uint32_t slot);
void edges_retarget(pool *components, uint32_t slot, uint32_t target);

/* For pool_indices.h. Both take the edge's two lists along, whichever of their edges is first. */
void edges_unindex(pool *components, uint32_t slot);
void edges_index(pool *components, uint32_t slot);

/* These two give a slot, or NO_INDEX. While an edge replaces another to the same target, the one
 * that stays is found. */
uint32_t edges_first(const pool *components, edge_end end, uint32_t object);
uint32_t edges_find(const pool *components, uint32_t owner, uint32_t target);

static inline edge_link *edge_at(const edge_table *table, uint32_t slot, edge_end end) {
    return &table->by_slot.items[slot].ends[end];
}

static inline bool edge_is_first(const edge_table *table, uint32_t slot, edge_end end) {
    return edge_at(table, edge_at(table, slot, end)->previous, end)->next == NO_INDEX;
}

#endif
