#include "files/component_read.h"

#include "core/field.h"
#include "files/row_read.h"
#include "files/scene_error.h"

static bool note_tables(scene_reader *reader, const instar_schema_info *info, const char *row) {
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t j = 0; field->kind == INSTAR_ANY && j < field_element_count(field); j++) {
            instar_value table =
                field_decode(reader->engine, field, row + field_element_offset(field, j));
            if (!scene_draft_note_references(reader->draft, table.as.any)) {
                return false;
            }
        }
    }
    return true;
}

static bool note_ids(scene_reader *reader, const file_type *entry, const row_marks *marks) {
    if (marks->has_target) {
        scene_draft_set_target(reader->draft, marks->target);
    }
    for (size_t i = 0; i < reader->references.count; i++) {
        const row_reference *reference = &reader->references.items[i];
        if (!scene_draft_set_reference(reader->draft, reference->field, reference->element,
                                       reference->target)) {
            return false;
        }
    }
    const scene_extension *extension = reader->extension;
    bool wants_old_row = entry->recorded && extension->note_old_row;
    return scene_draft_set_component_id(reader->draft, marks->id) &&
           (!wants_old_row ||
            extension->note_old_row(extension->user, reader, entry->recorded, entry->old_row));
}

static bool read_instance(scene_reader *reader, const json_token *first, file_type *entry) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "its fields in { }");
    }
    char *row = scene_draft_add_component(reader->draft, entry->type->handle);
    if (!row) {
        return json_fail_out_of_memory(reader->json);
    }
    row_marks marks;
    return row_read(reader, first, entry, row, &marks) &&
           ((note_ids(reader, entry, &marks) &&
             (!entry->has_tables || note_tables(reader, &entry->layout->info, row))) ||
            json_fail_out_of_memory(reader->json));
}

static bool read_edges(scene_reader *reader, file_type *entry) {
    size_t depth = json_depth(reader->json);
    for (json_token first; json_next(reader->json, &first);) {
        if (first.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_instance(reader, &first, entry) && !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}

static bool read_component(scene_reader *reader, const json_token *key) {
    json_token first;
    file_type *entry = file_type_find(reader, key, &first);
    return entry && (first.kind == JSON_ARRAY && type_is_relationship(entry->type)
                         ? read_edges(reader, entry)
                         : read_instance(reader, &first, entry));
}

bool component_read_all(scene_reader *reader, const json_token *first) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(reader->json, first, "{\"type name\": {fields}, ...}");
    }
    const scene_place outside = {.object = reader->place.object, .element = SCENE_NO_POSITION};
    size_t depth = json_depth(reader->json);
    for (json_token key; json_next(reader->json, &key);) {
        reader->place = outside;
        if (key.kind == JSON_CLOSE) {
            return true;
        }
        if (!read_component(reader, &key) && !scene_recover(reader, depth)) {
            return false;
        }
    }
    return false;
}
