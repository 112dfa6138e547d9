#include "core/pool_indices.h"

#include "base/hash.h"

bool pool_reserve_indices(const instar_allocator *allocator, pool *components, size_t rows,
                          size_t own_ids) {
    edge_table *edges = &components->edges;
    return hash_index_reserve(allocator, &components->slots_by_own_id, own_ids > 0 ? rows : 0) &&
           (!components->has_edges ||
            (hash_index_reserve(allocator, &edges->by_pair, rows) &&
             hash_index_reserve(allocator, &edges->first_by_target, rows)));
}

static void index_rows(pool *components, size_t block, bool is_adding) {
    item_range rows = block_items(block, components->links.count);
    for (uint32_t row = rows.first; !components->has_edges && row < rows.end; row++) {
        *pool_owner_entry(components, components->links.items[row].owner) =
            is_adding ? row : NO_INDEX;
    }
}

static void index_slots(pool *components, size_t block,
                        void (*change_id)(hash_index *, uint64_t, uint32_t),
                        void (*change_edge)(pool *, uint32_t)) {
    bool has_work = components->has_edges || components->own_ids.count > 0;
    item_range slots = block_items(block, has_work ? components->slots.count : 0);
    for (uint32_t slot = slots.first; slot < slots.end; slot++) {
        const instar_uuid *own_id = pool_own_id(components, slot);
        if (own_id) {
            change_id(&components->slots_by_own_id, hash_uuid(*own_id), slot + 1);
        }
        if (components->has_edges && stamp_tag(components->slots.items[slot].stamp) != TAG_FREE) {
            change_edge(components, slot);
        }
    }
}

void pool_unindex_block(pool *components, size_t block) {
    index_rows(components, block, false);
    index_slots(components, block, hash_index_remove, edges_unindex);
}

void pool_index_block(pool *components, size_t block) {
    index_rows(components, block, true);
    index_slots(components, block, hash_index_insert, edges_index);
}

bool pool_build_indices(const instar_allocator *allocator, pool *components) {
    size_t rows = components->links.count;
    size_t slots = components->slots.count;
    bool has_own_ids = components->has_edges || components->own_ids.count > 0;
    if ((has_own_ids && !ARRAY_EXTEND(allocator, &components->own_ids, slots)) ||
        !marks_reserve(allocator, &components->dirty, rows) ||
        !marks_reserve(allocator, &components->reshaped, slots) ||
        !pool_reserve_indices(allocator, components, rows, components->own_ids.count)) {
        return false;
    }
    for (size_t row = 0; row < rows; row++) {
        if (!pool_reserve_owner(allocator, components, components->links.items[row].owner)) {
            return false;
        }
    }
    for (size_t block = 0; block < blocks_for(slots); block++) {
        pool_index_block(components, block);
    }
    components->live_count = (uint32_t)rows;
    return true;
}
