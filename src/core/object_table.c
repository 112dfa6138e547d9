#include "core/object_table.h"

#include "core/short_ways.h"

#include <instar/object.h>

object_table object_table_empty(uint64_t seed, uint32_t salt) {
    return (object_table){
        .salt = salt,
        .first_free = NO_INDEX,
        .first_free_scene = NO_INDEX,
        .id_source = {.key = hash_combine(TAG_OBJECT, seed)},
    };
}

void object_table_free(const instar_allocator *allocator, object_table *table) {
    LARGE_ARRAY_FREE(allocator, &table->records);
    LARGE_ARRAY_FREE(allocator, &table->ids);
    ARRAY_FREE(allocator, &table->scenes);
    ARRAY_FREE(allocator, &table->dirty);
    hash_index_free(allocator, &table->by_id);
}

instar_uuid id_source_next(id_source *source) {
    return id_source_draw(source);
}

void id_source_stir(id_source *source, const void *bytes, size_t length) {
    source->key = hash_bytes(bytes, length, source->key);
}

void object_table_index_id(const instar_allocator *allocator, object_table *table, uint32_t index) {
    if (hash_index_reserve(allocator, &table->by_id, table->by_id.count + 1)) {
        hash_index_insert(&table->by_id, hash_uuid(table->ids.items[index]), index + 1);
    } else {
        hash_index_free(allocator, &table->by_id);
    }
}

uint32_t object_table_claim(const instar_allocator *allocator, object_table *table,
                            instar_uuid id) {
    uint32_t index = object_table_take(allocator, table, id,
                                       (object_record){.stamp = stamp_make(TAG_ABSENT, 0)});
    table->absent_count++;
    return index;
}

static void free_record(object_table *table, uint32_t index, uint32_t stamp) {
    if (table->by_id.capacity > 0) {
        hash_index_remove(&table->by_id, hash_uuid(table->ids.items[index]), index + 1);
    }
    table->version++;
    *object_write(table, index) =
        (object_record){.stamp = stamp, .next_sibling = table->first_free};
    if (stamp_is_reusable(stamp, table->salt)) {
        table->first_free = index;
    }
}

void object_table_unclaim(object_table *table, uint32_t index) {
    table->absent_count--;
    free_record(table, index, stamp_retag(object_at(table, index)->stamp, TAG_FREE));
}

void object_table_occupy(object_table *table, uint32_t index, uint32_t scene, instar_string name) {
    object_record *record = object_write(table, index);
    *record = object_record_new(scene, name, stamp_generation(record->stamp));
    table->absent_count--;
    table->live_count++;
    table->version++;
    table->scenes.items[scene].object_count++;
}

void object_table_release(object_table *table, uint32_t index) {
    const object_record *record = object_at(table, index);
    if (object_is_live(record)) {
        table->live_count--;
        table->inactive_count -= !(record->flags & OBJECT_ACTIVE);
        table->scenes.items[record->scene].object_count--;
    } else {
        table->absent_count--;
    }
    free_record(table, index, stamp_vacate(record->stamp));
}

static bool build_id_index(const instar_allocator *allocator, object_table *table) {
    size_t total = (size_t)table->live_count + table->absent_count;
    if (!hash_index_reserve(allocator, &table->by_id, total + 1)) {
        return false;
    }
    for (uint32_t index = 0; index < table->records.count; index++) {
        if (stamp_tag(object_at(table, index)->stamp) != TAG_FREE) {
            hash_index_insert(&table->by_id, hash_uuid(table->ids.items[index]), index + 1);
        }
    }
    return true;
}

static bool matches(const object_table *table, uint32_t index, instar_uuid id, uint32_t tag) {
    return stamp_tag(object_at(table, index)->stamp) == tag &&
           instar_uuid_equal(table->ids.items[index], id);
}

uint32_t object_table_find(const instar_allocator *allocator, object_table *table, instar_uuid id,
                           uint32_t tag) {
    if ((tag == TAG_OBJECT ? table->live_count : table->absent_count) == 0) {
        return NO_INDEX;
    }
    if (table->by_id.capacity > 0 || build_id_index(allocator, table)) {
        hash_probe probe = hash_index_probe(&table->by_id, hash_uuid(id));
        for (uint32_t found; (found = hash_index_next(&table->by_id, &probe)) != 0;) {
            if (matches(table, found - 1, id, tag)) {
                return found - 1;
            }
        }
        return NO_INDEX;
    }
    /* Without memory for the index the answer is slow, but commits rely on getting one. */
    for (uint32_t index = 0; index < table->records.count; index++) {
        if (matches(table, index, id, tag)) {
            return index;
        }
    }
    return NO_INDEX;
}
