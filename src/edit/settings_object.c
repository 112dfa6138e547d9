#include "edit/settings_object.h"

#include "base/suggestion.h"

static bool fail_unknown_key(json_reader *reader, const json_token *key, const setting_key *keys,
                             size_t count) {
    char excerpt[JSON_EXCERPT_SIZE];
    json_excerpt(key->text, excerpt);
    suggestion search = {.typed = key->text};
    text_buffer names = {.allocator = json_reader_allocator(reader)};
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&search, keys[i].name);
        text_append_format(&names, "%s%s", i > 0 ? ", " : "", keys[i].name);
    }
    if (search.best) {
        json_fail(reader, key->offset, "\"%s\" is not a setting; did you mean \"%s\"?", excerpt,
                  search.best);
    } else {
        json_fail(reader, key->offset, "\"%s\" is not a setting; the settings are %s", excerpt,
                  text_buffer_text(&names));
    }
    text_buffer_free(&names);
    return false;
}

bool settings_read_object(json_reader *reader, const setting_key *keys, size_t count,
                          void *target) {
    uint64_t seen = 0;
    json_token token;
    while (json_next(reader, &token)) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        size_t i = 0;
        while (i < count && !json_text_is(token.text, keys[i].name)) {
            i++;
        }
        if (i == count) {
            return fail_unknown_key(reader, &token, keys, count);
        }
        if (seen >> i & 1) {
            return json_fail_duplicate(reader, &token);
        }
        seen |= (uint64_t)1 << i;
        if (!json_next(reader, &token) || !keys[i].read(reader, &token, target)) {
            return false;
        }
    }
    return false;
}
