/* Frees the shared values that nothing holds any more. */
#ifndef INSTAR_CORE_COLLECTION_H
#define INSTAR_CORE_COLLECTION_H

#include "core/schema.h"

/* Only between frames: until then a caller may hold a value that is in no field yet.
 * `mark_others` marks the schemas that core does not hold. */
void collect_if_due(instar_engine *engine, void (*mark_others)(instar_engine *engine));
void collection_mark_schema(instar_engine *engine, const schema *layout);

/* Marks the strings that objects, scenes and rows use. */
void collection_mark_world(instar_engine *engine);

#endif
