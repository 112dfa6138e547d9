/* UTF-8 as Unicode defines it: no overlong forms, no surrogates, nothing above U+10FFFF. */
#ifndef INSTAR_BASE_UTF8_H
#define INSTAR_BASE_UTF8_H

#include <instar/base.h>

enum {
    UTF8_MAX_BYTES = 4,
};

/* Reads one character and returns its length in bytes, or zero if the bytes are not one. */
size_t utf8_decode(const char *text, size_t length, uint32_t *code_point);

/* Returns the number of bytes written. */
size_t utf8_encode(uint32_t code_point, char bytes[UTF8_MAX_BYTES]);

/* How many bytes from the start are valid: `length` if all of them are. */
size_t utf8_valid_length(const char *text, size_t length);

#endif
