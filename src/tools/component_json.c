#include "tools/component_json.h"

#include "core/any.h"
#include "core/field.h"
#include "core/kind.h"
#include "files/scene_format.h"
#include "files/value_write.h"
#include "tools/lookup.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>

void component_json_put_field(tool_call *call, const char *key, const instar_field_info *field,
                              const void *data) {
    json_writer *json = call->result;
    json_write_key(json, key);
    const json_writer before = *json;
    size_t start = json->text->length;
    reason why;
    bool is_valid = value_write_field(call->engine, json, field, data, &why);
    size_t length = json->text->length - start;
    if (is_valid && (length <= LONGEST_SHOWN_VALUE || tool_flag(call, "whole"))) {
        return;
    }
    *json = before;
    json->text->length = start;
    json_begin_object(json);
    if (is_valid) {
        json_put_unsigned(json, "$omitted", length);
    } else {
        json_put_string(json, "$invalid", why.text);
    }
    json_end_object(json);
}

static void note_id(referred_ids *referred, instar_uuid id) {
    if (!referred || referred->count == MAX_REFERRED_OBJECTS || instar_uuid_is_none(id)) {
        return;
    }
    for (size_t i = 0; i < referred->count; i++) {
        if (instar_uuid_equal(referred->ids[i], id)) {
            return;
        }
    }
    referred->ids[referred->count++] = id;
}

static void note_references(instar_engine *engine, referred_ids *referred,
                            const instar_field_info *field, const char *data) {
    for (size_t i = 0; i < field_element_count(field); i++) {
        const char *bytes = data + field_element_offset(field, i);
        if (kind_family_of(field->kind) == FAMILY_REFERENCE) {
            note_id(referred, field_reference_id(engine, field, bytes));
        }
        const any_item *root =
            field->kind == INSTAR_ANY ? field_decode(engine, field, bytes).as.any : NULL;
        for (const any_item *item = root ? any_next_reference(root, NULL) : NULL; item;
             item = any_next_reference(root, item)) {
            note_id(referred, any_id(item));
        }
    }
}

void component_json_write(tool_call *call, instar_component component, referred_ids *referred) {
    instar_engine *engine = call->engine;
    const component_type *type = type_of_live(engine, component);
    const instar_schema_info *info = &type->schema->info;
    json_begin_object(call->result);
    tool_put_id(call, SCENE_COMPONENT_ID_KEY, instar_component_id(engine, component));
    if (type_is_relationship(type)) {
        tool_put_id(call, SCENE_TARGET_KEY, instar_edge_target_id(engine, component));
        note_id(referred, instar_edge_target_id(engine, component));
    }
    const void *data = instar_component_read(engine, component);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        if (!type_has_flag(type, INSTAR_SCHEMA_UNPARSED) || strcmp(field->name, "text") == 0) {
            component_json_put_field(call, field->name, field, data);
            note_references(engine, referred, field, data);
        }
    }
    json_end_object(call->result);
}

void component_json_put_names(tool_call *call, const referred_ids *referred) {
    if (referred->count == 0) {
        return;
    }
    json_put_object(call->result, "names");
    for (size_t i = 0; i < referred->count; i++) {
        instar_object object = instar_object_from_id(call->engine, referred->ids[i]);
        if (object.id == 0) {
            instar_component part = instar_component_from_id(call->engine, referred->ids[i]);
            object = part.id != 0 ? instar_component_object(call->engine, part) : object;
        }
        if (object.id != 0) {
            char id[INSTAR_UUID_TEXT_SIZE];
            instar_uuid_format(referred->ids[i], id);
            json_put_string(call->result, id, instar_object_name(call->engine, object));
        }
    }
    json_end_object(call->result);
}

bool component_list_fill(tool_call *call, component_list *list, instar_object object) {
    size_t room = list->capacity;
    size_t count = instar_object_components(call->engine, object, list->items, room);
    if (!ARRAY_RESERVE(engine_allocator(call->engine), list, count)) {
        return tool_fail_out_of_memory(call);
    }
    if (count > room) {
        instar_object_components(call->engine, object, list->items, count);
    }
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        const component_type *type = type_of_live(call->engine, list->items[i]);
        if (!type_has_flag(type, INSTAR_SCHEMA_INTERNAL)) {
            list->items[list->count++] = list->items[i];
        }
    }
    return true;
}
