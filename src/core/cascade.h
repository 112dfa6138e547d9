/* Destroying an object that others must follow, because they have a cascading edge to it. */
#ifndef INSTAR_CORE_CASCADE_H
#define INSTAR_CORE_CASCADE_H

#include "core/engine.h"

/* Whether any cascading edge points into the subtree. */
bool cascade_starts_at(const instar_engine *engine, uint32_t root);

/* All that goes can be read until the last callback has run. False, with nothing changed, if there
 * is no memory to list it. */
bool cascade_destroy(instar_engine *engine, uint32_t root);

#endif
