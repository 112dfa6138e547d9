#include "files/component_read.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/scene_format.h"
#include "files/sequence_json.h"
#include "files/table_json.h"
#include "files/value_read.h"

typedef struct component_progress {
    const instar_schema_info *info;
    char *data;
    size_t next_field; /* the one that a saved file has next */
    bool has_id, has_target;
    uint8_t seen[INSTAR_MAX_FIELDS / 8]; /* a bit for each field */
} component_progress;

static void follow_renamed_member(const instar_field_info *field, instar_value *value) {
    for (size_t i = 0; i < field->member_count; i++) {
        const instar_enum_member *member = &field->members[i];
        if (member->was && json_text_is(value->as.text, member->was) &&
            field_find_member(field, value->as.text) == UINT32_MAX) {
            value->as.text = instar_value_string(member->name).as.text;
        }
    }
}

static bool read_by_kind(scene_reader *reader, const json_token *first,
                         const instar_field_info *field, instar_value *value) {
    if (field->kind == INSTAR_ANY) {
        return table_json_read(reader->engine, reader->json, first, field->name, value) &&
               (scene_draft_note_references(reader->draft, value->as.any) ||
                json_fail_out_of_memory(reader->json));
    }
    if (field->kind == INSTAR_VALUE) {
        return sequence_json_read(reader->engine, reader->json, first,
                                  field_value_type(reader->engine, field), value);
    }
    return value_read(reader->json, first, field->kind, value);
}

bool component_read_value(scene_reader *reader, const json_token *first,
                          const instar_field_info *field, void *bytes) {
    instar_value value;
    if (!read_by_kind(reader, first, field, &value)) {
        return false;
    }
    follow_renamed_member(field, &value);
    reason why;
    return field_encode(reader->engine, field, &value, bytes, &why) ||
           value_refuse(reader->json, first, &why);
}

static bool read_element(scene_reader *reader, const json_token *first,
                         const instar_field_info *field, size_t element, char *data) {
    if (kind_family_of(field->kind) != FAMILY_REFERENCE) {
        return component_read_value(reader, first, field,
                                    data + field_element_offset(field, element));
    }
    instar_uuid target;
    if (!value_read_id(reader->json, first, &target)) {
        return false;
    }
    return scene_draft_set_reference(reader->draft, field, element, target) ||
           json_fail_out_of_memory(reader->json);
}

static bool read_array(scene_reader *reader, const json_token *first,
                       const instar_field_info *field, char *data) {
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "an array in [ ]");
    }
    size_t count = 0;
    for (json_token token; json_next(reader->json, &token); count++) {
        if (token.kind == JSON_CLOSE) {
            reader->place.element = SCENE_NO_POSITION;
            return count == field->count ||
                   json_fail(reader->json, first->offset,
                             "expected an array of length %u, but found one of %zu", field->count,
                             count);
        }
        reader->place.element = count;
        if (!(count < field->count ? read_element(reader, &token, field, count, data)
                                   : json_skip(reader->json, &token))) {
            return false;
        }
    }
    return false;
}

static const instar_field_info *find_field(const component_progress *component, instar_text name) {
    const instar_schema_info *info = component->info;
    if (component->next_field < info->field_count &&
        json_text_is(name, info->fields[component->next_field].name)) {
        return &info->fields[component->next_field];
    }
    const instar_field_info *field = field_find(info, name, NULL);
    for (size_t i = 0; !field && i < info->field_count; i++) {
        if (info->fields[i].was && json_text_is(name, info->fields[i].was)) {
            field = &info->fields[i];
        }
    }
    return field;
}

static bool read_field(scene_reader *reader, const json_token *key, component_progress *component) {
    const instar_field_info *field = find_field(component, key->text);
    if (!field) {
        reason why;
        field_find(component->info, key->text, &why);
        reader->place.schema = NULL; /* the reason names it */
        return value_refuse(reader->json, key, &why);
    }
    size_t position = (size_t)(field - component->info->fields);
    uint8_t bit = (uint8_t)(1U << position % 8);
    if (component->seen[position / 8] & bit) {
        return field->was ? json_fail(reader->json, key->offset,
                                      "duplicate key \"%s\", which was \"%s\"; keep one of the two",
                                      field->name, field->was)
                          : json_fail_duplicate(reader->json, key);
    }
    component->seen[position / 8] |= bit;
    component->next_field = position + 1;

    reader->place.key = field->name;
    json_token first;
    if (!json_next(reader->json, &first)) {
        return false;
    }
    return field->count > 0 ? read_array(reader, &first, field, component->data)
                            : read_element(reader, &first, field, 0, component->data);
}

static bool read_id_once(scene_reader *reader, const json_token *key, const char *name,
                         bool *is_seen, instar_uuid *id) {
    if (*is_seen) {
        return json_fail_duplicate(reader->json, key);
    }
    *is_seen = true;
    reader->place.key = name;
    json_token token;
    return json_next(reader->json, &token) && value_read_id(reader->json, &token, id);
}

static bool is_relationship(const instar_schema_info *info) {
    return (info->flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
}

static bool read_member(scene_reader *reader, const json_token *key,
                        component_progress *component) {
    instar_uuid id = {{0}};
    if (json_text_is(key->text, SCENE_COMPONENT_ID_KEY)) {
        return read_id_once(reader, key, SCENE_COMPONENT_ID_KEY, &component->has_id, &id) &&
               (scene_draft_set_component_id(reader->draft, id) ||
                json_fail_out_of_memory(reader->json));
    }
    if (!is_relationship(component->info) || !json_text_is(key->text, SCENE_TARGET_KEY)) {
        return read_field(reader, key, component);
    }
    bool is_read = read_id_once(reader, key, SCENE_TARGET_KEY, &component->has_target, &id);
    scene_draft_set_target(reader->draft, id);
    return is_read;
}

static bool read_fields(scene_reader *reader, const json_token *first, instar_type type) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "its fields in { }");
    }
    component_progress component = {
        .info = reader->place.schema,
        .data = scene_draft_add_component(reader->draft, type),
    };
    if (!component.data) {
        return json_fail_out_of_memory(reader->json);
    }
    for (json_token key; json_next(reader->json, &key);) {
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_member(reader, &key, &component)) {
            return false;
        }
        reader->place.key = NULL;
    }
    return false;
}

static bool read_edges(scene_reader *reader, instar_type type) {
    for (json_token first; json_next(reader->json, &first);) {
        if (first.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_fields(reader, &first, type)) {
            return false;
        }
    }
    return false;
}

static bool read_component(scene_reader *reader, const json_token *key) {
    reason why;
    instar_type type = scene_draft_find_type(reader->draft, key->text, &why);
    if (type.id == 0) {
        return value_refuse(reader->json, key, &why);
    }
    reader->place.schema = instar_schema(reader->engine, type);
    json_token first;
    if (!json_next(reader->json, &first)) {
        return false;
    }
    return first.kind == JSON_ARRAY && is_relationship(reader->place.schema)
               ? read_edges(reader, type)
               : read_fields(reader, &first, type);
}

bool component_read_all(scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "{\"type name\": {fields}, ...}");
    }
    reader->place.key = NULL;
    for (json_token key; json_next(reader->json, &key);) {
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_component(reader, &key)) {
            return false;
        }
        reader->place.schema = NULL;
    }
    return false;
}
