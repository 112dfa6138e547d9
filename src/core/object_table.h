/* Every object's record and id, and the scenes that they are in. No callback runs from here. */
#ifndef INSTAR_CORE_OBJECT_TABLE_H
#define INSTAR_CORE_OBJECT_TABLE_H

#include "base/hash_index.h"
#include "base/inlining.h"
#include "base/large_array.h"
#include "core/change_log.h"
#include "core/handle.h"
#include "core/marks.h"

enum {
    OBJECT_ACTIVE_SELF = 1 << 0,
    OBJECT_ACTIVE = 1 << 1,  /* and so are all its ancestors */
    OBJECT_LEAVING = 1 << 2, /* being destroyed; its callbacks are running */
    OBJECT_WANTED = 1 << 3,  /* of a placeholder, while references are being traced */
};

enum {
    TYPE_HINT_BITS = 32,
};

/* Links are indices. Siblings form a list whose first points back to its last. */
typedef struct object_record {
    uint32_t stamp;
    uint32_t type_hints; /* bit `tag % TYPE_HINT_BITS` is set for each type that it may have */
    uint32_t parent, first_child;
    uint32_t next_sibling; /* in a free record, the next free one */
    uint32_t previous_sibling;
    instar_string name;
    uint16_t scene;
    uint16_t flags;
} object_record;

typedef struct scene_record {
    uint32_t stamp;
    instar_string name;
    uint32_t first_root; /* in a free record, the next free one */
    uint32_t object_count;
    bool is_closed; /* it is being emptied, and takes no more objects */
} scene_record;

/* New ids are a keyed scramble of a counter. */
typedef struct id_source {
    uint64_t key, counter;
} id_source;

/* Compiled scripts read `records`; src/script/lua/storage.lua declares it too. */
typedef struct object_table {
    LARGE_ARRAY(object_record) records;
    LARGE_ARRAY(instar_uuid) ids;
    ARRAY(scene_record) scenes;
    uint32_t salt; /* the engine's; see handle.h */
    uint32_t first_free, first_free_scene;
    uint32_t live_count, inactive_count, absent_count;
    instar_scene active_scene;
    id_source id_source;
    hash_index by_id;    /* not state: built when first asked for, and dropped if it cannot grow */
    change_log *changes; /* if any, it hears of new parents and of activation */
    dirty_marks dirty;   /* of `records` and `ids`; scenes are few, and have none */
    uint64_t version;    /* goes up whenever a record is taken or freed */
} object_table;

object_table object_table_empty(uint64_t seed, uint32_t salt);
void object_table_free(const instar_allocator *allocator, object_table *table);

instar_uuid id_source_next(id_source *source);

/* Turns the source away from the ids that it would have made. A file may hold ids from an earlier
 * run with the same seed, so whatever is loaded is stirred in. */
void id_source_stir(id_source *source, const void *bytes, size_t length);

/* Makes room for `count` more records. */
static inline bool object_table_reserve(const instar_allocator *allocator, object_table *table,
                                        size_t count) {
    size_t total = table->records.count + count;
    return LARGE_ARRAY_RESERVE(allocator, &table->records, total) &&
           LARGE_ARRAY_RESERVE(allocator, &table->ids, total) &&
           marks_reserve(allocator, &table->dirty, total);
}

/* The index that the next claim returns. */
static inline uint32_t object_table_next_index(const object_table *table) {
    return table->first_free != NO_INDEX ? table->first_free : (uint32_t)table->records.count;
}

/* Adds a record that has just been taken to `by_id`. */
void object_table_index_id(const instar_allocator *allocator, object_table *table, uint32_t index);

/* Takes a reserved record as a placeholder for the id. */
uint32_t object_table_claim(const instar_allocator *allocator, object_table *table, instar_uuid id);

/* Gives back a placeholder that no handle has named. Undoing claims in reverse leaves no trace. */
void object_table_unclaim(object_table *table, uint32_t index);

/* Turns a placeholder into an active object that is not linked into the scene yet. */
void object_table_occupy(object_table *table, uint32_t index, uint32_t scene, instar_string name);

/* Frees a placeholder, or an object that is unlinked. */
void object_table_release(object_table *table, uint32_t index);

/* The live object (TAG_OBJECT) or the placeholder (TAG_ABSENT) with the id, or NO_INDEX. */
uint32_t object_table_find(const instar_allocator *allocator, object_table *table, instar_uuid id,
                           uint32_t tag);

static inline object_record *object_at(const object_table *table, uint32_t index) {
    return &table->records.items[index];
}

/* Whoever changes a record gets it here. */
static inline object_record *object_write(const object_table *table, uint32_t index) {
    marks_set(&table->dirty, index);
    return object_at(table, index);
}

/* An active object that is not linked into its scene. */
static inline object_record object_record_new(uint32_t scene, instar_string name,
                                              uint32_t generation) {
    return (object_record){
        .stamp = stamp_make(TAG_OBJECT, generation),
        .parent = NO_INDEX,
        .first_child = NO_INDEX,
        .next_sibling = NO_INDEX,
        .previous_sibling = NO_INDEX,
        .name = name,
        .scene = (uint16_t)scene,
        .flags = OBJECT_ACTIVE_SELF | OBJECT_ACTIVE,
    };
}

/* Fills a reserved record, adding the generation to the stamp. The caller counts what it holds. */
static ALWAYS_INLINE uint32_t object_table_take(const instar_allocator *allocator,
                                                object_table *table, instar_uuid id,
                                                object_record contents) {
    uint32_t index = object_table_next_index(table);
    if (index == table->first_free) {
        table->first_free = object_at(table, index)->next_sibling;
        contents.stamp |= stamp_generation(object_at(table, index)->stamp);
    } else {
        table->ids.count = ++table->records.count;
        contents.stamp |= table->salt;
    }
    table->version++;
    table->ids.items[index] = id;
    *object_write(table, index) = contents;
    if (table->by_id.capacity > 0) {
        object_table_index_id(allocator, table, index);
    }
    return index;
}

static inline bool object_is_live(const object_record *record) {
    return stamp_tag(record->stamp) == TAG_OBJECT;
}

static inline uint32_t type_hint(uint32_t tag) {
    return 1U << tag % TYPE_HINT_BITS;
}

static inline bool object_may_have(const object_record *record, uint32_t tag) {
    return (record->type_hints & type_hint(tag)) != 0;
}

/* NULL if the handle is not that of a live object. */
static inline object_record *object_lookup(const object_table *table, instar_object object) {
    uint32_t index = handle_index(object.id);
    if (index >= table->records.count || handle_tag(object.id) != TAG_OBJECT ||
        object_at(table, index)->stamp != handle_stamp(object.id)) {
        return NULL;
    }
    return object_at(table, index);
}

/* NO_INDEX gives none. A placeholder gives the handle that its object will have. */
static inline instar_object object_handle(const object_table *table, uint32_t index) {
    if (index == NO_INDEX) {
        return (instar_object){0};
    }
    uint32_t stamp = stamp_retag(object_at(table, index)->stamp, TAG_OBJECT);
    return (instar_object){handle_make(index, stamp)};
}

static inline scene_record *scene_lookup(const object_table *table, instar_scene scene) {
    uint32_t index = handle_index(scene.id);
    if (index >= table->scenes.count || handle_tag(scene.id) != TAG_SCENE ||
        table->scenes.items[index].stamp != handle_stamp(scene.id)) {
        return NULL;
    }
    return &table->scenes.items[index];
}

static inline instar_scene scene_handle(const object_table *table, uint32_t index) {
    return (instar_scene){handle_make(index, table->scenes.items[index].stamp)};
}

#endif
