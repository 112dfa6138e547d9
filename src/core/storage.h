/* When rows may move, and the groups that keep them in order.
 *
 * While a loop is open or a hold is taken, rows stay where they are: a removed one leaves a hole,
 * and a new one goes at the end. Tidying fills the holes and sorts the groups, and needs no memory.
 *
 * In a group, the first `count` rows of each pool belong to the same objects in the same order:
 * those that are active and have all of the group's types. */
#ifndef INSTAR_CORE_STORAGE_H
#define INSTAR_CORE_STORAGE_H

#include "core/registry.h"

#include <instar/query.h>

struct type_group {
    component_type *types[INSTAR_MAX_QUERY_TERMS];
    size_t type_count;
    uint32_t count;
    bool is_unsorted;     /* the rule above does not hold until the next tidying */
    bool needs_full_scan; /* some object's activation has changed */
    type_group *next;
};

typedef struct storage {
    uint32_t holds, open_loops;
    uint64_t loop_epoch;         /* goes up when open loops are closed by force */
    uint64_t activation_version; /* goes up when an object's activation changes */
    uint32_t change_count;       /* goes up, and round, whenever any query's matches may change */
    component_type *first_untidy;
    type_group *first_group;
    struct image_store *images; /* see world_image.h */
    bool is_announcing;
} storage;

/* These change the structure without any callback. Call storage_tidy after them. */
instar_component storage_insert(instar_engine *engine, component_type *type, uint32_t owner,
                                const void *bytes);
void storage_remove(instar_engine *engine, component_type *type, uint32_t row);
/* Removes the object's components, and the edges that point at it. Other rows may move at once. */
void storage_remove_all(instar_engine *engine, uint32_t owner);
void storage_note_activation(instar_engine *engine, uint32_t owner);

/* Says that the pools have been replaced, so that the groups must be found again. */
void storage_regroup(instar_engine *engine);

/* The work of storage_tidy, which engine.h has inline. */
void storage_tidy_pools(instar_engine *engine);

void storage_hold(instar_engine *engine);
void storage_release(instar_engine *engine);

/* Closes the loops that were left open, with a warning. */
void storage_close_loops(instar_engine *engine);

void storage_free(const instar_allocator *allocator, storage *state);

/* A grouped type is about to get a row. */
void storage_note_unsorted(storage *state, component_type *type);

static inline bool storage_rows_may_move(const storage *state) {
    return state->holds == 0 && state->open_loops == 0;
}

#endif
