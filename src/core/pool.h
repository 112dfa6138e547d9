/* The components of one type: dense rows, a slot table from handle to row, and a sparse table from
 * object to row.
 *
 * Removal has two steps. Killing ends the handle at once and leaves the row where it is; compacting
 * fills the holes later, when no loop is looking (see storage.h). */
#ifndef INSTAR_CORE_POOL_H
#define INSTAR_CORE_POOL_H

#include "base/hash_index.h"
#include "base/large_array.h"
#include "core/change_log.h"
#include "core/edges.h"
#include "core/handle.h"
#include "core/marks.h"
#include "core/rows.h"

/* Set in the owner of a killed row. The other bits chain it to the next killed slot. */
#define OWNER_DEAD 0x80000000U

enum {
    SLOT_BITS = 25,
    OWNER_PAGE_SHIFT = 10,
    OWNER_PAGE_MASK = (1 << OWNER_PAGE_SHIFT) - 1,
};

/* How far a component has come in its life; see lifecycle.h. */
enum {
    ROW_ANNOUNCED = 1 << 0, /* `on_add` has run */
    ROW_LOADED = 1 << 1,    /* `after_load` is due */
    ROW_AWAKE = 1 << 2,
    ROW_ENABLED = 1 << 3,
    ROW_STARTED = 1 << 4,
    ROW_FAILED = 1 << 5, /* a callback raised an error; no more run until a reload */
    ROW_LEAVING = 1 << 6,
    ROW_ALL_STATES = (1 << 7) - 1,
};

typedef struct pool_slot {
    uint32_t stamp;
    uint32_t row; /* in a free slot, the next free one */
} pool_slot;

typedef struct row_link {
    uint32_t owner; /* an object's index */
    uint32_t slot : SLOT_BITS;
    uint32_t state : 7;
} row_link;

/* Compiled scripts read the members up to `rows`; src/script/lua/storage.lua declares them too. */
typedef struct pool {
    LARGE_ARRAY(pool_slot) slots;
    LARGE_ARRAY(row_link) links;   /* one for each row */
    dirty_marks dirty;             /* of the rows' bytes */
    ARRAY(uint32_t *) owner_pages; /* rows by owner; a page is NULL until it is needed */
    change_log *changes;           /* NULL unless the pool is watched */
    row_pages rows;

    /* Of every other table, by row or by slot as that table is. So a slot's block is marked when
     * its component comes, goes, moves to another row or gets another target. */
    dirty_marks reshaped;

    ARRAY(instar_uuid) own_ids; /* by slot, for components whose id is not the derived one */
    hash_index slots_by_own_id;

    bool is_observed;
    ARRAY(uint64_t) seen; /* by slot; see observation.h */

    bool has_edges; /* its type is a relationship */
    edge_table edges;

    uint32_t salt; /* see handle.h */
    uint32_t first_free, first_killed;
    uint32_t live_count;
    uint32_t promised; /* reserved rows that other reservations may not count on */
    uint32_t awaited;  /* the same, kept apart while callbacks make and end promises of their own */
    uint32_t room;     /* `slots`, `links` and the marks hold at least so many; see pool_rows.h */
    uint64_t version;  /* goes up whenever a row comes, goes or moves */
} pool;

pool pool_empty(size_t size, size_t align, uint32_t salt);
void pool_free(const instar_allocator *allocator, pool *components);

/* Makes room for one more row, for this owner. */
bool pool_reserve(const instar_allocator *allocator, pool *components, uint32_t owner);

/* The two halves of that, the first for `count` more rows. */
bool pool_reserve_rows(const instar_allocator *allocator, pool *components, size_t count);
bool pool_reserve_owner(const instar_allocator *allocator, pool *components, uint32_t owner);

/* Gives each owner a new row with the bytes and the state of this one, as pool_insert would. It
 * needs reserved room, and a pool without edges. */
void pool_insert_copies(pool *components, uint32_t row, const instar_object *owners, size_t count);

/* Makes room for own ids on `count` of the promised rows. */
bool pool_reserve_own_ids(const instar_allocator *allocator, pool *components, size_t count);
void pool_set_own_id(pool *components, uint32_t slot, instar_uuid id);
const instar_uuid *pool_own_id(const pool *components, uint32_t slot);
uint32_t pool_slot_with_own_id(const pool *components, instar_uuid id);

void pool_kill(pool *components, uint32_t row);
uint32_t pool_next_killed(const pool *components, uint32_t slot);
void pool_compact(pool *components);

void pool_swap_rows(pool *components, uint32_t first, uint32_t second);
void pool_mark_rows_dirty(pool *components, uint32_t row, uint32_t count);

static inline size_t pool_rows_spoken_for(const pool *components) {
    return (size_t)components->promised + components->awaited;
}

/* Whether it keeps more for a component than its slot, its link and its row. */
static inline bool pool_has_extras(const pool *components) {
    return (components->own_ids.count | components->seen.count) != 0 || components->is_observed ||
           components->has_edges;
}

static inline row_link link_make(uint32_t owner, uint32_t slot, uint32_t state) {
    return (row_link){owner, slot & ((1U << SLOT_BITS) - 1), state & ROW_ALL_STATES};
}

static inline bool link_is_dead(row_link link) {
    return (link.owner & OWNER_DEAD) != 0;
}

/* These two give NO_INDEX where there is no such component. */
static inline uint32_t pool_row_of_handle(const pool *components, instar_component component) {
    uint32_t slot = handle_index(component.id);
    if (slot >= components->slots.count ||
        components->slots.items[slot].stamp != handle_stamp(component.id)) {
        return NO_INDEX;
    }
    return components->slots.items[slot].row;
}

static inline uint32_t pool_row_of_owner(const pool *components, uint32_t owner) {
    uint32_t page = owner >> OWNER_PAGE_SHIFT;
    if (page >= components->owner_pages.count || !components->owner_pages.items[page]) {
        return NO_INDEX;
    }
    return components->owner_pages.items[page][owner & OWNER_PAGE_MASK];
}

/* NO_INDEX gives NO_INDEX. */
static inline uint32_t pool_row_of_slot(const pool *components, uint32_t slot) {
    return slot != NO_INDEX ? components->slots.items[slot].row : NO_INDEX;
}

/* The owner has to be one that room was reserved for. */
static inline uint32_t *pool_owner_entry(pool *components, uint32_t owner) {
    return &components->owner_pages.items[owner >> OWNER_PAGE_SHIFT][owner & OWNER_PAGE_MASK];
}

static inline instar_component pool_handle_at(const pool *components, uint32_t row) {
    uint32_t slot = components->links.items[row].slot;
    return (instar_component){handle_make(slot, components->slots.items[slot].stamp)};
}

/* For a change to a row's state or a slot's `seen`, which only snapshots care about. */
static inline void pool_mark_bookkeeping(const pool *components, uint32_t row_or_slot) {
    components->reshaped.items[row_or_slot >> DIRTY_BLOCK_SHIFT] |= DIRTY_FOR_SNAPSHOTS;
}

static inline char *pool_write(pool *components, uint32_t row) {
    marks_set(&components->dirty, row);
    if (components->changes && !link_is_dead(components->links.items[row])) {
        change_log_note(components->changes, components->links.items[row].owner);
    }
    return rows_at(&components->rows, row);
}

#endif
