#include "base/utf16.h"

#include "base/utf8.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED_CHARACTER = 0x10000,
};

static uint32_t unit_at(instar_text text, size_t at, bool is_big_endian) {
    uint32_t first = (unsigned char)text.data[at];
    uint32_t second = (unsigned char)text.data[at + 1];
    return is_big_endian ? first << 8 | second : second << 8 | first;
}

/* One half of an ASCII character is zero. */
static bool starts_as(instar_text text, bool is_big_endian) {
    uint32_t unit = text.length >= 2 ? unit_at(text, 0, is_big_endian) : 0;
    return unit == BYTE_ORDER_MARK || (unit > 0 && unit <= UINT8_MAX);
}

bool is_utf16(instar_text text) {
    return starts_as(text, false) || starts_as(text, true);
}

static bool is_surrogate(uint32_t unit, uint32_t range) {
    return unit >> SURROGATE_BITS == range >> SURROGATE_BITS;
}

bool utf16_convert(instar_text text, text_buffer *converted) {
    bool is_big_endian = starts_as(text, true);
    size_t at = 0;
    while (at + 2 <= text.length) {
        uint32_t character = unit_at(text, at, is_big_endian);
        uint32_t next = at + 4 <= text.length ? unit_at(text, at + 2, is_big_endian) : 0;
        if (is_surrogate(character, HIGH_SURROGATE) && is_surrogate(next, LOW_SURROGATE)) {
            character = FIRST_PAIRED_CHARACTER + ((character - HIGH_SURROGATE) << SURROGATE_BITS) +
                        (next - LOW_SURROGATE);
            at += 2;
        } else if (is_surrogate(character, HIGH_SURROGATE) ||
                   is_surrogate(character, LOW_SURROGATE)) {
            break;
        }
        char bytes[UTF8_MAX_BYTES];
        text_append_bytes(converted, bytes, utf8_encode(character, bytes));
        at += 2;
    }
    return at == text.length;
}
