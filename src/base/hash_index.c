/* Open addressing with linear probing, at most three quarters full. */
#include "base/hash_index.h"

#include "base/memory.h"

enum {
    FIRST_CAPACITY = 8,
};

static bool has_room(size_t capacity, size_t total) {
    return total <= capacity / 4 * 3;
}

bool hash_index_reserve(const instar_allocator *allocator, hash_index *index, size_t total) {
    if (has_room(index->capacity, total)) {
        return true;
    }
    hash_index grown = {.capacity = FIRST_CAPACITY};
    while (!has_room(grown.capacity, total)) {
        grown.capacity *= 2;
    }
    grown.entries = memory_allocate_zeroed(allocator, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < index->capacity; i++) {
        if (index->entries[i].value != 0) {
            hash_index_insert(&grown, index->entries[i].hash, index->entries[i].value);
        }
    }
    memory_free(allocator, index->entries);
    *index = grown;
    return true;
}

void hash_index_insert(hash_index *index, uint64_t hash, uint32_t value) {
    size_t position = hash_index_probe(index, hash).position;
    while (index->entries[position].value != 0) {
        position = (position + 1) & (index->capacity - 1);
    }
    index->entries[position] = (hash_entry){(uint32_t)hash, value};
    index->count++;
}

/* Pulls back the entries that were pushed past the gap, so that no probe stops short of them. */
static void close_gap(hash_index *index, size_t gap) {
    size_t mask = index->capacity - 1;
    for (size_t next = (gap + 1) & mask; index->entries[next].value != 0;
         next = (next + 1) & mask) {
        size_t from_home = (next - index->entries[next].hash) & mask;
        if (from_home >= ((next - gap) & mask)) {
            index->entries[gap] = index->entries[next];
            gap = next;
        }
    }
    index->entries[gap] = (hash_entry){0};
}

void hash_index_remove(hash_index *index, uint64_t hash, uint32_t value) {
    hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t found; (found = hash_index_next(index, &probe)) != 0;) {
        if (found == value) {
            close_gap(index, (probe.position - 1) & (index->capacity - 1));
            index->count--;
            return;
        }
    }
}

void hash_index_free(const instar_allocator *allocator, hash_index *index) {
    memory_free(allocator, index->entries);
    *index = (hash_index){0};
}
