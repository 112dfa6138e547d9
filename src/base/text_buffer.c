#include "base/text_buffer.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool make_room(text_buffer *buffer, size_t length) {
    size_t total = buffer->length + length + 1;
    if (!buffer->failed && total > buffer->capacity) {
        buffer->failed = !array_grow(buffer->allocator, &buffer->data, &buffer->capacity, total, 1);
    }
    return !buffer->failed;
}

void text_append_bytes(text_buffer *buffer, const char *bytes, size_t length) {
    if (!make_room(buffer, length)) {
        return;
    }
    if (length > 0) {
        memcpy(buffer->data + buffer->length, bytes, length);
    }
    buffer->length += length;
    buffer->data[buffer->length] = '\0';
}

void text_append(text_buffer *buffer, const char *text) {
    text_append_bytes(buffer, text, strlen(text));
}

void text_append_format(text_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !make_room(buffer, (size_t)length)) {
        buffer->failed = true;
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}

const char *text_buffer_text(const text_buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

void text_buffer_clear(text_buffer *buffer) {
    buffer->length = 0;
    buffer->failed = false;
    if (buffer->data) {
        buffer->data[0] = '\0';
    }
}

void text_buffer_free(text_buffer *buffer) {
    memory_free(buffer->allocator, buffer->data);
    *buffer = (text_buffer){.allocator = buffer->allocator};
}
