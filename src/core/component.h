/* Adding components, with whatever they require: reserve, which can fail, and then place. */
#ifndef INSTAR_CORE_COMPONENT_H
#define INSTAR_CORE_COMPONENT_H

#include "core/engine.h"

typedef struct component_request {
    component_type *type;
    const void *bytes;    /* a whole row, already checked; NULL for the defaults */
    instar_object target; /* of a relationship; none for any other type */
} component_request;

/* `owner` may be an index that the next new object will have, which `is_new` says. The types that
 * it is to get are left visited. */
bool components_reserve(instar_engine *engine, uint32_t owner, bool is_new,
                        const component_request *requests, size_t count, reason *why);

/* Places what was reserved, and runs its hooks and callbacks. Returns the first request's handle.
 */
instar_component components_place(instar_engine *engine, uint32_t owner, bool is_new,
                                  const component_request *requests, size_t count);

/* The two halves of that, for a caller with work between them. The first leaves the rows untidy. */
instar_component components_insert(instar_engine *engine, uint32_t owner, bool is_new,
                                   const component_request *requests, size_t count);
void components_introduce(instar_engine *engine, instar_object object, bool is_new,
                          const component_request *requests, size_t count);

/* Both steps, for an object that exists. */
instar_component components_add(instar_engine *engine, instar_object object,
                                const component_request *requests, size_t count);

/* Gives every object what these types now require of it, after their schemas have changed. No hook
 * runs; the types that gained rows are marked for lifecycle_catch_up. */
bool components_backfill(instar_engine *engine, component_type *const *types, size_t count);

/* A component on the same object that requires this one and is not leaving, or none. */
instar_component component_find_dependent(const instar_engine *engine, component_place place);

static inline instar_component component_of_owner(const component_type *type, uint32_t owner) {
    uint32_t row = pool_row_of_owner(&type->pool, owner);
    return row != NO_INDEX ? pool_handle_at(&type->pool, row) : (instar_component){0};
}

#endif
