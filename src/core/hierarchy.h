/* The tree of objects, and the activation that flows down it. Nothing here recurses. */
#ifndef INSTAR_CORE_HIERARCHY_H
#define INSTAR_CORE_HIERARCHY_H

#include "core/engine.h"

/* Walks the subtree of `root`, parents first, and gives NO_INDEX at its end. */
uint32_t hierarchy_next(const object_table *objects, uint32_t index, uint32_t root);

/* Brings the subtree's scene and activation in line with its parents. No callback runs. Objects
 * whose activation changed are counted, and written to `changed` unless it is NULL. */
size_t hierarchy_refresh(instar_engine *engine, uint32_t root, instar_object *changed);

static inline uint32_t *hierarchy_first_sibling(object_table *objects,
                                                const object_record *record) {
    return record->parent != NO_INDEX ? &object_write(objects, record->parent)->first_child
                                      : &objects->scenes.items[record->scene].first_root;
}

/* Makes an unlinked object the last child of `parent`, or the last root of its scene. */
static ALWAYS_INLINE void hierarchy_link(object_table *restrict objects, uint32_t index,
                                         uint32_t parent) {
    object_record *record = object_write(objects, index);
    change_log_note(objects->changes, index);
    record->parent = parent;
    record->next_sibling = NO_INDEX;
    uint32_t *first = hierarchy_first_sibling(objects, record);
    if (*first == NO_INDEX) {
        *first = record->previous_sibling = index;
        return;
    }
    record->previous_sibling = object_at(objects, *first)->previous_sibling;
    object_write(objects, record->previous_sibling)->next_sibling = index;
    object_write(objects, *first)->previous_sibling = index;
}

static ALWAYS_INLINE void hierarchy_unlink(object_table *restrict objects, uint32_t index) {
    const object_record *record = object_at(objects, index);
    uint32_t *first = hierarchy_first_sibling(objects, record);
    uint32_t follower = record->next_sibling != NO_INDEX ? record->next_sibling : *first;
    object_write(objects, follower)->previous_sibling = record->previous_sibling;
    if (*first == index) {
        *first = record->next_sibling;
    } else {
        object_write(objects, record->previous_sibling)->next_sibling = record->next_sibling;
    }
}

#endif
