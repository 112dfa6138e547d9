/* From flat content with links to content in which each instance is just its overrides. */
#ifndef INSTAR_FILES_PREFAB_COLLAPSE_H
#define INSTAR_FILES_PREFAB_COLLAPSE_H

#include "files/content.h"

/* `flat` is indexed, and `source` will be. Objects come depth first, and after an instance's
 * entries come the objects that were added to its parts. Failures are reported. */
bool content_collapse(const content *flat, content *source);

/* The same for a live object and its descendants. */
bool content_collapse_subtree(content *source, uint32_t root);

/* Walks a scene depth first, and gives NO_INDEX at its end. A collapse has dealt with the object's
 * descendants. */
uint32_t subtree_walk_next(const object_table *objects, uint32_t index, bool is_collapsed);

#endif
