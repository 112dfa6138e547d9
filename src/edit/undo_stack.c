#include "edit/undo_stack.h"

static void free_entries(undo_stack *stack, undo_pile *pile, size_t first, size_t end) {
    undo_entry *entries = pile->entries.items;
    for (size_t i = end; i-- > first;) {
        stack->size -= entries[i].size;
        pile->count -= !entries[i].is_sequel;
        undo_step_free(stack->engine, &entries[i].step);
        instance_step_destroy(stack->engine, entries[i].instance);
        instance_step_destroy(stack->engine, entries[i].instance_inverse);
    }
    if (end < pile->entries.count) {
        memmove(&entries[first], &entries[end], (pile->entries.count - end) * sizeof *entries);
    }
    pile->entries.count -= end - first;
}

void undo_stack_clear(undo_stack *stack) {
    for (size_t i = 0; i < COUNT_OF(stack->piles); i++) {
        free_entries(stack, &stack->piles[i], 0, stack->piles[i].entries.count);
        ARRAY_FREE(&stack->engine->allocator, &stack->piles[i].entries);
    }
    stack->merge_key = 0;
}

/* Where the entries of the pile's latest step begin. */
static size_t latest_start(const undo_pile *pile) {
    size_t start = pile->entries.count - 1;
    while (pile->entries.items[start].is_sequel) {
        start--;
    }
    return start;
}

/* It frees a quarter of the bytes at a time, so that the rest is seldom moved down. */
static void keep_within_budget(undo_stack *stack) {
    undo_pile *pile = &stack->piles[UNDO_BACK];
    bool is_too_large = stack->size > stack->budget;
    if (!is_too_large && pile->count <= INSTAR_MAX_UNDO_STEPS) {
        return;
    }
    size_t wanted = is_too_large ? stack->budget - stack->budget / 4 : stack->size - 1;
    size_t latest = latest_start(pile);
    size_t left = stack->size;
    size_t end = 0;
    while (end < latest && (left > wanted || pile->entries.items[end].is_sequel)) {
        left -= pile->entries.items[end++].size;
    }
    free_entries(stack, pile, 0, end);
}

static bool reserve_entry(undo_stack *stack, undo_pile *pile) {
    return ARRAY_RESERVE(&stack->engine->allocator, &pile->entries, pile->entries.count + 1);
}

bool undo_stack_reserve(undo_stack *stack) {
    return reserve_entry(stack, &stack->piles[UNDO_BACK]);
}

/* Needs reserved room. */
static void push(undo_stack *stack, undo_pile *pile, undo_entry entry, const char *label) {
    entry.state = stack->state;
    entry.size = sizeof entry + undo_step_size(&entry.step) + instance_step_size(entry.instance);
    edit_label_format(entry.label, "%s", label);
    pile->entries.items[pile->entries.count++] = entry;
    stack->size += entry.size;
    pile->count += !entry.is_sequel;
}

static void move_on(undo_stack *stack, uint64_t merge_key) {
    stack->merge_key = merge_key;
    stack->state = ++stack->states_named;
    free_entries(stack, &stack->piles[UNDO_FORWARD], 0, stack->piles[UNDO_FORWARD].entries.count);
    keep_within_budget(stack);
}

bool undo_stack_commit(undo_stack *stack, transaction *work, const char *label,
                       uint64_t merge_key) {
    if (!transaction_prepare(work) ||
        !(undo_stack_reserve(stack) || refuse_out_of_memory(&work->why))) {
        transaction_cancel(work);
        return false;
    }
    undo_entry entry = {.step = transaction_commit(work),
                        .is_sequel = merge_key != 0 && merge_key == stack->merge_key};
    if (undo_step_is_empty(&entry.step)) {
        undo_step_free(stack->engine, &entry.step);
        return true;
    }
    undo_pile *pile = &stack->piles[UNDO_BACK];
    if (!entry.is_sequel ||
        !undo_step_absorb(stack->engine, &pile->entries.items[pile->entries.count - 1].step,
                          &entry.step)) {
        push(stack, pile, entry, label);
    }
    /* A sequel could add what has been removed, and one transaction could not undo both. */
    move_on(stack, work->has_removals ? 0 : merge_key);
    return true;
}

void undo_stack_add_instance(undo_stack *stack, instance_step *step, undo_step ties,
                             const char *label) {
    push(stack, &stack->piles[UNDO_BACK], (undo_entry){.step = ties, .instance = step}, label);
    move_on(stack, 0);
}

const undo_entry *undo_stack_next(const undo_stack *stack, undo_direction direction) {
    const undo_pile *pile = &stack->piles[direction];
    return pile->count > 0 ? &pile->entries.items[latest_start(pile)] : NULL;
}

typedef enum undo_outcome {
    STEP_TAKEN,
    STEP_KEPT, /* it may work another time */
    STEP_DROPPED,
} undo_outcome;

static undo_outcome revert_steps(instar_engine *engine, undo_entry *entries, size_t count,
                                 undo_step *inverse, reason *why) {
    for (size_t i = 0; i < count; i++) {
        if (!undo_step_migrate(engine, &entries[i].step, why)) {
            return STEP_KEPT;
        }
    }
    transaction work;
    transaction_begin(&work, engine);
    work.edit = 1;
    bool is_reverted = true;
    for (size_t i = count; is_reverted && i-- > 0;) {
        is_reverted = transaction_revert(&work, &entries[i].step);
    }
    if (!is_reverted || !transaction_prepare(&work)) {
        transaction_cancel(&work);
        *why = work.why;
        return why->code == INSTAR_ERROR_OUT_OF_MEMORY ? STEP_KEPT : STEP_DROPPED;
    }
    *inverse = transaction_commit(&work);
    return STEP_TAKEN;
}

static const char *verb_for(undo_direction direction) {
    return direction == UNDO_BACK ? "undo" : "redo";
}

static undo_outcome revert_entries(instar_engine *engine, undo_direction direction,
                                   undo_entry *entries, size_t count, undo_step *inverse) {
    reason why;
    undo_outcome outcome = revert_steps(engine, entries, count, inverse, &why);
    if (outcome != STEP_TAKEN) {
        engine_fail(engine, why.code, "cannot %s '%s': %s%s", verb_for(direction), entries->label,
                    why.text, outcome == STEP_DROPPED ? "; the step has been dropped" : "");
    }
    return outcome;
}

/* The instance and its ties come back one after the other, and if the ties fail, the next try goes
 * on from there. A redo cuts them again by itself, so they travel with the entry. */
static undo_outcome revert_instance(instar_engine *engine, undo_direction direction,
                                    undo_entry *entry, undo_entry *inverse) {
    if (!entry->instance_inverse &&
        !(entry->instance_inverse = instance_step_revert(engine, entry->instance))) {
        return instar_last_error_code(engine) == INSTAR_ERROR_REFUSED ? STEP_DROPPED : STEP_KEPT;
    }
    undo_outcome outcome = direction == UNDO_BACK && !undo_step_is_empty(&entry->step)
                               ? revert_entries(engine, direction, entry, 1, &inverse->step)
                               : STEP_TAKEN;
    if (outcome == STEP_TAKEN) {
        undo_step_free(engine, &inverse->step);
        *inverse = (undo_entry){.step = entry->step, .instance = entry->instance_inverse};
        entry->step = (undo_step){0};
        entry->instance_inverse = NULL;
    }
    return outcome;
}

bool undo_stack_take(undo_stack *stack, undo_direction direction) {
    undo_pile *from = &stack->piles[direction];
    undo_pile *to = &stack->piles[direction == UNDO_BACK ? UNDO_FORWARD : UNDO_BACK];
    if (!reserve_entry(stack, to)) {
        return engine_out_of_memory(stack->engine, verb_for(direction));
    }
    size_t start = latest_start(from);
    undo_entry *first = &from->entries.items[start];
    undo_entry inverse = {0};
    undo_outcome outcome = first->instance
                               ? revert_instance(stack->engine, direction, first, &inverse)
                               : revert_entries(stack->engine, direction, first,
                                                from->entries.count - start, &inverse.step);
    if (outcome == STEP_TAKEN) {
        push(stack, to, inverse, first->label);
        stack->state = first->state;
    }
    if (outcome != STEP_KEPT) {
        free_entries(stack, from, start, from->entries.count);
        stack->merge_key = 0;
    }
    return outcome == STEP_TAKEN;
}

void undo_stack_migrate(undo_stack *stack) {
    reason why;
    for (size_t i = 0; i < COUNT_OF(stack->piles); i++) {
        for (size_t j = 0; j < stack->piles[i].entries.count; j++) {
            undo_step_migrate(stack->engine, &stack->piles[i].entries.items[j].step, &why);
        }
    }
}
