/* A row's coming and going. These are inline, since they are most of what it costs to create or
 * destroy an object. A mark is a byte, which may alias anything, so marks are set last and through
 * copies of their arrays. */
#ifndef INSTAR_CORE_POOL_ROWS_H
#define INSTAR_CORE_POOL_ROWS_H

#include "core/pool.h"

/* True if pool_reserve is known to have nothing to do, and the owner has no row yet. */
static ALWAYS_INLINE bool pool_is_ready_for(const pool *components, uint32_t owner) {
    size_t slots = components->slots.count + pool_rows_spoken_for(components);
    size_t rows = components->links.count + pool_rows_spoken_for(components);
    uint32_t page = owner >> OWNER_PAGE_SHIFT;
    return slots < components->room && !pool_has_extras(components) &&
           rows >> components->rows.shift < components->rows.pages.count &&
           page < components->owner_pages.count && components->owner_pages.items[page] &&
           components->owner_pages.items[page][owner & OWNER_PAGE_MASK] == NO_INDEX;
}

/* Needs reserved room. The new row is the last, and its handle is returned. In a pool with edges,
 * edges_link has to follow. */
static ALWAYS_INLINE instar_component pool_insert(pool *components, uint32_t tag, uint32_t owner,
                                                  uint32_t state, const void *bytes) {
    uint32_t slot = components->first_free;
    uint32_t stamp = stamp_make(tag, components->salt);
    if (slot == NO_INDEX) {
        slot = (uint32_t)components->slots.count++;
    } else {
        components->first_free = components->slots.items[slot].row;
        stamp = stamp_retag(components->slots.items[slot].stamp, tag);
    }
    uint32_t row = (uint32_t)components->links.count++;
    components->version++;
    components->live_count++;
    components->slots.items[slot] = (pool_slot){stamp, row};
    components->links.items[row] = link_make(owner, slot, state);
    if (!components->has_edges) {
        *pool_owner_entry(components, owner) = row;
    }
    const dirty_marks dirty = components->dirty;
    const dirty_marks reshaped = components->reshaped;
    change_log_note(components->changes, owner);
    row_copy(rows_at(&components->rows, row), bytes, components->rows.stride);
    marks_set(&dirty, row);
    marks_set(&reshaped, row);
    marks_set(&reshaped, slot);
    return (instar_component){handle_make(slot, stamp)};
}

static inline void pool_free_slot(pool *components, uint32_t slot) {
    pool_slot *vacant = &components->slots.items[slot];
    if (stamp_is_reusable(vacant->stamp, components->salt)) {
        vacant->row = components->first_free;
        components->first_free = slot;
    }
}

/* pool_kill and pool_compact in one, for a pool that has no extras and no killed row. */
static ALWAYS_INLINE void pool_erase(pool *components, uint32_t row) {
    const dirty_marks dirty = components->dirty;
    const dirty_marks reshaped = components->reshaped;
    pool_slot *slots = components->slots.items;
    uint32_t last = (uint32_t)--components->links.count;
    row_link gone = components->links.items[row];
    row_link moved = components->links.items[row] = components->links.items[last];
    components->version++;
    components->live_count--;

    /* The last row takes its place first, so that this also holds where they are the same. */
    slots[moved.slot].row = row;
    *pool_owner_entry(components, moved.owner) = row;
    *pool_owner_entry(components, gone.owner) = NO_INDEX;
    slots[gone.slot].stamp = stamp_vacate(slots[gone.slot].stamp);
    pool_free_slot(components, gone.slot);
    change_log_note(components->changes, gone.owner);
    if (row != last) {
        change_log_note(components->changes, moved.owner);
        row_copy(rows_at(&components->rows, row), rows_at(&components->rows, last),
                 components->rows.stride);
    }
    marks_set(&dirty, row);
    marks_set(&dirty, last);
    marks_set(&reshaped, row);
    marks_set(&reshaped, last);
    marks_set(&reshaped, gone.slot);
    marks_set(&reshaped, moved.slot);
}

#endif
