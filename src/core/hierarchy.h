/* The tree of objects, and the activation that flows down it. Nothing here recurses. */
#ifndef INSTAR_CORE_HIERARCHY_H
#define INSTAR_CORE_HIERARCHY_H

#include "core/engine.h"

/* Makes an unlinked object the last child of `parent`, or the last root of its scene. */
void hierarchy_link(object_table *objects, uint32_t index, uint32_t parent);
void hierarchy_unlink(object_table *objects, uint32_t index);

/* Walks the subtree of `root`, parents first, and gives NO_INDEX at its end. */
uint32_t hierarchy_next(const object_table *objects, uint32_t index, uint32_t root);

/* Brings the subtree's scene and activation in line with its parents. No callback runs. Objects
 * whose activation changed are counted, and written to `changed` unless it is NULL. */
size_t hierarchy_refresh(instar_engine *engine, uint32_t root, instar_object *changed);

#endif
