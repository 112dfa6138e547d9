/* Destroying an object that others must follow, because they have a cascading edge to it. */
#ifndef INSTAR_CORE_CASCADE_H
#define INSTAR_CORE_CASCADE_H

#include "core/engine.h"

typedef ARRAY(instar_object) object_list;

/* Whether any cascading edge points into the subtree. */
bool cascade_starts_at(const instar_engine *engine, uint32_t root);

/* All that goes can be read until the last callback has run. False, with nothing changed, if there
 * is no memory to list it. */
bool cascade_destroy(instar_engine *engine, uint32_t root);

/* For a commit, which may not fail: makes room in `doomed` for every object and `more`, unless no
 * edge cascades. The second destroys any live object, in that room. The caller frees it. */
bool cascade_reserve(instar_engine *engine, object_list *doomed, size_t more);
void cascade_destroy_reserved(instar_engine *engine, instar_object object, object_list *doomed);

#endif
