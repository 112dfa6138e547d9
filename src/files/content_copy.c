#include "files/content_copy.h"

#include "base/hash.h"
#include "core/any_builder.h"
#include "core/checksum.h"
#include "core/field.h"
#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/relationship.h"
#include "files/prefab_link.h"

#include <instar/relationship.h>

bool id_map_start(id_map *map, const content *space) {
    size_t count = space->objects.count + space->components.count;
    mapped_id *ids = memory_allocate_zeroed(&space->engine->allocator, count, sizeof *ids);
    *map = (id_map){space, ids, ids ? ids + space->objects.count : NULL};
    return ids != NULL;
}

void id_map_free(id_map *map) {
    if (map->objects) {
        memory_free(&map->space->engine->allocator, map->objects);
    }
    *map = (id_map){0};
}

mapped_id id_map_find(const id_map *map, instar_uuid id) {
    if (!map || instar_uuid_is_none(id)) {
        return (mapped_id){.id = id};
    }
    uint32_t position = content_find_object(map->space, id);
    if (position != NO_INDEX) {
        return map->objects[position];
    }
    position = content_find_component_id(map->space, id);
    return position != NO_INDEX ? map->components[position] : (mapped_id){.id = id};
}

instar_uuid id_moved(instar_uuid component, instar_uuid from, instar_uuid to) {
    for (size_t i = 0; i < sizeof to.bytes; i++) {
        to.bytes[i] ^= component.bytes[i] ^ from.bytes[i];
    }
    return instar_uuid_is_none(component) ? component : to;
}

void id_map_derive_components(const id_map *map) {
    for (size_t i = 0; i < map->space->components.count; i++) {
        const content_component *component = &map->space->components.items[i];
        mapped_id owner = map->objects[component->object];
        instar_uuid from = map->space->objects.items[component->object].id;
        map->components[i] = (mapped_id){id_moved(component->id, from, owner.id), owner.is_absent};
    }
}

/* Keys are sorted, and may be references, so the table is built anew. */
static bool put_mapped(any_builder *builder, const id_map *map, const any_item *item) {
    any_tag tag = any_tag_of(item);
    if (tag == ANY_OBJECT || tag == ANY_COMPONENT) {
        return any_put_reference(builder, any_kind(item), id_map_find(map, any_id(item)).id);
    }
    if (tag != ANY_TABLE) {
        return any_put_item(builder, item);
    }
    if (!any_open_table(builder)) {
        return false;
    }
    any_begin_spares(builder); /* two keys become one if a file gives two parts one id */
    bool is_good = true;
    const any_item *end = any_after(item);
    for (item = any_first_key(item); is_good && item != end; item = any_after(item)) {
        is_good = put_mapped(builder, map, item);
    }
    return is_good && any_close_table(builder);
}

bool id_map_table(instar_engine *engine, const id_map *map, void *bytes) {
    const any_item *table = any_load(engine, *(const instar_any *)bytes);
    if (!map || !any_next_reference(table, NULL)) {
        return true;
    }
    reason why;
    any_builder builder = {.engine = engine};
    any_begin(&builder, "", &why);
    bool is_good =
        put_mapped(&builder, map, table) && any_store(engine, any_result(&builder), bytes, &why);
    any_builder_free(&builder);
    return is_good;
}

instar_uuid id_of_part(instar_uuid instance, instar_uuid part) {
    const instar_uuid both[] = {instance, part};
    id_source source = {.key = hash_bytes(both, sizeof both, 0)};
    return id_source_next(&source);
}

instar_uuid content_reference(const content *all, const void *bytes) {
    uint64_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return number - 1 < all->ids.count ? all->ids.items[number - 1] : (instar_uuid){{0}};
}

bool content_set_reference(content *all, void *bytes, instar_uuid id) {
    uint64_t number = 0;
    if (!instar_uuid_is_none(id)) {
        if (!ARRAY_PUSH(&all->engine->allocator, &all->ids, id)) {
            return false;
        }
        number = all->ids.count;
    }
    memcpy(bytes, &number, sizeof number);
    return true;
}

/* Strings, tables and curves are stored once, so equal ones have equal bytes. */
static bool element_equal(const instar_field_info *field, const content *first,
                          const char *first_bytes, const content *second,
                          const char *second_bytes) {
    if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
        return instar_uuid_equal(content_reference(first, first_bytes),
                                 content_reference(second, second_bytes));
    }
    if (field->kind == INSTAR_VALUE) {
        return field_decode(first->engine, field, first_bytes).as.sequence.id ==
               field_decode(first->engine, field, second_bytes).as.sequence.id;
    }
    return memcmp(first_bytes, second_bytes, field->size) == 0;
}

bool content_field_equal(const instar_field_info *field, const content *first,
                         const char *first_row, const content *second, const char *second_row) {
    for (size_t i = 0; i < field_element_count(field); i++) {
        size_t offset = field_element_offset(field, i);
        if (!element_equal(field, first, first_row + offset, second, second_row + offset)) {
            return false;
        }
    }
    return true;
}

bool content_copy_field(const instar_field_info *field, content *to, char *to_row,
                        const content *from, const char *from_row, const id_map *map) {
    size_t count = field_element_count(field);
    memcpy(to_row + field->offset, from_row + field->offset, field->size * count);
    bool is_good = true;
    for (size_t i = 0; is_good && field->kind == INSTAR_ANY && i < count; i++) {
        is_good = id_map_table(to->engine, map, to_row + field_element_offset(field, i));
    }
    for (size_t i = 0; is_good && kind_family_of(field->kind) == FAMILY_REFERENCE && i < count;
         i++) {
        size_t offset = field_element_offset(field, i);
        mapped_id target = id_map_find(map, content_reference(from, from_row + offset));
        is_good = content_set_reference(to, to_row + offset,
                                        target.is_absent ? (instar_uuid){{0}} : target.id);
    }
    return is_good;
}

static bool copy_fields(content *to, content_row row, const content *from, const char *from_row,
                        const id_map *map) {
    const instar_schema_info *info = &row.layout->info;
    bool is_good = row.bytes != NULL;
    for (size_t i = 0; is_good && i < info->field_count; i++) {
        is_good = content_copy_field(&info->fields[i], to, row.bytes, from, from_row, map);
    }
    return is_good;
}

content_component *content_copy_component(content *to, const content *from,
                                          const content_component *component, const id_map *map) {
    content_component *copy = content_add_component(to, component->type, component->row.layout);
    if (!copy || !copy_fields(to, copy->row, from, component->row.bytes, map) ||
        !content_keep_recorded(to, copy, component->recorded)) {
        return NULL;
    }
    copy->id = id_map_find(map, component->id).id;
    copy->target = id_map_find(map, component->target).id;
    copy->role = component->role;
    copy->is_unused = component->is_unused;
    if (component->causes) {
        size_t count = component->row.layout->info.field_count;
        copy->causes = content_allocate(to, count, 1);
        return copy->causes && memcpy(copy->causes, component->causes, count) ? copy : NULL;
    }
    return copy;
}

bool content_copy_object(content *to, const content *from, uint32_t object, const id_map *map) {
    content_object copy = from->objects.items[object];
    copy.id = id_map_find(map, copy.id).id;
    copy.parent = id_map_find(map, copy.parent).id;
    bool is_good = content_add_object(to, copy) != NULL;
    for (uint32_t i = 0; is_good && i < copy.component_count; i++) {
        is_good = content_copy_component(to, from, content_component_of(from, object, i), map);
    }
    return is_good;
}

static bool add_live_component(content *all, instar_component handle) {
    instar_engine *engine = all->engine;
    component_place place = place_of_live(engine, handle);
    const instar_schema_info *info = &place.type->schema->info;
    content_component *copy = content_add_component(all, place.type, place.type->schema);
    if (!copy) {
        return false;
    }
    memcpy(copy->row.bytes, rows_at(&place.type->pool.rows, place.row), info->size);
    copy->id = component_id_at(engine, place);
    if (type_is_relationship(place.type)) {
        copy->target = instar_edge_target_id(engine, handle);
    }
    bool is_good = true;
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        size_t count =
            kind_family_of(field->kind) == FAMILY_REFERENCE ? field_element_count(field) : 0;
        for (size_t i = 0; is_good && i < count; i++) {
            char *bytes = copy->row.bytes + field_element_offset(field, i);
            is_good = content_set_reference(all, bytes, field_reference_id(engine, field, bytes));
        }
    }
    return is_good;
}

static bool add_live_object(content *all, uint32_t index) {
    const instar_engine *engine = all->engine;
    const object_record *record = object_at(&engine->objects, index);
    const instar_uuid *ids = engine->objects.ids.items;
    bool is_good = content_add_object(
        all, (content_object){
                 .id = ids[index],
                 .parent = record->parent != NO_INDEX ? ids[record->parent] : (instar_uuid){{0}},
                 .name = record->name,
                 .inactive = !(record->flags & OBJECT_ACTIVE_SELF),
             });
    for (size_t i = 0; is_good && i < engine->types.by_name.count; i++) {
        const component_type *type = engine->types.by_name.items[i];
        if (!object_may_have(record, type->tag) ||
            (type_has_flag(type, INSTAR_SCHEMA_INTERNAL) && type != prefab_link_type(engine))) {
            continue;
        }
        for (instar_component component = component_of_owner(type, index);
             is_good && component.id != 0;
             component = type_is_relationship(type) ? edge_next(type, EDGE_OWNER, component)
                                                    : (instar_component){0}) {
            is_good = add_live_component(all, component);
        }
    }
    return is_good;
}

bool content_add_subtree(content *all, uint32_t root) {
    bool is_good = true;
    for (uint32_t index = root; is_good && index != NO_INDEX;
         index = hierarchy_next(&all->engine->objects, index, root)) {
        is_good = add_live_object(all, index);
    }
    return is_good;
}

static uint64_t hash_component(const content *all, uint64_t hash,
                               const content_component *component) {
    const instar_schema_info *info = &component->row.layout->info;
    const instar_uuid ids[] = {component->id, component->target};
    hash = hash_bytes(ids, sizeof ids, hash_bytes(info->name, strlen(info->name), hash));
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        for (size_t i = 0; i < field_element_count(field); i++) {
            const char *bytes = component->row.bytes + field_element_offset(field, i);
            hash = kind_family_of(field->kind) == FAMILY_REFERENCE
                       ? hash_combine(hash, hash_uuid(content_reference(all, bytes)))
                       : checksum_element(all->engine, hash, field, bytes);
        }
    }
    return hash;
}

uint64_t content_hash(const content *all) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < all->objects.count; i++) {
        const content_object *object = &all->objects.items[i];
        const instar_uuid ids[] = {object->id, object->parent};
        instar_text name = strings_text(&all->engine->strings, object->name);
        hash = hash_bytes(name.data, name.length, hash_bytes(ids, sizeof ids, hash));
        hash = hash_combine(hash, object->inactive);
        for (uint32_t j = 0; j < object->component_count; j++) {
            hash = hash_component(all, hash, content_component_of(all, i, j));
        }
    }
    return hash;
}
