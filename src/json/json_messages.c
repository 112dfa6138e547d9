/* The messages that every reader of JSON needs. */
#include "json/json_reader.h"

#include "base/utf8.h"

#include <string.h>

const char *json_excerpt(instar_text text, char excerpt[JSON_EXCERPT_SIZE]) {
    static const char ellipsis[] = "...";
    size_t room = JSON_EXCERPT_SIZE - sizeof ellipsis;
    size_t length = utf8_valid_length(text.data, text.length < room ? text.length : room);
    for (size_t i = 0; i < length; i++) {
        excerpt[i] = text.data[i];
        if ((unsigned char)excerpt[i] < ' ') {
            excerpt[i] = '?';
        }
    }
    excerpt[length] = '\0';
    if (length < text.length) {
        memcpy(excerpt + length, ellipsis, sizeof ellipsis);
    }
    return excerpt;
}

bool json_fail_expected(json_reader *reader, const json_token *found, const char *expected) {
    char excerpt[JSON_EXCERPT_SIZE];
    const char *what = json_excerpt(found->text, excerpt);
    if (found->kind == JSON_STRING) {
        return json_fail(reader, found->offset, "expected %s, but found the string \"%s\"",
                         expected, what);
    }
    if (found->kind == JSON_OBJECT || found->kind == JSON_ARRAY) {
        what = found->kind == JSON_OBJECT ? "{...}" : "[...]";
    }
    return json_fail(reader, found->offset, "expected %s, but found %s", expected, what);
}

bool json_fail_duplicate(json_reader *reader, const json_token *key) {
    char name[JSON_EXCERPT_SIZE];
    return json_fail(reader, key->offset, "duplicate key \"%s\"; keep one of the two",
                     json_excerpt(key->text, name));
}
