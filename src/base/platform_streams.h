/* Reading and writing the standard streams without getting stuck. These go around stdio's buffers.
 * Each waits up to `seconds`, moves what it can, which may be nothing, and says how much in
 * `*count`. False once the other side has gone. */
#ifndef INSTAR_BASE_PLATFORM_STREAMS_H
#define INSTAR_BASE_PLATFORM_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

bool platform_read_some(FILE *stream, void *bytes, size_t capacity, double seconds, size_t *count);
bool platform_write_some(FILE *stream, const void *bytes, size_t length, double seconds,
                         size_t *count);

/* From now on, a write to a closed pipe fails and does not end the process. This concerns the whole
 * process, so only a program calls it. */
void platform_survive_closed_pipes(void);

#endif
