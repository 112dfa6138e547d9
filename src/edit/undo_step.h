/* What one batch changed, by id, and how things were before it. Reverting a step is a batch too,
 * and the step that it leaves is the one to redo. */
#ifndef INSTAR_EDIT_UNDO_STEP_H
#define INSTAR_EDIT_UNDO_STEP_H

#include "edit/stored_row.h"

/* Where an object is in the hierarchy. */
typedef struct object_place {
    instar_uuid parent, next_sibling;
    instar_scene scene;
} object_place;

typedef enum object_event {
    OBJECT_WAS_MADE,
    OBJECT_WAS_DELETED,
    OBJECT_WAS_RENAMED,
    OBJECT_WAS_SWITCHED, /* on or off */
    OBJECT_WAS_MOVED,
} object_event;

/* With all that the object was just before the event. */
typedef struct object_change {
    object_event event;
    instar_uuid id;
    object_place place;
    instar_string name;
    bool is_active;
} object_change;

/* Names a component, whatever its id. */
typedef struct component_key {
    instar_uuid object, target;
    uint32_t tag;
} component_key;

static inline bool component_keys_equal(const component_key *first, const component_key *second) {
    return first->tag == second->tag && instar_uuid_equal(first->object, second->object) &&
           instar_uuid_equal(first->target, second->target);
}

/* All that a batch did to one component. */
typedef struct component_change {
    component_key key;
    stored_row before; /* empty if it was added */
    stored_row after;  /* empty if it was added or removed */

    /* Of one that was removed. */
    instar_uuid own_id;
    instar_uuid previous_target; /* of the edge before it in its owner's list */
    uint32_t position;           /* in that list, from 1 */
    bool is_target_absent;
    bool is_order_only; /* something else brings the edge back, and this step only places it */

    /* While the batch is open. */
    instar_component handle;
    uint32_t writer; /* the latest edit that wrote to it, from 1; zero if `validate` is not due */
} component_change;

/* A zeroed one is empty. */
typedef struct undo_step {
    ARRAY(object_change) objects;       /* in the order that they happened */
    ARRAY(component_change) components; /* one for each; removed edges by position */
    uint64_t string_era;
} undo_step;

void undo_step_free(instar_engine *engine, undo_step *step);
size_t undo_step_size(const undo_step *step);

static inline bool undo_step_is_empty(const undo_step *step) {
    return step->objects.count == 0 && step->components.count == 0;
}

/* Drops the changes whose type has been set to zero, and sorts removed edges by position. */
void undo_step_tidy(instar_engine *engine, undo_step *step);

/* Brings its rows to today's schemas. After a failure some are left for the next try. */
bool undo_step_migrate(instar_engine *engine, undo_step *step, reason *why);

/* If both only set fields of the same components, `step` takes in `later`, which is freed. */
bool undo_step_absorb(instar_engine *engine, undo_step *step, undo_step *later);

/* Moves a pin to the present, so that it holds today's strings beside those it held. False, with
 * the pin as it was, if there was no memory. */
bool string_pin_renew(instar_engine *engine, uint64_t *era);

#endif
