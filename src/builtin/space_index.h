/* The world positions of all active objects, in a tree. None of it is state: a search first brings
 * it up to date from core's log of changes, and gives the same answer whatever shape the tree has.
 * An engine that never searches builds nothing. */
#ifndef INSTAR_BUILTIN_SPACE_INDEX_H
#define INSTAR_BUILTIN_SPACE_INDEX_H

#include "builtin/outline.h"
#include "builtin/placement.h"
#include "builtin/point_tree.h"

typedef struct space_hit {
    double distance_squared;
    uint32_t object, stamp;
} space_hit;

static inline instar_object space_hit_object(space_hit hit) {
    return (instar_object){handle_make(hit.object, hit.stamp)};
}

typedef struct space_index {
    change_log changes;
    pool *transforms, *shapes;
    ARRAY(placement) placements; /* by object */
    point_tree tree;
    bool is_built;
    uint64_t seen_restores;
    size_t wasted_visits;  /* by searches, since the tree was built */
    ARRAY(space_hit) hits; /* of the latest search */
} space_index;

static inline space_index *space_of(const instar_engine *engine) {
    return engine->modules[MODULE_SPACE].state;
}

/* False if there was no memory. */
bool space_index_update(instar_engine *engine);

/* These two are false for an object that has no such thing, or none that is finite. */
bool space_index_point(const instar_engine *engine, uint32_t object, tree_point *point);
bool space_index_outline(const space_index *space, uint32_t object, outline *shape);

#endif
