/* Telling whether anything has changed the world between two frames, from its dirty marks. It may
 * say yes where nothing differs, and does not see the state of stateful systems. */
#ifndef INSTAR_SIM_CHANGE_WATCH_H
#define INSTAR_SIM_CHANGE_WATCH_H

#include <instar/base.h>

/* Call the first after a frame, and give its result to the second before the next. `bit` is the
 * caller's own among the marks. */
uint64_t change_watch_begin(instar_engine *engine, uint8_t bit);
bool change_watch_saw_any(instar_engine *engine, uint8_t bit, uint64_t signature);

#endif
