/* How every module reports: one line, kept as the last error and sent to the log. */
#ifndef INSTAR_CORE_ERRORS_H
#define INSTAR_CORE_ERRORS_H

#include "base/inlining.h"
#include "base/text_buffer.h"

#include <instar/engine.h>

enum {
    REASON_SIZE = 512,
};

/* Why something was refused, without the place: "140 is above the maximum, 100". The caller knows
 * the place and puts it in front. */
typedef struct reason {
    instar_error code;
    char text[REASON_SIZE];
} reason;

/* These return false, so that a failure reads `return engine_fail(...)`. The arguments may point
 * into the last error, or into the reason. */
RARELY_CALLED bool engine_fail(instar_engine *engine, instar_error code, const char *format, ...)
    PRINTF_LIKE(3);
bool engine_out_of_memory(instar_engine *engine, const char *action);
RARELY_CALLED bool refuse(reason *why, instar_error code, const char *format, ...) PRINTF_LIKE(3);

/* Inline, so that static analysis sees that it is false. */
static inline bool refuse_out_of_memory(reason *why) {
    refuse(why, INSTAR_ERROR_OUT_OF_MEMORY, "out of memory");
    return false;
}

/* Refuses a host's struct whose `reserved` words are not zero: it was never zeroed, or it asks for
 * something of a later release. */
#define CHECK_RESERVED(given, why) check_reserved((given)->reserved, sizeof(given)->reserved, why)
bool check_reserved(const uint64_t *words, size_t size, reason *why);

/* Adds "did you mean" to the reason, unless `name` is NULL. */
void refuse_with_suggestion(reason *why, const char *name);

/* The two arguments of a "%.*s" that quotes a user's text, cut to a length that suits a message. */
#define QUOTED_TEXT(text) quoted_length(text), (text).data ? (text).data : ""
int quoted_length(instar_text text);

void log_write(const instar_logger *logger, instar_log_level level, const char *text);
void engine_log(instar_engine *engine, instar_log_level level, const char *format, ...)
    PRINTF_LIKE(3);

/* For text of any length. */
void engine_log_text(instar_engine *engine, instar_log_level level, const char *text);

const instar_allocator *engine_allocator(const instar_engine *engine);

#endif
