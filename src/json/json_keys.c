#include "json/json_keys.h"

#include "base/hash.h"
#include "base/suggestion.h"
#include "base/text_compare.h"

#include <stdio.h>
#include <string.h>

static bool key_set_has(const json_key_set *set, uint64_t hash, instar_text key) {
    if (!set->names.data) {
        return false;
    }
    hash_probe probe = hash_index_probe(&set->index, hash);
    for (uint32_t start; (start = hash_index_next(&set->index, &probe)) != 0;) {
        const char *name = set->names.data + start;
        size_t length = 0;
        memcpy(&length, name - sizeof length, sizeof length);
        if (length == key.length && memcmp(name, key.data, length) == 0) {
            return true;
        }
    }
    return false;
}

bool json_key_set_add(json_reader *reader, json_key_set *set, const json_token *key) {
    uint64_t hash = hash_bytes(key->text.data, key->text.length, 0);
    if (key_set_has(set, hash, key->text)) {
        return json_fail_duplicate(reader, key);
    }
    set->names.allocator = json_reader_allocator(reader);
    text_append_bytes(&set->names, (const char *)&key->text.length, sizeof key->text.length);
    size_t start = set->names.length;
    text_append_bytes(&set->names, key->text.data, key->text.length);
    if (set->names.failed || start > UINT32_MAX ||
        !hash_index_reserve(set->names.allocator, &set->index, set->index.count + 1)) {
        return json_fail_out_of_memory(reader);
    }
    hash_index_insert(&set->index, hash, (uint32_t)start);
    return true;
}

void json_key_set_free(json_key_set *set) {
    if (set->names.allocator) {
        hash_index_free(set->names.allocator, &set->index);
        text_buffer_free(&set->names);
    }
}

static bool fail_unknown(json_reader *reader, const json_known_keys *keys, const json_token *key) {
    suggestion search = {.typed = key->text};
    char known[JSON_EXCERPT_SIZE] = "";
    for (size_t i = 0; i < keys->count; i++) {
        suggestion_offer(&search, keys->names[i]);
        size_t length = strlen(known);
        (void)snprintf(known + length, sizeof known - length, "%s%s", i > 0 ? ", " : "",
                       keys->names[i]);
    }
    char name[JSON_EXCERPT_SIZE];
    json_excerpt(key->text, name);
    if (search.best) {
        return json_fail(reader, key->offset, "unknown key \"%s\"; did you mean \"%s\"?", name,
                         search.best);
    }
    return json_fail(reader, key->offset, "unknown key \"%s\"; the keys here are %s", name, known);
}

bool json_known_key(json_reader *reader, json_known_keys *keys, const json_token *key,
                    size_t *position) {
    for (size_t i = 0; i < keys->count; i++) {
        if (text_is(key->text, keys->names[i])) {
            bool is_duplicate = keys->seen >> i & 1;
            keys->seen |= UINT32_C(1) << i;
            *position = i;
            return !is_duplicate || json_fail_duplicate(reader, key);
        }
    }
    return fail_unknown(reader, keys, key);
}

/* The recursion ends at JSON_MAX_DEPTH. */
bool json_skip(json_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT && first->kind != JSON_ARRAY) {
        return true;
    }
    json_key_set keys = {0};
    json_token token = {0};
    bool is_good = true;
    while (is_good && token.kind != JSON_CLOSE) {
        is_good = json_next(reader, &token) &&
                  (token.kind == JSON_KEY ? json_key_set_add(reader, &keys, &token)
                                          : json_skip(reader, &token));
    }
    json_key_set_free(&keys);
    return is_good;
}

bool json_skip_unchecked(json_reader *reader, const json_token *first) {
    json_token token = *first;
    size_t depth = 0;
    do {
        depth += token.kind == JSON_OBJECT || token.kind == JSON_ARRAY;
        depth -= token.kind == JSON_CLOSE;
    } while (depth > 0 && json_next(reader, &token));
    return depth == 0;
}
