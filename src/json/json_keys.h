/* Reading the keys of an object, and refusing duplicates. */
#ifndef INSTAR_JSON_JSON_KEYS_H
#define INSTAR_JSON_JSON_KEYS_H

#include "base/hash_index.h"
#include "json/json_reader.h"

/* The keys of one object, where any may come. A zeroed one is empty. */
typedef struct json_key_set {
    text_buffer names; /* each after its length */
    hash_index index;
} json_key_set;

bool json_key_set_add(json_reader *reader, json_key_set *set, const json_token *key);
void json_key_set_free(json_key_set *set);

/* The keys of one object, where only up to 32 known ones may come. */
typedef struct json_known_keys {
    const char *const *names;
    size_t count;
    uint32_t seen; /* a bit for each name */
} json_known_keys;

/* Gives the key's position among the names. An unknown key fails with a suggestion. */
bool json_known_key(json_reader *reader, json_known_keys *keys, const json_token *key,
                    size_t *position);

#endif
