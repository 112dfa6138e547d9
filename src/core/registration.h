/* Registering and replacing schemas, several at once and all or nothing. */
#ifndef INSTAR_CORE_REGISTRATION_H
#define INSTAR_CORE_REGISTRATION_H

#include "core/engine.h"

typedef struct schema_change {
    const instar_schema_desc *desc;
    schema_origin origin;

    /* Set on success. */
    component_type *type;
    bool is_new;

    /* The new schema and rows while they are prepared, and the old ones after the swap. */
    schema *other_schema;
    row_pages other_rows;
    instar_migration_report *report;
} schema_change;

/* The engine has to be idle, except for a dormant type without instances, which a prefab may bring
 * inside a callback. No failure is logged, and no hook runs but `validate` and `migrate`: call
 * lifecycle_catch_up afterwards. On failure `*failed` is the position of the change to blame. */
bool registration_apply(instar_engine *engine, schema_change *changes, size_t count, size_t *failed,
                        reason *why);

#endif
