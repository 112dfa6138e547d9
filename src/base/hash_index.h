/* A hash table from keys that live elsewhere to non-zero numbers. It stores each key's hash and
 * not the key, so a lookup yields candidates for the caller to compare:
 *
 *     hash_probe probe = hash_index_probe(&index, hash);
 *     for (uint32_t value; (value = hash_index_next(&index, &probe)) != 0;) { ... }
 */
#ifndef INSTAR_BASE_HASH_INDEX_H
#define INSTAR_BASE_HASH_INDEX_H

#include <instar/base.h>

typedef struct hash_entry {
    uint32_t hash;
    uint32_t value; /* zero where the entry is empty */
} hash_entry;

/* A zeroed one is empty. */
typedef struct hash_index {
    hash_entry *entries;
    size_t count, capacity;
} hash_index;

typedef struct hash_probe {
    uint32_t hash;
    size_t position;
} hash_probe;

/* Makes room for `total` values in all. */
bool hash_index_reserve(const instar_allocator *allocator, hash_index *index, size_t total);

/* Needs reserved room. */
void hash_index_insert(hash_index *index, uint64_t hash, uint32_t value);

/* Does nothing if the value is not there. */
void hash_index_remove(hash_index *index, uint64_t hash, uint32_t value);

void hash_index_free(const instar_allocator *allocator, hash_index *index);

static inline hash_probe hash_index_probe(const hash_index *index, uint64_t hash) {
    return (hash_probe){(uint32_t)hash, (uint32_t)hash & (index->capacity - 1)};
}

static inline uint32_t hash_index_next(const hash_index *index, hash_probe *probe) {
    while (index->capacity > 0 && index->entries[probe->position].value != 0) {
        hash_entry entry = index->entries[probe->position];
        probe->position = (probe->position + 1) & (index->capacity - 1);
        if (entry.hash == probe->hash) {
            return entry.value;
        }
    }
    return 0;
}

#endif
