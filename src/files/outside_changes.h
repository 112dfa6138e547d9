/* Telling whether anything has changed the world between two frames, at a cost that does not grow
 * with the world. It may say yes where nothing differs. */
#ifndef INSTAR_FILES_OUTSIDE_CHANGES_H
#define INSTAR_FILES_OUTSIDE_CHANGES_H

#include <instar/base.h>

/* Call the first after a frame, and give its result to the second before the next. */
uint64_t outside_changes_begin(instar_engine *engine);
bool outside_changes_happened(instar_engine *engine, uint64_t signature);

#endif
