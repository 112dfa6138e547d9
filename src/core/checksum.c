#include "core/checksum.h"

#include "base/hash.h"
#include "core/any.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/loans.h"
#include "core/observation.h"
#include "core/relationship.h"

#include <string.h>

static uint64_t hash_name(uint64_t hash, const char *name) {
    return hash_bytes(name, strlen(name), hash);
}

static uint64_t hash_string(const instar_engine *engine, uint64_t hash, instar_string string) {
    instar_text text = strings_text(&engine->strings, string);
    return hash_bytes(text.data, text.length, hash);
}

static uint64_t hash_id(uint64_t hash, instar_uuid id) {
    return hash_bytes(&id, sizeof id, hash);
}

static uint64_t hash_sequence(const instar_engine *engine, uint64_t hash,
                              instar_sequence sequence) {
    return hash_combine(hash, sequences_curve(&engine->sequences, sequence)->hash);
}

static uint64_t hash_any(uint64_t hash, const any_item *item) {
    return hash_bytes(item, any_size(item), hash);
}

uint64_t checksum_element(const instar_engine *engine, uint64_t hash,
                          const instar_field_info *field, const void *bytes) {
    switch (kind_family_of(field->kind)) {
    case FAMILY_STRING:
        return hash_string(engine, hash, *(const instar_string *)bytes);
    case FAMILY_REFERENCE:
        return hash_id(hash, field_reference_id(engine, field, bytes));
    case FAMILY_VALUE:
        return hash_sequence(engine, hash, field_decode(engine, field, bytes).as.sequence);
    case FAMILY_ANY:
        return hash_any(hash, field_decode(engine, field, bytes).as.any);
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

static uint64_t hash_row(const instar_engine *engine, uint64_t hash, component_place place) {
    const instar_schema_info *info = &place.type->schema->info;
    const char *row = rows_at(&place.type->pool.rows, place.row);
    hash = hash_id(hash, component_id_at(engine, place));
    hash = hash_combine(hash, component_link(place)->state);
    hash += observation_is_owed(engine, place);
    hash = type_is_relationship(place.type) ? edge_hash(engine, hash, place) : hash;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t element = 0; element < field_element_count(field); element++) {
            hash =
                checksum_element(engine, hash, field, row + field_element_offset(field, element));
        }
    }
    return hash;
}

static uint64_t hash_type(const instar_engine *engine, uint64_t hash, component_type *type) {
    const instar_schema_info *info = &type->schema->info;
    hash = hash_name(hash, info->name);
    for (size_t i = 0; i < info->field_count; i++) {
        hash = hash_name(hash, info->fields[i].name);
    }
    for (uint32_t row = 0; row < type->pool.links.count; row++) {
        if (!link_is_dead(type->pool.links.items[row])) {
            hash = hash_row(engine, hash, (component_place){type, row});
        }
    }
    return hash;
}

static uint64_t hash_objects(const instar_engine *engine, uint64_t hash) {
    const object_table *objects = &engine->objects;
    for (uint32_t index = 0; index < objects->records.count; index++) {
        const object_record *record = object_at(objects, index);
        if (object_is_live(record)) {
            uint32_t place[] = {index, record->parent, record->next_sibling, record->scene,
                                record->flags};
            hash = hash_id(hash_bytes(place, sizeof place, hash), objects->ids.items[index]);
            hash = hash_string(engine, hash, record->name);
        }
    }
    for (uint32_t index = 0; index < objects->scenes.count; index++) {
        const scene_record *scene = &objects->scenes.items[index];
        if (stamp_tag(scene->stamp) == TAG_SCENE) {
            hash = hash_string(engine, hash_combine(hash, index), scene->name);
        }
    }
    hash = hash_combine(hash, handle_index(objects->active_scene.id));
    return hash_combine(hash_combine(hash, objects->id_source.key), objects->id_source.counter);
}

uint64_t world_checksum(const instar_engine *engine) {
    loans_write_back_all(engine);
    uint64_t hash = hash_objects(engine, 0);
    for (size_t i = 0; i < engine->types.by_name.count; i++) {
        component_type *type = engine->types.by_name.items[i];
        if (type->pool.live_count > 0 && !type->is_cosmetic) {
            hash = hash_type(engine, hash, type);
        }
    }
    return hash;
}
