/* One pool as a snapshot holds it. A `base` is the image that the pool equalled when its marks for
 * snapshots were last cleared; a zeroed one will do if there is none. */
#ifndef INSTAR_CORE_POOL_IMAGE_H
#define INSTAR_CORE_POOL_IMAGE_H

#include "core/frozen.h"
#include "core/pool.h"

typedef enum pool_table {
    POOL_SLOTS,
    POOL_LINKS,
    POOL_OWN_IDS,
    POOL_SEEN,
    POOL_EDGES,
    POOL_ROWS, /* last, since it alone goes by the marks in `dirty` */
    POOL_TABLE_COUNT,
} pool_table;

/* A zeroed one is of an empty pool. */
typedef struct pool_image {
    frozen_table tables[POOL_TABLE_COUNT];
    uint32_t first_free;
    uint64_t version;
} pool_image;

/* The pool has no killed rows. Release the image even if this fails. */
bool pool_image_make(block_store *store, pool_image *made, const pool_image *base,
                     const pool *components);
void pool_image_release(block_store *store, pool_image *image);

/* Says that the pool equals its latest image. */
void pool_clear_snapshot_marks(const pool *components);

/* The pool has the image's layout. Preparing changes no state, and restoring after it cannot fail.
 */
bool pool_image_prepare(const instar_allocator *allocator, const pool_image *image,
                        const pool_image *base, pool *components);
void pool_image_restore(const pool_image *image, pool *components);

/* The first row that differs from the base and has no mark, or NO_INDEX. */
uint32_t pool_find_unmarked_write(const pool_image *base, const pool *components);

#endif
