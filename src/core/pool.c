#include "core/pool.h"

#include "base/hash.h"
#include "core/pool_rows.h"

#include <string.h>

enum {
    MOST_SLOTS = 1 << SLOT_BITS,
    OWNER_PAGE_BYTES = sizeof(uint32_t) << OWNER_PAGE_SHIFT,
};

pool pool_empty(size_t size, size_t align, uint32_t salt) {
    return (pool){.rows = rows_empty(size, align),
                  .salt = salt,
                  .first_free = NO_INDEX,
                  .first_killed = NO_INDEX};
}

void pool_free(const instar_allocator *allocator, pool *components) {
    for (size_t i = 0; i < components->owner_pages.count; i++) {
        memory_free(allocator, components->owner_pages.items[i]);
    }
    ARRAY_FREE(allocator, &components->owner_pages);
    LARGE_ARRAY_FREE(allocator, &components->slots);
    LARGE_ARRAY_FREE(allocator, &components->links);
    ARRAY_FREE(allocator, &components->dirty);
    ARRAY_FREE(allocator, &components->reshaped);
    ARRAY_FREE(allocator, &components->own_ids);
    ARRAY_FREE(allocator, &components->seen);
    hash_index_free(allocator, &components->slots_by_own_id);
    edge_table_free(allocator, &components->edges);
    rows_free(allocator, &components->rows);
}

bool pool_reserve_owner(const instar_allocator *allocator, pool *components, uint32_t owner) {
    size_t page = owner >> OWNER_PAGE_SHIFT;
    if (!ARRAY_EXTEND(allocator, &components->owner_pages, page + 1)) {
        return false;
    }
    if (!components->owner_pages.items[page]) {
        uint32_t *rows = memory_allocate(allocator, OWNER_PAGE_BYTES);
        if (!rows) {
            return false;
        }
        components->owner_pages.items[page] = memset(rows, 0xFF, OWNER_PAGE_BYTES);
    }
    return true;
}

static size_t least(size_t first, size_t second) {
    return first < second ? first : second;
}

/* There are never more rows than slots. */
static bool reserve_tables(const instar_allocator *allocator, pool *components, size_t slots) {
    if (slots > MOST_SLOTS || !LARGE_ARRAY_RESERVE(allocator, &components->slots, slots) ||
        !LARGE_ARRAY_RESERVE(allocator, &components->links, slots) ||
        !marks_reserve(allocator, &components->dirty, slots) ||
        !marks_reserve(allocator, &components->reshaped, slots)) {
        return false;
    }
    size_t marked = least(components->dirty.count, components->reshaped.count) * DIRTY_BLOCK_ITEMS;
    size_t held = least(components->slots.room, components->links.room);
    components->room = (uint32_t)least(least(marked, held), MOST_SLOTS);
    return true;
}

static bool reserve_rows(const instar_allocator *allocator, pool *components, size_t count,
                         size_t new_slots) {
    size_t more = pool_rows_spoken_for(components) + count;
    size_t rows = components->links.count + more;
    size_t slots = components->slots.count + pool_rows_spoken_for(components) + new_slots;
    return (slots <= components->room || reserve_tables(allocator, components, slots)) &&
           rows_reserve(allocator, &components->rows, rows) &&
           (!components->is_observed || ARRAY_EXTEND(allocator, &components->seen, slots)) &&
           (components->own_ids.count == 0 ||
            ARRAY_EXTEND(allocator, &components->own_ids, slots)) &&
           (!components->has_edges || edges_reserve(allocator, components, more));
}

bool pool_reserve_rows(const instar_allocator *allocator, pool *components, size_t count) {
    size_t new_slots = count;
    for (uint32_t slot = components->first_free; slot != NO_INDEX && new_slots > 0;
         slot = components->slots.items[slot].row) {
        new_slots--;
    }
    return reserve_rows(allocator, components, count, new_slots);
}

bool pool_reserve(const instar_allocator *allocator, pool *components, uint32_t owner) {
    return reserve_rows(allocator, components, 1, 1) &&
           pool_reserve_owner(allocator, components, owner);
}

static void mark_place(const pool *components, uint32_t row, uint32_t slot) {
    marks_set(&components->reshaped, row);
    marks_set(&components->reshaped, slot);
}

static void link_row(pool *components, uint32_t row, row_link link) {
    mark_place(components, row, link.slot);
    components->links.items[row] = link;
    components->slots.items[link.slot].row = row;
    if (!link_is_dead(link) &&
        (!components->has_edges || edge_is_first(&components->edges, link.slot, EDGE_OWNER))) {
        *pool_owner_entry(components, link.owner) = row;
        change_log_note(components->changes, link.owner);
    }
    components->version++;
}

static void append_copies(pool *restrict components, uint32_t model, const instar_object *owners,
                          uint32_t count) {
    row_link link = components->links.items[model];
    uint32_t stamp =
        stamp_make(stamp_tag(components->slots.items[link.slot].stamp), components->salt);
    uint32_t slot = (uint32_t)components->slots.count;
    uint32_t row = (uint32_t)components->links.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t owner = handle_index(owners[i].id);
        components->slots.items[slot + i] = (pool_slot){stamp, row + i};
        components->links.items[row + i] = link_make(owner, slot + i, link.state);
        *pool_owner_entry(components, owner) = row + i;
    }
    components->slots.count += count;
    components->links.count += count;
    components->live_count += count;
    components->version++;
    rows_fill(&components->rows, row, count, rows_at(&components->rows, model));
    marks_set_range(&components->reshaped, slot, count);
    marks_set_range(&components->reshaped, row, count);
    pool_mark_rows_dirty(components, row, count);
}

void pool_insert_copies(pool *components, uint32_t row, const instar_object *owners, size_t count) {
    uint32_t tag = handle_tag(pool_handle_at(components, row).id);
    uint32_t state = components->links.items[row].state;
    const char *bytes = rows_at(&components->rows, row);
    size_t done = 0;
    for (; done < count && components->first_free != NO_INDEX; done++) {
        pool_insert(components, tag, handle_index(owners[done].id), state, bytes);
    }
    append_copies(components, row, owners + done, (uint32_t)(count - done));
}

bool pool_reserve_own_ids(const instar_allocator *allocator, pool *components, size_t count) {
    hash_index *index = &components->slots_by_own_id;
    return hash_index_reserve(allocator, index, index->count + components->awaited + count) &&
           ARRAY_EXTEND(allocator, &components->own_ids,
                        components->slots.count + pool_rows_spoken_for(components));
}

void pool_set_own_id(pool *components, uint32_t slot, instar_uuid id) {
    marks_set(&components->reshaped, slot);
    components->own_ids.items[slot] = id;
    hash_index_insert(&components->slots_by_own_id, hash_uuid(id), slot + 1);
}

const instar_uuid *pool_own_id(const pool *components, uint32_t slot) {
    if (slot >= components->own_ids.count || instar_uuid_is_none(components->own_ids.items[slot])) {
        return NULL;
    }
    return &components->own_ids.items[slot];
}

uint32_t pool_slot_with_own_id(const pool *components, instar_uuid id) {
    if (components->slots_by_own_id.count == 0) {
        return NO_INDEX;
    }
    hash_probe probe = hash_index_probe(&components->slots_by_own_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(&components->slots_by_own_id, &probe)) != 0;) {
        if (instar_uuid_equal(components->own_ids.items[found - 1], id)) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

void pool_kill(pool *components, uint32_t row) {
    row_link *link = &components->links.items[row];
    uint32_t slot = link->slot;
    mark_place(components, row, slot);
    const instar_uuid *own_id = pool_own_id(components, slot);
    if (own_id) {
        hash_index_remove(&components->slots_by_own_id, hash_uuid(*own_id), slot + 1);
        components->own_ids.items[slot] = (instar_uuid){{0}};
    }
    if (components->has_edges) {
        edges_unlink(components, slot);
    } else {
        *pool_owner_entry(components, link->owner) = NO_INDEX;
    }
    components->slots.items[slot].stamp = stamp_vacate(components->slots.items[slot].stamp);
    change_log_note(components->changes, link->owner);
    link->owner = OWNER_DEAD | components->first_killed;
    link->state = 0;
    if (slot < components->seen.count) {
        components->seen.items[slot] = 0;
    }
    components->first_killed = slot;
    components->live_count--;
    components->version++;
}

uint32_t pool_next_killed(const pool *components, uint32_t slot) {
    uint32_t owner = components->links.items[components->slots.items[slot].row].owner;
    return owner == NO_INDEX ? NO_INDEX : owner & ~OWNER_DEAD;
}

void pool_compact(pool *components) {
    while (components->first_killed != NO_INDEX) {
        uint32_t slot = components->first_killed;
        components->first_killed = pool_next_killed(components, slot);
        const pool_slot *killed = &components->slots.items[slot];
        uint32_t last = (uint32_t)--components->links.count;
        mark_place(components, last, slot);
        marks_set(&components->dirty, last);
        components->version++;
        if (killed->row != last) {
            row_copy(pool_write(components, killed->row), rows_at(&components->rows, last),
                     components->rows.stride);
            link_row(components, killed->row, components->links.items[last]);
        }
        pool_free_slot(components, slot);
    }
}

static void swap_bytes(char *first, char *second, size_t size) {
    char spare[64];
    for (size_t done = 0; done < size; done += sizeof spare) {
        size_t step = size - done < sizeof spare ? size - done : sizeof spare;
        row_copy(spare, first + done, step);
        row_copy(first + done, second + done, step);
        row_copy(second + done, spare, step);
    }
}

void pool_swap_rows(pool *components, uint32_t first, uint32_t second) {
    if (first == second) {
        return;
    }
    swap_bytes(pool_write(components, first), pool_write(components, second),
               components->rows.stride);
    row_link first_link = components->links.items[first];
    link_row(components, first, components->links.items[second]);
    link_row(components, second, first_link);
}

void pool_mark_rows_dirty(pool *components, uint32_t row, uint32_t count) {
    marks_set_range(&components->dirty, row, count);
    if (components->changes && count > 0) {
        change_log_note_rows(components->changes, (row_range){components, row, count});
    }
}
