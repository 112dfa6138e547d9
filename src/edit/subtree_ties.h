/* What ties a subtree to the rest of the world: references and edges into it, and the objects that
 * cascade from it. A prefab's instance comes back from its own text, which has none of those. */
#ifndef INSTAR_EDIT_SUBTREE_TIES_H
#define INSTAR_EDIT_SUBTREE_TIES_H

#include "edit/undo_step.h"

/* Gives the step that would undo what deleting any part of the subtree does to the rest, and to the
 * order of its own objects and edges. The world stays as it is. No transaction may be open. False
 * if there was no memory. */
bool subtree_find_ties(instar_engine *engine, uint32_t root, undo_step *ties);

#endif
