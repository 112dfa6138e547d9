/* What a pool derives from its slots and links: the table from object to row, and the hash indices
 * of own ids and of edges. Whoever writes those tables directly brings these in line here. The pool
 * has no killed rows. */
#ifndef INSTAR_CORE_POOL_INDICES_H
#define INSTAR_CORE_POOL_INDICES_H

#include "core/pool.h"

/* For a pool from pool_empty whose `slots`, `links`, `rows` and `first_free` have been filled in,
 * and `own_ids`, `seen` and `edges.by_slot` where it has them. They must agree with each other. */
bool pool_build_indices(const instar_allocator *allocator, pool *components);

/* Makes room for the hash indices of a pool with so many rows, and so many entries in `own_ids`. */
bool pool_reserve_indices(const instar_allocator *allocator, pool *components, size_t rows,
                          size_t own_ids);

/* To replace some blocks of the tables, unindex each before any changes, and index each after all
 * have. A block stands for the rows and for the slots with its numbers. */
void pool_unindex_block(pool *components, size_t block);
void pool_index_block(pool *components, size_t block);

#endif
