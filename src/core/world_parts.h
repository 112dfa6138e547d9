/* A whole world in plain tables, beside the engine's own, and putting it in that one's place. */
#ifndef INSTAR_CORE_WORLD_PARTS_H
#define INSTAR_CORE_WORLD_PARTS_H

#include "core/engine.h"

typedef struct world_parts {
    object_table objects;
    ARRAY(pool) pools; /* by tag, from 1; one for each of the engine's types */
} world_parts;

/* No objects, and an empty pool for each of the engine's types. Free it even if this fails. */
bool world_parts_create(const instar_engine *engine, world_parts *parts);
void world_parts_free(const instar_allocator *allocator, world_parts *parts);

/* Putting the parts in place takes three steps, while the engine is idle, and runs no callback.
 * Preparing can fail and changes no state; each pool must have had pool_build_indices. */
bool world_parts_prepare(instar_engine *engine, world_parts *parts);

/* Exchanges the parts with the engine's world. A second call undoes it. */
void world_parts_swap(instar_engine *engine, world_parts *parts);

/* After a swap that stays: marks everything, sorts the groups, and tells of a restore. In a pool
 * that came without `is_observed`, observers take every component as known to them. */
void world_parts_settle(instar_engine *engine);

/* The same, without the telling. */
void world_parts_adopt(instar_engine *engine);

#endif
