#include "core/checksum.h"

#include "base/hash.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/loans.h"
#include "core/observation.h"
#include "core/relationship.h"

#include <string.h>

enum {
    ROWS_AT_ONCE = 256,
};

/* Live rows of one type, which are hashed together, a column at a time. */
typedef struct row_batch {
    const instar_engine *engine;
    component_type *type;
    uint32_t rows[ROWS_AT_ONCE];
    const char *bytes[ROWS_AT_ONCE];
    size_t count;
} row_batch;

/* What counts of an object. It has no padding. */
typedef struct object_digest {
    instar_uuid id;
    uint64_t name;
    uint32_t index, parent, next_sibling;
    uint16_t scene, flags;
} object_digest;

static uint64_t hash_name(uint64_t hash, const char *name) {
    return hash_bytes(name, strlen(name), hash);
}

static uint64_t hash_shared(const instar_engine *engine, uint64_t hash, const void *bytes) {
    uint32_t id = 0;
    memcpy(&id, bytes, sizeof id);
    return hash_combine(hash, strings_hash(&engine->strings, id));
}

static uint64_t hash_id(uint64_t hash, instar_uuid id) {
    return hash_bytes(&id, sizeof id, hash);
}

static uint64_t hash_sequence(const instar_engine *engine, uint64_t hash,
                              instar_sequence sequence) {
    return hash_combine(hash, sequences_curve(&engine->sequences, sequence)->hash);
}

uint64_t checksum_element(const instar_engine *engine, uint64_t hash,
                          const instar_field_info *field, const void *bytes) {
    switch (kind_family_of(field->kind)) {
    case FAMILY_STRING:
    case FAMILY_ANY:
        return hash_shared(engine, hash, bytes);
    case FAMILY_REFERENCE:
        return hash_id(hash, field_reference_id(engine, field, bytes));
    case FAMILY_VALUE:
        return hash_sequence(engine, hash, field_decode(engine, field, bytes).as.sequence);
    case FAMILY_NONE:
    case FAMILY_BOOL:
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
    case FAMILY_VECTOR:
    case FAMILY_ENUM:
    case FAMILY_UUID:
        break;
    }
    return hash_bytes(bytes, field->size, hash);
}

static inline void gather_sized(const row_batch *batch, size_t offset, size_t size, char *column) {
    for (size_t i = 0; i < batch->count; i++) {
        memcpy(column + i * size, batch->bytes[i] + offset, size);
    }
}

/* A constant size turns each memcpy into a move. */
static void gather(const row_batch *batch, size_t offset, size_t size, char *column) {
    if (size == sizeof(uint32_t)) {
        gather_sized(batch, offset, sizeof(uint32_t), column);
    } else if (size == sizeof(uint64_t)) {
        gather_sized(batch, offset, sizeof(uint64_t), column);
    } else if (size == sizeof(instar_vec3)) {
        gather_sized(batch, offset, sizeof(instar_vec3), column);
    } else if (size == sizeof(instar_vec4)) {
        gather_sized(batch, offset, sizeof(instar_vec4), column);
    } else {
        gather_sized(batch, offset, size, column);
    }
}

static uint64_t hash_column(const row_batch *batch, uint64_t hash, const instar_field_info *field,
                            size_t offset) {
    kind_family family = kind_family_of(field->kind);
    if (family == FAMILY_STRING || family == FAMILY_ANY || family == FAMILY_REFERENCE ||
        family == FAMILY_VALUE) {
        uint64_t words[ROWS_AT_ONCE];
        for (size_t i = 0; i < batch->count; i++) {
            words[i] = checksum_element(batch->engine, 0, field, batch->bytes[i] + offset);
        }
        return hash_bytes(words, batch->count * sizeof *words, hash);
    }
    char column[ROWS_AT_ONCE * LARGEST_KIND_SIZE];
    gather(batch, offset, field->size, column);
    return hash_bytes(column, batch->count * field->size, hash);
}

/* The owner's index stands for an id that is derived, since the objects' ids are hashed too. */
static uint64_t link_word(const instar_engine *engine, component_place place) {
    const row_link *link = component_link(place);
    const instar_uuid *own_id = pool_own_id(&place.type->pool, link->slot);
    uint64_t word = handle_make(link->owner, link->state);
    if (own_id && !instar_uuid_equal(
                      *own_id, id_salted(engine->objects.ids.items[link->owner], place.type))) {
        word = hash_id(word, *own_id);
    }
    if (place.type->pool.is_observed && observation_is_owed(engine, place)) {
        word = hash_combine(word, 1);
    }
    return type_is_relationship(place.type) ? edge_hash(engine, word, place) : word;
}

static uint64_t hash_batch(const row_batch *batch, uint64_t hash) {
    const instar_schema_info *info = &batch->type->schema->info;
    uint64_t words[ROWS_AT_ONCE];
    for (size_t i = 0; i < batch->count; i++) {
        words[i] = link_word(batch->engine, (component_place){batch->type, batch->rows[i]});
    }
    hash = hash_bytes(words, batch->count * sizeof *words, hash);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t element = 0; element < field_element_count(field); element++) {
            hash = hash_column(batch, hash, field, field_element_offset(field, element));
        }
    }
    return hash;
}

static uint64_t hash_type(const instar_engine *engine, uint64_t hash, component_type *type) {
    const instar_schema_info *info = &type->schema->info;
    const pool *components = &type->pool;
    hash = hash_id(hash_name(hash, info->name), type->id_salt);
    for (size_t i = 0; i < info->field_count; i++) {
        hash = hash_name(hash, info->fields[i].name);
    }
    row_batch batch = {.engine = engine, .type = type};
    for (uint32_t row = 0; row < components->links.count; row++) {
        if (link_is_dead(components->links.items[row])) {
            continue;
        }
        if (batch.count == ROWS_AT_ONCE) {
            hash = hash_batch(&batch, hash);
            batch.count = 0;
        }
        batch.rows[batch.count] = row;
        batch.bytes[batch.count++] = rows_at(&components->rows, row);
    }
    return hash_batch(&batch, hash);
}

static uint64_t hash_objects(const instar_engine *engine, uint64_t hash) {
    const object_table *objects = &engine->objects;
    object_digest digests[ROWS_AT_ONCE];
    size_t count = 0;
    for (uint32_t index = 0; index < objects->records.count; index++) {
        const object_record *record = object_at(objects, index);
        if (!object_is_live(record)) {
            continue;
        }
        digests[count++] = (object_digest){objects->ids.items[index],
                                           strings_hash(&engine->strings, record->name.id),
                                           index,
                                           record->parent,
                                           record->next_sibling,
                                           record->scene,
                                           record->flags};
        if (count == ROWS_AT_ONCE) {
            hash = hash_bytes(digests, sizeof digests, hash);
            count = 0;
        }
    }
    return count > 0 ? hash_bytes(digests, count * sizeof *digests, hash) : hash;
}

static uint64_t hash_scenes(const instar_engine *engine, uint64_t hash) {
    const object_table *objects = &engine->objects;
    for (uint32_t index = 0; index < objects->scenes.count; index++) {
        const scene_record *scene = &objects->scenes.items[index];
        if (stamp_tag(scene->stamp) == TAG_SCENE) {
            hash = hash_shared(engine, hash_combine(hash, index), &scene->name);
        }
    }
    hash = hash_combine(hash, handle_index(objects->active_scene.id));
    return hash_combine(hash_combine(hash, objects->id_source.key), objects->id_source.counter);
}

uint64_t world_checksum(const instar_engine *engine) {
    loans_write_back_all(engine);
    uint64_t hash = hash_scenes(engine, hash_objects(engine, 0));
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        component_type *type = engine->types.by_name.items[i];
        if (type->pool.live_count > 0 && !type->is_cosmetic) {
            hash = hash_type(engine, hash, type);
        }
    }
    return hash;
}
