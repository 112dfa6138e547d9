/* Changes to the world that can all be taken back, without memory and without a trace.
 *
 * They are made at once, so that each sees those before it, but no hook or callback runs, and what
 * is deleted is only marked as leaving. The commit lets both happen, and cannot fail.
 *
 * A function that returns false or none has set `why`, and the transaction has to be cancelled. */
#ifndef INSTAR_EDIT_TRANSACTION_H
#define INSTAR_EDIT_TRANSACTION_H

#include "edit/undo_step.h"

typedef struct transaction {
    instar_engine *engine;
    undo_step step;
    hash_index changes_by_handle; /* positions in the step's components, plus one */
    ARRAY(uint32_t) placeholders; /* that it has claimed */
    uint32_t edit;                /* which is being made, from 1; after a failure, which to blame */
    bool has_removals, has_activations, has_adoptions;
    reason why;
} transaction;

/* The engine has to be idle. */
void transaction_begin(transaction *work, instar_engine *engine);
void transaction_cancel(transaction *work);

/* Does the last that can fail: `validate`, and completing the step. */
bool transaction_prepare(transaction *work);

/* The caller owns the step. */
undo_step transaction_commit(transaction *work);

/* Cancels, but leaves the step, which the caller then owns. */
void transaction_roll_back(transaction *work);

/* Objects, by index: transaction_objects.c */

/* Either of `parent` and `next_sibling` may be NO_INDEX. `scene` counts for a root only. */
typedef struct tree_place {
    uint32_t parent, next_sibling, scene;
} tree_place;

tree_place tree_place_of(const instar_engine *engine, uint32_t index);

bool tree_is_within(const object_table *objects, uint32_t index, uint32_t root);

/* The siblings after it stay too. NO_INDEX if there is none. */
uint32_t first_staying_child(const instar_engine *engine, uint32_t index);

/* NO_INDEX if there is none, or if it is leaving. */
uint32_t transaction_find_object(const transaction *work, instar_uuid id);

/* These two give NO_INDEX on failure. The new object has no component at all. */
uint32_t transaction_make_object(transaction *work, instar_uuid id, instar_string name,
                                 tree_place place);
uint32_t transaction_placeholder(transaction *work, instar_uuid id);

bool transaction_delete_object(transaction *work, uint32_t index);
bool transaction_rename(transaction *work, uint32_t index, instar_string name);
bool transaction_switch(transaction *work, uint32_t index, bool is_active);
bool transaction_move(transaction *work, uint32_t index, tree_place place);

/* Takes in an object that something else has just made, without hooks. It needs reserved room. */
bool transaction_reserve_objects(transaction *work, size_t count);
void transaction_adopt_object(transaction *work, uint32_t index);

/* How the object is now, as it would be noted just before the event. */
object_change object_change_of(const instar_engine *engine, object_event event, uint32_t index);

/* For the cancel. */
void transaction_take_back(transaction *work, const object_change *change);

/* Components: transaction_components.c */

/* None if there is none, or if it is leaving. `target` is NO_INDEX unless it is an edge. */
instar_component transaction_find_component(const transaction *work, const component_type *type,
                                            uint32_t owner, uint32_t target);
instar_component transaction_find_by_key(const transaction *work, const component_key *key);
component_key component_key_of(const instar_engine *engine, component_place place);

void component_set_leaving(component_place place, bool is_leaving);

/* NULL if the transaction has not touched it. */
component_change *transaction_change_of(const transaction *work, instar_component component);

/* Notes how the component is, before anything is done to it. */
component_change *transaction_touch(transaction *work, instar_component component);

/* The row, to be written to now. `validate` will see it. */
char *transaction_write(transaction *work, instar_component component);

/* Adds one that the owner lacks, with its defaults and without what it requires. An exclusive edge
 * replaces the others. `own_id` may be none. */
instar_component transaction_add(transaction *work, component_type *type, uint32_t owner,
                                 uint32_t target, instar_uuid own_id);
bool transaction_remove(transaction *work, instar_component component);

/* As for objects. */
bool transaction_reserve_components(transaction *work, size_t count);
void transaction_adopt_component(transaction *work, instar_component component);

/* Adds, or keeps from leaving, what every object and the owner's components require. */
bool transaction_add_required(transaction *work, uint32_t owner);

/* The owner's component after `previous`, leaving or not; the first if that is none. */
instar_component component_after(const instar_engine *engine, uint32_t owner,
                                 instar_component previous);

/* Writes one element from a row that has the component's schema. A reference whose target is gone
 * becomes none. */
bool transaction_restore_element(transaction *work, instar_component component,
                                 const stored_row *row, const element_cursor *at);

/* Says that a component that was just added has had values from elsewhere, for `after_load`. */
void transaction_mark_loaded(const transaction *work, instar_component component);

/* Whether a component of the type goes into a copy of its object, and comes back with it. */
bool type_is_durable(const component_type *type);

/* transaction_revert.c: the step's rows have today's schemas. What it names and is gone is passed
 * over. */
bool transaction_revert(transaction *work, const undo_step *step);

#endif
