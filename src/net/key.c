#include <instar/join_key.h>

#include "core/engine.h"

#include <sodium.h>

enum {
    KEY_DIGITS = INSTAR_JOIN_KEY_TEXT_SIZE - 1,
};

bool instar_join_key_generate(instar_engine *engine, instar_join_key *key) {
    static const char action[] = "create a join key";
    if (!engine_check_pointer(engine, key, action, "key")) {
        return false;
    }
    if (sodium_init() < 0) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: libsodium did not start",
                           action);
    }
    randombytes_buf(key->bytes, sizeof key->bytes);
    return true;
}

bool instar_join_key_format(instar_engine *engine, const instar_join_key *key,
                            char text[INSTAR_JOIN_KEY_TEXT_SIZE]) {
    static const char action[] = "write a join key";
    return engine_check_pointer(engine, key, action, "key") &&
           engine_check_pointer(engine, text, action, "text") &&
           sodium_bin2hex(text, INSTAR_JOIN_KEY_TEXT_SIZE, key->bytes, sizeof key->bytes);
}

/* Spaces, the bytes of byte-order marks, and the zeroes of UTF-16. */
static bool is_padding(char byte) {
    static const char padding[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF";
    return memchr(padding, byte, sizeof padding) != NULL;
}

bool instar_join_key_parse(instar_engine *engine, const char *text, size_t length,
                           instar_join_key *key) {
    static const char action[] = "read a join key";
    if (!engine_check_pointer(engine, text, action, "text") ||
        !engine_check_pointer(engine, key, action, "key")) {
        return false;
    }
    char digits[KEY_DIGITS + 1];
    size_t count = 0;
    for (size_t i = 0; i < length && count < sizeof digits; i++) {
        if (!is_padding(text[i])) {
            digits[count++] = text[i];
        }
    }
    instar_join_key read;
    if (count != KEY_DIGITS ||
        sodium_hex2bin(read.bytes, sizeof read.bytes, digits, count, NULL, NULL, NULL) != 0) {
        return engine_fail(engine, INSTAR_ERROR_VALUE,
                           "cannot %s: it has to be %d hexadecimal digits; a password will not do",
                           action, KEY_DIGITS);
    }
    *key = read;
    return true;
}
