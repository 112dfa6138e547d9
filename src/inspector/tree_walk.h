/* A walk through a scene, parents first, that can pass over an object's descendants. */
#ifndef INSTAR_INSPECTOR_TREE_WALK_H
#define INSTAR_INSPECTOR_TREE_WALK_H

#include "core/object_table.h"

/* NO_INDEX after the scene's last object. Keeps `depth`, which is zero for a root. */
static inline uint32_t tree_walk_next(const object_table *objects, uint32_t index, bool enters,
                                      size_t *depth) {
    const object_record *record = object_at(objects, index);
    if (enters && record->first_child != NO_INDEX) {
        ++*depth;
        return record->first_child;
    }
    for (; record->next_sibling == NO_INDEX && *depth > 0; --*depth) {
        record = object_at(objects, record->parent);
    }
    return record->next_sibling;
}

#endif
