#include "files/override_read.h"

#include "files/content_copy.h"
#include "files/override_migration.h"
#include "files/scene_error.h"
#include "files/scene_format.h"
#include "files/value_read.h"

static bool read_row(const map_reader *reader, const json_token *first,
                     content_component *component, row_marks *marks) {
    return reader->role == ROLE_OVERRIDE && reader->type->recorded && first->kind == JSON_OBJECT
               ? override_read_old(reader, first, component, marks)
               : row_read(reader->scene, first, reader->type, component->row.bytes, marks);
}

static bool keep_marks(const map_reader *reader, content_component *component,
                       const row_marks *marks) {
    component->id = marks->id;
    component->target = marks->target;
    for (size_t i = 0; i < reader->scene->references.count; i++) {
        const row_reference *reference = &reader->scene->references.items[i];
        size_t offset = field_element_offset(reference->field, reference->element);
        if (!content_set_reference(reader->entries, component->row.bytes + offset,
                                   reference->target)) {
            return false;
        }
    }
    size_t count = component->row.layout->info.field_count;
    if (reader->role == ROLE_OVERRIDE) {
        component->causes = content_allocate(reader->entries, count, 1);
    }
    for (size_t i = 0; component->causes && i < count; i++) {
        bool is_given = field_set_has(&marks->given, i) || file_type_is_unparsed(reader->type);
        component->causes[i] = is_given ? OVERRIDE_MARKED : OVERRIDE_NONE;
    }
    return reader->role != ROLE_OVERRIDE || component->causes;
}

static bool read_removal(json_reader *json, const json_token *first, content_component *component) {
    return type_is_relationship(component->type)
               ? value_read_id(json, first, &component->target)
               : first->kind == JSON_TRUE || json_fail_expected(json, first, "true");
}

static bool read_component(const map_reader *reader, const json_token *first) {
    json_reader *json = reader->scene->json;
    component_type *type = reader->type->type;
    content_component *component = content_add_component(reader->entries, type, type->schema);
    if (!component) {
        return json_fail_out_of_memory(json);
    }
    component->role = reader->role;
    row_marks marks;
    bool is_read = reader->role == ROLE_REMOVED ? read_removal(json, first, component)
                                                : read_row(reader, first, component, &marks) &&
                                                      (keep_marks(reader, component, &marks) ||
                                                       json_fail_out_of_memory(json));
    return is_read && (!type_is_relationship(type) || !instar_uuid_is_none(component->target) ||
                       json_fail(json, first->offset,
                                 "it is a relationship, and needs a \"" SCENE_TARGET_KEY
                                 "\" with an object's id"));
}

/* Edges of one type may be overridden, added and removed side by side. */
static bool is_repeated(const map_reader *reader) {
    const content *entries = reader->entries;
    uint32_t entry = (uint32_t)entries->objects.count - 1;
    for (uint32_t i = 0; i < entries->objects.items[entry].component_count; i++) {
        const content_component *other = content_component_of(entries, entry, i);
        if (other->type == reader->type->type &&
            (other->role == reader->role || !type_is_relationship(other->type))) {
            return true;
        }
    }
    return false;
}

static bool read_type(map_reader *reader, const json_token *key) {
    json_reader *json = reader->scene->json;
    size_t offset = key->offset;
    json_token first;
    reader->type = file_type_find(reader->scene, key, &first);
    if (!reader->type) {
        return false;
    }
    if (is_repeated(reader)) {
        return json_fail(json, offset,
                         "duplicate key: it stands twice among \"overrides\", \"added\" and "
                         "\"removed\"");
    }
    if (first.kind != JSON_ARRAY || !type_is_relationship(reader->type->type)) {
        return read_component(reader, &first);
    }
    bool is_good = json_next(json, &first);
    while (is_good && first.kind != JSON_CLOSE) {
        is_good = read_component(reader, &first) && json_next(json, &first);
    }
    return is_good;
}

bool override_read_map(instance_reader *state, scene_reader *reader, content *entries,
                       component_role role, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "{\"type name\": ..., ...}");
    }
    map_reader map = {state, reader, entries, role, NULL};
    size_t object = reader->place.object;
    size_t depth = json_depth(reader->json);
    json_token key;
    bool is_good = json_next(reader->json, &key);
    while (is_good && key.kind != JSON_CLOSE) {
        reader->place = (scene_place){.object = object, .element = SCENE_NO_POSITION};
        is_good = (read_type(&map, &key) || scene_recover(reader, depth)) &&
                  json_next(reader->json, &key);
    }
    return is_good;
}
