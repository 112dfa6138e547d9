/* An unchanging copy of a table, which shares with an earlier copy the blocks that are the same.
 *
 * It is a tree of three levels with counted references: a root, branches of 32 leaves, and a leaf
 * for each block of marks.h. So an unchanged table costs one reference, and two copies are compared
 * without reading what they share. */
#ifndef INSTAR_CORE_FROZEN_H
#define INSTAR_CORE_FROZEN_H

#include "core/block_store.h"
#include "core/marks.h"
#include "core/rows.h"

/* A zeroed one is empty. */
typedef struct frozen_table {
    stored_block *root;
    size_t size, block_size; /* in bytes */
} frozen_table;

/* A table that can change: `items`, or else `rows`. */
typedef struct live_table {
    void *items;
    const row_pages *rows;
    size_t size, block_size;
    /* Their bit for snapshots says where it may differ from the base. With NULL, anywhere may. */
    const dirty_marks *marks;
} live_table;

#define LIVE_ARRAY(array, array_marks)                                                             \
    ((live_table){.items = (array)->items,                                                         \
                  .size = (array)->count * ARRAY_ITEM_SIZE(array),                                 \
                  .block_size = DIRTY_BLOCK_ITEMS * ARRAY_ITEM_SIZE(array),                        \
                  .marks = (array_marks)})

/* Leaves the marks as they are. Release `made` even if this fails. */
bool frozen_make(block_store *store, frozen_table *made, const frozen_table *base, live_table live);
void frozen_release(block_store *store, frozen_table *table);

/* Adds a mark for snapshots wherever `live` may differ from `target`. There is room for them. */
void frozen_mark_differences(const frozen_table *target, const frozen_table *base, live_table live);

/* These write to a table that has room. A block that `table` lacks is left alone. */
void frozen_thaw_block(const frozen_table *table, size_t block, live_table live);
void frozen_thaw(const frozen_table *table, live_table live);

/* NULL past the end. */
const void *frozen_item(const frozen_table *table, size_t index);

/* Of the contents. */
uint64_t frozen_hash(const frozen_table *table);

/* The memory that `table` holds and `other` does not. */
size_t frozen_bytes_apart(const frozen_table *table, const frozen_table *other);

static inline size_t frozen_count(const frozen_table *table) {
    return table->size > 0 ? table->size / (table->block_size >> DIRTY_BLOCK_SHIFT) : 0;
}

#endif
