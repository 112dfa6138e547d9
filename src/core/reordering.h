/* Putting an object among its siblings, or an edge among its owner's, elsewhere than at the end.
 * No callback runs from here, and nothing allocates. */
#ifndef INSTAR_CORE_REORDERING_H
#define INSTAR_CORE_REORDERING_H

#include "core/engine.h"

/* As hierarchy_link, in front of a sibling. NO_INDEX stands for the end. */
void reorder_link_object(object_table *objects, uint32_t index, uint32_t parent,
                         uint32_t next_sibling);

/* Moves the edge in `slot` behind another of its owner's. NO_INDEX stands for the front. */
void reorder_edge(pool *components, uint32_t slot, uint32_t previous);

#endif
