/* Values that were tuned during play, and are to outlast the stop. */
#ifndef INSTAR_EDIT_KEPT_VALUES_H
#define INSTAR_EDIT_KEPT_VALUES_H

#include "edit/undo_stack.h"

typedef struct kept_component {
    component_key key;
    instar_string object_name; /* for messages */
    stored_row row;
    bool *is_kept; /* for each field of the row's schema */
} kept_component;

/* Start one as `{.engine = engine}`. */
typedef struct kept_values {
    instar_engine *engine;
    ARRAY(kept_component) components;
    uint64_t string_era;
} kept_values;

void kept_values_clear(kept_values *kept);
size_t kept_values_count(const kept_values *kept);

/* A NULL `field` stands for all that are not read-only. */
bool kept_values_add(kept_values *kept, component_place place, const instar_field_info *field,
                     reason *why);

/* After a reload. */
void kept_values_migrate(kept_values *kept);

/* Writes them as one undo step, and warns of each component that cannot take its own. */
void kept_values_apply(kept_values *kept, undo_stack *stack);

#endif
