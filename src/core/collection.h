/* Frees the shared values that nothing holds any more. */
#ifndef INSTAR_CORE_COLLECTION_H
#define INSTAR_CORE_COLLECTION_H

#include <instar/base.h>

/* Only between frames: until then a caller may hold a value that is in no field yet. */
void collect_if_due(instar_engine *engine);

#endif
