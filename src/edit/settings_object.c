#include "edit/settings_object.h"

#include "base/suggestion.h"
#include "base/text_compare.h"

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

static bool read_member(json_reader *reader, json_token *token, const setting_key *keys,
                        size_t count, uint64_t *seen, void *target) {
    size_t i = 0;
    while (i < count && !text_is(token->text, keys[i].name)) {
        i++;
    }
    if (i == count) {
        return fail_unknown_key(reader, token, keys, count);
    }
    if (*seen >> i & 1) {
        return json_fail_duplicate(reader, token);
    }
    *seen |= (uint64_t)1 << i;
    return json_next(reader, token) && keys[i].read(reader, token, target);
}

bool settings_read_object(json_reader *reader, const setting_key *keys, size_t count,
                          void *target) {
    uint64_t seen = 0;
    size_t depth = json_depth(reader);
    for (json_token token; json_next(reader, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_member(reader, &token, keys, count, &seen, target) &&
            !json_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}
