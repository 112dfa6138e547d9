/* Adding objects and components to the world all at once: each is first given its room, which can
 * fail and be undone, and then all are placed. No callback runs from here. */
#ifndef INSTAR_FILES_ARRIVALS_H
#define INSTAR_FILES_ARRIVALS_H

#include "core/engine.h"

typedef struct arriving_component {
    component_type *type; /* NULL for one that does not come after all */
    const char *row;
    uint32_t owner, target; /* records; the second is an edge's */
    instar_uuid id;         /* none for the derived one */
    instar_component handle;
} arriving_component;

/* Start one as `{.engine = engine}`. */
typedef struct arrivals {
    instar_engine *engine;
    reason why;
    ARRAY(uint32_t) claimed;
    ARRAY(arriving_component) components;
} arrivals;

/* The placeholder for an id, which a new object takes over; NO_INDEX on failure. A fresh id has
 * none yet, which saves a look. */
uint32_t arrivals_claim(arrivals *coming, instar_uuid id, bool is_fresh);

/* What a field of `kind` stores to refer to the id: a live handle, or else a placeholder's. */
bool arrivals_refer(arrivals *coming, instar_kind kind, instar_uuid id, uint64_t *handle);

bool arrivals_add(arrivals *coming, arriving_component component);

/* Places the components, once their owners are objects. Each is due `after_load`. */
void arrivals_place(arrivals *coming);

/* Gives back the room that was not used, before any callback runs. */
void arrivals_end(arrivals *coming, bool is_placed);
void arrivals_free(arrivals *coming);

#endif
