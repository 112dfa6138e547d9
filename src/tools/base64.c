#include "tools/base64.h"

void base64_append(text_buffer *text, const void *bytes, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *source = bytes;
    for (size_t at = 0; at < length; at += 3) {
        size_t count = length - at < 3 ? length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++) {
            group |= (uint32_t)source[at + i] << (16 - 8 * i);
        }
        char four[] = "====";
        for (size_t i = 0; i <= count; i++) {
            four[i] = digits[group >> (18 - 6 * i) & 63];
        }
        text_append_bytes(text, four, 4);
    }
}
