#include "edit/undo_stack.h"

static void free_entries(undo_stack *stack, undo_pile *pile, size_t first, size_t end) {
    undo_entry *entries = pile->entries.items;
    for (size_t i = end; i-- > first;) {
        stack->size -= entries[i].size;
        pile->count -= !entries[i].is_sequel;
        undo_step_free(stack->engine, &entries[i].step);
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

static bool reserve_entry(undo_stack *stack, undo_pile *pile, reason *why) {
    return ARRAY_RESERVE(&stack->engine->allocator, &pile->entries, pile->entries.count + 1) ||
           refuse_out_of_memory(why);
}

/* Needs reserved room. */
static void push(undo_stack *stack, undo_pile *pile, undo_step step, const char *label,
                 bool is_sequel) {
    undo_entry *entry = &pile->entries.items[pile->entries.count++];
    *entry = (undo_entry){.step = step,
                          .is_sequel = is_sequel,
                          .state = stack->state,
                          .size = sizeof *entry + undo_step_size(&step)};
    edit_label_format(entry->label, "%s", label);
    stack->size += entry->size;
    pile->count += !is_sequel;
}

static void add_step(undo_stack *stack, undo_step step, const char *label, uint64_t merge_key) {
    undo_pile *pile = &stack->piles[UNDO_BACK];
    bool is_sequel = merge_key != 0 && merge_key == stack->merge_key;
    if (!is_sequel ||
        !undo_step_absorb(stack->engine, &pile->entries.items[pile->entries.count - 1].step,
                          &step)) {
        push(stack, pile, step, label, is_sequel);
    }
    stack->state = ++stack->states_named;
    free_entries(stack, &stack->piles[UNDO_FORWARD], 0, stack->piles[UNDO_FORWARD].entries.count);
    keep_within_budget(stack);
}

bool undo_stack_commit(undo_stack *stack, transaction *work, const char *label,
                       uint64_t merge_key) {
    if (!transaction_prepare(work) || !reserve_entry(stack, &stack->piles[UNDO_BACK], &work->why)) {
        transaction_cancel(work);
        return false;
    }
    undo_step step = transaction_commit(work);
    if (undo_step_is_empty(&step)) {
        undo_step_free(stack->engine, &step);
    } else {
        add_step(stack, step, label, merge_key);
        /* A sequel could add the same again, which one transaction could not undo. */
        stack->merge_key = work->has_removals ? 0 : merge_key;
    }
    return true;
}

const char *undo_stack_label(const undo_stack *stack, undo_direction direction) {
    const undo_pile *pile = &stack->piles[direction];
    return pile->count > 0 ? pile->entries.items[latest_start(pile)].label : NULL;
}

static bool revert_entries(undo_stack *stack, const undo_pile *pile, undo_step *inverse,
                           reason *why) {
    transaction work;
    transaction_begin(&work, stack->engine);
    work.edit = 1;
    bool is_reverted = true;
    for (size_t i = pile->entries.count, start = latest_start(pile); is_reverted && i-- > start;) {
        is_reverted = transaction_revert(&work, &pile->entries.items[i].step);
    }
    if (!is_reverted || !transaction_prepare(&work)) {
        transaction_cancel(&work);
        *why = work.why;
        return false;
    }
    *inverse = transaction_commit(&work);
    return true;
}

bool undo_stack_take(undo_stack *stack, undo_direction direction, reason *why) {
    undo_pile *from = &stack->piles[direction];
    undo_pile *to = &stack->piles[direction == UNDO_BACK ? UNDO_FORWARD : UNDO_BACK];
    size_t start = latest_start(from);
    const undo_entry *first = &from->entries.items[start];
    for (size_t i = start; i < from->entries.count; i++) {
        if (!undo_step_migrate(stack->engine, &from->entries.items[i].step, why)) {
            return false;
        }
    }
    undo_step inverse;
    bool is_taken = reserve_entry(stack, to, why) && revert_entries(stack, from, &inverse, why);
    if (is_taken) {
        push(stack, to, inverse, first->label, false);
        stack->state = first->state;
    } else if (why->code == INSTAR_ERROR_OUT_OF_MEMORY) {
        return false;
    } else {
        refuse(why, why->code, "%s; the step has been dropped", why->text);
    }
    free_entries(stack, from, start, from->entries.count);
    stack->merge_key = 0;
    return is_taken;
}

void undo_stack_migrate(undo_stack *stack) {
    reason why;
    for (size_t i = 0; i < COUNT_OF(stack->piles); i++) {
        for (size_t j = 0; j < stack->piles[i].entries.count; j++) {
            undo_step_migrate(stack->engine, &stack->piles[i].entries.items[j].step, &why);
        }
    }
}
