#include "core/pool_image.h"

#include "core/pool_indices.h"

static live_table table_of(const pool *components, pool_table which) {
    const dirty_marks *marks = &components->reshaped;
    switch (which) {
    case POOL_SLOTS:
        return LIVE_ARRAY(&components->slots, marks);
    case POOL_LINKS:
        return LIVE_ARRAY(&components->links, marks);
    case POOL_OWN_IDS:
        return LIVE_ARRAY(&components->own_ids, marks);
    case POOL_SEEN:
        return LIVE_ARRAY(&components->seen, marks);
    case POOL_EDGES:
        return LIVE_ARRAY(&components->edges.by_slot, marks);
    case POOL_ROWS:
    case POOL_TABLE_COUNT:
        break;
    }
    return (live_table){.rows = &components->rows,
                        .size = components->links.count * components->rows.stride,
                        .block_size = (size_t)components->rows.stride * DIRTY_BLOCK_ITEMS,
                        .marks = &components->dirty};
}

bool pool_image_make(block_store *store, pool_image *made, const pool_image *base,
                     const pool *components) {
    *made = (pool_image){.first_free = components->first_free, .version = components->version};
    for (pool_table i = 0; i < POOL_TABLE_COUNT; i++) {
        if (!frozen_make(store, &made->tables[i], &base->tables[i], table_of(components, i))) {
            return false;
        }
    }
    return true;
}

void pool_image_release(block_store *store, pool_image *image) {
    for (pool_table i = 0; i < POOL_TABLE_COUNT; i++) {
        frozen_release(store, &image->tables[i]);
    }
}

void pool_clear_snapshot_marks(const pool *components) {
    marks_clear(&components->dirty, DIRTY_FOR_SNAPSHOTS);
    marks_clear(&components->reshaped, DIRTY_FOR_SNAPSHOTS);
}

static size_t count_in(const pool_image *image, pool_table which) {
    return frozen_count(&image->tables[which]);
}

static bool reserve_tables(const instar_allocator *allocator, const pool_image *image,
                           pool *components) {
    size_t rows = count_in(image, POOL_LINKS);
    for (pool_table i = 0; i < POOL_ROWS; i++) {
        live_table live = table_of(components, i);
        size_t count = live.size / (live.block_size >> DIRTY_BLOCK_SHIFT);
        if (!marks_reserve(allocator, &components->reshaped, count) ||
            !marks_reserve(allocator, &components->reshaped, count_in(image, i))) {
            return false;
        }
    }
    return marks_reserve(allocator, &components->dirty, rows) &&
           rows_reserve(allocator, &components->rows, rows) &&
           LARGE_ARRAY_RESERVE(allocator, &components->links, rows) &&
           LARGE_ARRAY_RESERVE(allocator, &components->slots, count_in(image, POOL_SLOTS)) &&
           ARRAY_RESERVE(allocator, &components->own_ids, count_in(image, POOL_OWN_IDS)) &&
           ARRAY_RESERVE(allocator, &components->seen, count_in(image, POOL_SEEN)) &&
           ARRAY_RESERVE(allocator, &components->edges.by_slot, count_in(image, POOL_EDGES)) &&
           pool_reserve_indices(allocator, components, rows, count_in(image, POOL_OWN_IDS));
}

static bool reserve_owners(const instar_allocator *allocator, const pool_image *image,
                           pool *components, size_t block) {
    item_range rows = block_items(block, count_in(image, POOL_LINKS));
    const row_link *links = frozen_item(&image->tables[POOL_LINKS], rows.first);
    for (uint32_t i = 0; i < rows.end - rows.first; i++) {
        if (!pool_reserve_owner(allocator, components, links[i].owner)) {
            return false;
        }
    }
    return true;
}

static bool find_reshaped(const pool *components, size_t *block) {
    return marks_find(&components->reshaped, block, DIRTY_FOR_SNAPSHOTS);
}

bool pool_image_prepare(const instar_allocator *allocator, const pool_image *image,
                        const pool_image *base, pool *components) {
    if (!reserve_tables(allocator, image, components)) {
        return false;
    }
    for (pool_table i = 0; i < POOL_TABLE_COUNT; i++) {
        frozen_mark_differences(&image->tables[i], &base->tables[i], table_of(components, i));
    }
    for (size_t block = 0; find_reshaped(components, &block); block++) {
        if (!reserve_owners(allocator, image, components, block)) {
            return false;
        }
    }
    return true;
}

static void restore_counts(const pool_image *image, pool *components) {
    components->slots.count = count_in(image, POOL_SLOTS);
    components->links.count = count_in(image, POOL_LINKS);
    components->own_ids.count = count_in(image, POOL_OWN_IDS);
    components->seen.count = count_in(image, POOL_SEEN);
    components->edges.by_slot.count = count_in(image, POOL_EDGES);
    components->live_count = (uint32_t)components->links.count;
    components->first_free = components->slots.count > 0 ? image->first_free : NO_INDEX;
}

/* With other rows or other `seen` words, the same bytes may be news to a reader. */
static void mark_rows_of_reshaped(pool *components, size_t block) {
    if (block < components->dirty.count) {
        components->dirty.items[block] |= (uint8_t)~DIRTY_FOR_SNAPSHOTS;
    }
    item_range slots = block_items(block, components->is_observed ? components->slots.count : 0);
    for (uint32_t slot = slots.first; slot < slots.end; slot++) {
        pool_slot entry = components->slots.items[slot];
        if (stamp_tag(entry.stamp) != TAG_FREE) {
            components->dirty.items[entry.row >> DIRTY_BLOCK_SHIFT] |= DIRTY_FOR_OBSERVERS;
        }
    }
}

static void restore_shape(const pool_image *image, pool *components) {
    for (size_t block = 0; find_reshaped(components, &block); block++) {
        pool_unindex_block(components, block);
    }
    restore_counts(image, components);
    for (size_t block = 0; find_reshaped(components, &block); block++) {
        for (pool_table i = 0; i < POOL_ROWS; i++) {
            frozen_thaw_block(&image->tables[i], block, table_of(components, i));
        }
    }
    for (size_t block = 0; find_reshaped(components, &block); block++) {
        pool_index_block(components, block);
        mark_rows_of_reshaped(components, block);
        components->reshaped.items[block] = (uint8_t)~DIRTY_FOR_SNAPSHOTS;
        components->version++;
    }
}

void pool_image_restore(const pool_image *image, pool *components) {
    restore_shape(image, components);
    live_table live = table_of(components, POOL_ROWS);
    for (size_t block = 0; marks_find(&components->dirty, &block, DIRTY_FOR_SNAPSHOTS); block++) {
        item_range rows = block_items(block, components->links.count);
        frozen_thaw_block(&image->tables[POOL_ROWS], block, live);
        pool_mark_rows_dirty(components, rows.first, rows.end - rows.first);
        components->dirty.items[block] = (uint8_t)~DIRTY_FOR_SNAPSHOTS;
    }
}

uint32_t pool_find_unmarked_write(const pool_image *base, const pool *components) {
    for (uint32_t row = 0; row < components->links.count; row++) {
        const void *before = frozen_item(&base->tables[POOL_ROWS], row);
        if (!(components->dirty.items[row >> DIRTY_BLOCK_SHIFT] & DIRTY_FOR_SNAPSHOTS) && before &&
            memcmp(before, rows_at(&components->rows, row), components->rows.stride) != 0) {
            return row;
        }
    }
    return NO_INDEX;
}
