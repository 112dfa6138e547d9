/* Keeps the errors of an attempt out of the log until it is clear that they matter: a file may be
 * half written, or may have failed in just the same way a moment ago. */
#ifndef INSTAR_EDIT_HELD_ERRORS_H
#define INSTAR_EDIT_HELD_ERRORS_H

#include "base/text_buffer.h"

/* Start one as `{.lines.allocator = allocator}`. */
typedef struct held_errors {
    text_buffer lines;      /* each ends in a zero */
    uint64_t reported_hash; /* of the lines that were last reported */
    instar_logger logger;   /* the engine's own, while this stands in for it */
} held_errors;

/* Between these two the engine's errors come here, in place of any that were held. Its other
 * messages pass. */
void held_errors_begin(held_errors *held, instar_engine *engine);
void held_errors_end(held_errors *held, instar_engine *engine);

/* Logs what is held, unless it is what was last reported. */
void held_errors_report(held_errors *held, instar_engine *engine);

/* Drops what is held, and lets the next error through even if it is the same as the last. */
void held_errors_reset(held_errors *held);

#endif
