#include "script/bound_sequences.h"

#include "base/hash.h"

enum {
    ENTRIES_BEFORE_FIRST_PRUNING = 256,
};

static uint64_t key_of(instar_component component, const char *field, instar_sequence sequence) {
    return hash_bytes(field, strlen(field), hash_combine(component.id, sequence.id));
}

bool bound_sequences_has(bound_sequences *bound, instar_component component, const char *field,
                         instar_sequence sequence) {
    uint64_t key = key_of(component, field, sequence);
    hash_probe probe = hash_index_probe(&bound->by_key, key);
    for (uint32_t found; (found = hash_index_next(&bound->by_key, &probe)) != 0;) {
        bound_sequence *entry = &bound->entries.items[found - 1];
        if (entry->key == key && entry->component.id == component.id) {
            entry->dead_since = 0;
            return true;
        }
    }
    return false;
}

static bool may_be_needed(const instar_engine *engine, bound_sequence *entry) {
    const string_table *strings = &engine->strings;
    if (component_lookup(engine, entry->component).type) {
        entry->dead_since = 0;
        return true;
    }
    if (entry->dead_since == 0) {
        entry->dead_since = strings->era + 1;
    }
    return strings->pinned_eras.count > 0 && strings->pinned_eras.items[0] < entry->dead_since;
}

static void prune(const instar_engine *engine, bound_sequences *bound) {
    bound->kept = 0;
    for (size_t i = 0; i < bound->entries.count; i++) {
        bound_sequence entry = bound->entries.items[i];
        hash_index_remove(&bound->by_key, entry.key, (uint32_t)i + 1);
        if (may_be_needed(engine, &entry)) {
            bound->entries.items[bound->kept++] = entry;
            hash_index_insert(&bound->by_key, entry.key, (uint32_t)bound->kept);
        }
    }
    bound->entries.count = bound->kept;
}

bool bound_sequences_add(instar_engine *engine, bound_sequences *bound, instar_component component,
                         const char *field, instar_sequence sequence) {
    if (bound_sequences_has(bound, component, field, sequence)) {
        return true;
    }
    if (bound->entries.count >= ENTRIES_BEFORE_FIRST_PRUNING + 2 * bound->kept) {
        prune(engine, bound);
    }
    bound_sequence entry = {.component = component, .key = key_of(component, field, sequence)};
    if (!hash_index_reserve(&engine->allocator, &bound->by_key, bound->entries.count + 1) ||
        !ARRAY_PUSH(&engine->allocator, &bound->entries, entry)) {
        return false;
    }
    hash_index_insert(&bound->by_key, entry.key, (uint32_t)bound->entries.count);
    return true;
}

void bound_sequences_free(const instar_allocator *allocator, bound_sequences *bound) {
    ARRAY_FREE(allocator, &bound->entries);
    hash_index_free(allocator, &bound->by_key);
}
