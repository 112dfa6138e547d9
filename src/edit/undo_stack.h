/* The steps that can be undone, and those that can be redone. */
#ifndef INSTAR_EDIT_UNDO_STACK_H
#define INSTAR_EDIT_UNDO_STACK_H

#include "edit/edit_actions.h"
#include "edit/instance_step.h"

typedef struct undo_entry {
    undo_step step;
    instance_step *instance; /* NULL, or else `step` has just the instance's ties to the rest */
    instance_step *instance_inverse; /* while the instance is back and its ties are not */
    char label[EDIT_LABEL_SIZE];
    bool is_sequel; /* it is undone together with the one below it */
    uint64_t state; /* that undoing it leads to */
    size_t size;
} undo_entry;

typedef struct undo_pile {
    ARRAY(undo_entry) entries;
    size_t count; /* without the sequels */
} undo_pile;

typedef enum undo_direction {
    UNDO_BACK,
    UNDO_FORWARD,
} undo_direction;

/* Start one as `{.engine = engine, .budget = bytes}`. */
typedef struct undo_stack {
    instar_engine *engine;
    size_t budget, size;
    undo_pile piles[2]; /* by direction */
    uint64_t merge_key; /* of the latest batch, while it may go on */
    /* Names the world as edits have left it, so that undoing back to a save counts as saved. */
    uint64_t state, states_named;
} undo_stack;

void undo_stack_clear(undo_stack *stack);

/* Prepares and commits the transaction as a new step. After a failure it has been cancelled. */
bool undo_stack_commit(undo_stack *stack, transaction *work, const char *label, uint64_t merge_key);

/* The first makes room for the second, which takes the step and the ties over. */
bool undo_stack_reserve(undo_stack *stack);
void undo_stack_add_instance(undo_stack *stack, instance_step *step, undo_step ties,
                             const char *label);

/* Where the step that would be taken begins; NULL if there is none. */
const undo_entry *undo_stack_next(const undo_stack *stack, undo_direction direction);

/* There has to be a step. One that the world can no longer take is dropped, so that it does not
 * block those below it. Failures are reported. */
bool undo_stack_take(undo_stack *stack, undo_direction direction);

/* After a reload. A step that cannot follow is tried again when its turn comes. */
void undo_stack_migrate(undo_stack *stack);

#endif
