/* Text built piece by piece. A failed allocation sets `failed` and later appends do nothing, so a
 * writer checks once, at the end. */
#ifndef INSTAR_BASE_TEXT_BUFFER_H
#define INSTAR_BASE_TEXT_BUFFER_H

#include <instar/base.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

/* Start one as `{.allocator = allocator}`. */
typedef struct text_buffer {
    const instar_allocator *allocator;
    char *data; /* ends in a zero, or is NULL while nothing has been appended */
    size_t length, capacity;
    bool failed;
} text_buffer;

void text_append(text_buffer *buffer, const char *text);
void text_append_bytes(text_buffer *buffer, const char *bytes, size_t length);
void text_append_format(text_buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* Never NULL. */
const char *text_buffer_text(const text_buffer *buffer);

/* Empties the buffer and keeps its memory. */
void text_buffer_clear(text_buffer *buffer);
void text_buffer_free(text_buffer *buffer);

#endif
