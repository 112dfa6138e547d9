#include <instar/base.h>

#include <string.h>

static bool has_dash_before(size_t byte) {
    return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

/* A table, since no branch predictor can guess the digits of a random id. -1 if it is no digit. */
static int digit_value(char digit) {
    static const int8_t one_more[UINT8_MAX + 1] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
        ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    };
    return one_more[(unsigned char)digit] - 1;
}

void instar_uuid_format(instar_uuid uuid, char text[INSTAR_UUID_TEXT_SIZE]) {
    static const char digits[] = "0123456789abcdef";
    if (!text) {
        return;
    }
    for (size_t i = 0; i < sizeof uuid.bytes; i++) {
        if (has_dash_before(i)) {
            *text++ = '-';
        }
        *text++ = digits[uuid.bytes[i] >> 4];
        *text++ = digits[uuid.bytes[i] & 0xF];
    }
    *text = '\0';
}

bool instar_uuid_parse(const char *text, size_t length, instar_uuid *uuid) {
    if (!text || !uuid || length != INSTAR_UUID_TEXT_SIZE - 1) {
        return false;
    }
    instar_uuid parsed;
    for (size_t i = 0; i < sizeof parsed.bytes; i++) {
        if (has_dash_before(i) && *text++ != '-') {
            return false;
        }
        int high = digit_value(*text++);
        int low = digit_value(*text++);
        if (high < 0 || low < 0) {
            return false;
        }
        parsed.bytes[i] = (uint8_t)(high << 4 | low);
    }
    *uuid = parsed;
    return true;
}

bool instar_uuid_equal(instar_uuid first, instar_uuid second) {
    return memcmp(first.bytes, second.bytes, sizeof first.bytes) == 0;
}

bool instar_uuid_is_none(instar_uuid uuid) {
    return instar_uuid_equal(uuid, (instar_uuid){{0}});
}
