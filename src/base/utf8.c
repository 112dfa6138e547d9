#include "base/utf8.h"

#include <string.h>

static size_t sequence_length(unsigned char lead) {
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return 0;
    }
    if (lead < 0xE0) {
        return 2;
    }
    return lead < 0xF0 ? 3 : 4;
}

size_t utf8_decode(const char *text, size_t length, uint32_t *code_point) {
    static const uint32_t lead_bits[] = {0, 0x7F, 0x1F, 0x0F, 0x07};
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t count = length > 0 ? sequence_length(bytes[0]) : 0;
    if (count == 0 || count > length) {
        return 0;
    }
    uint32_t value = bytes[0] & lead_bits[count];
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    if (value < smallest[count] || value > 0x10FFFF || is_surrogate) {
        return 0;
    }
    *code_point = value;
    return count;
}

size_t utf8_encode(uint32_t code_point, char bytes[UTF8_MAX_BYTES]) {
    static const uint32_t lead_marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t count = 1U + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = count - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (code_point & 0x3F));
        code_point >>= 6;
    }
    bytes[0] = (char)(lead_marks[count] | code_point);
    return count;
}

static bool is_ascii_word(const char *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return (word & 0x8080808080808080U) == 0;
}

size_t utf8_valid_length(const char *text, size_t length) {
    size_t position = 0;
    while (position < length) {
        if (length - position >= sizeof(uint64_t) && is_ascii_word(text + position)) {
            position += sizeof(uint64_t);
            continue;
        }
        uint32_t code_point = 0;
        size_t count = (unsigned char)text[position] < 0x80
                           ? 1
                           : utf8_decode(text + position, length - position, &code_point);
        if (count == 0) {
            break;
        }
        position += count;
    }
    return position;
}
