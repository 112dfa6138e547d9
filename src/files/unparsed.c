#include "files/unparsed.h"

#include "core/field.h"
#include "files/value_read.h"
#include "json/json_copy.h"

#include <string.h>

enum {
    ID_LENGTH = INSTAR_UUID_TEXT_SIZE - 1,
    QUOTED_ID_LENGTH = ID_LENGTH + 2,
};

bool unparsed_next_id(instar_text text, size_t *offset, instar_uuid *id) {
    for (size_t at = *offset; at + QUOTED_ID_LENGTH <= text.length; at++) {
        if (text.data[at] == '"' && text.data[at + QUOTED_ID_LENGTH - 1] == '"' &&
            instar_uuid_parse(text.data + at + 1, ID_LENGTH, id)) {
            *offset = at + QUOTED_ID_LENGTH;
            return true;
        }
    }
    return false;
}

void unparsed_begin(unparsed_draft *draft, instar_engine *engine) {
    *draft = (unparsed_draft){.text.allocator = &engine->allocator, .json.text = &draft->text};
    json_begin_object(&draft->json);
}

bool unparsed_add_field(unparsed_draft *draft, json_reader *json, const json_token *key) {
    return json_key_set_add(json, &draft->keys, key) && json_copy_member(json, key, &draft->json);
}

static bool store(instar_engine *engine, json_reader *json, const json_token *first,
                  const text_buffer *text, instar_string *stored) {
    reason why;
    if (text->failed) {
        return json_fail_out_of_memory(json);
    }
    return strings_intern(&engine->allocator, &engine->strings,
                          (instar_text){text->data, text->length}, stored, &why) ||
           value_refuse(json, first, &why);
}

bool unparsed_finish(unparsed_draft *draft, scene_reader *reader, const json_token *first,
                     const file_type *entry, void *row) {
    unparsed_row *kept = row;
    json_end_object(&draft->json);
    kept->record = entry->record;
    if (!store(reader->engine, reader->json, first, &draft->text, &kept->text)) {
        return false;
    }
    const instar_schema_info *info = &entry->layout->info;
    instar_text text = {draft->text.data, draft->text.length};
    size_t offset = 0;
    instar_uuid id;
    for (size_t i = 0; i < UNPARSED_IDS && unparsed_next_id(text, &offset, &id); i++) {
        for (const instar_field_info *field = info->fields;
             field < info->fields + info->field_count; field++) {
            row_reference reference = {field, i, id};
            if (field->count == UNPARSED_IDS &&
                !ARRAY_PUSH(&reader->engine->allocator, &reader->references, reference)) {
                return json_fail_out_of_memory(reader->json);
            }
        }
    }
    return true;
}

void unparsed_draft_free(unparsed_draft *draft, json_reader *json) {
    text_buffer_free(&draft->text);
    json_key_set_free(json, &draft->keys);
}

bool unparsed_keep_record(instar_engine *engine, json_reader *json, instar_string *record) {
    text_buffer text = {.allocator = &engine->allocator};
    json_token first;
    bool is_kept = json_next(json, &first) &&
                   json_copy(json, &first, &(json_writer){.text = &text}) &&
                   store(engine, json, &first, &text, record);
    text_buffer_free(&text);
    return is_kept;
}

/* In a copy of a prefab, the id has become that of the copy's part. */
static void follow_reference(const instar_engine *engine, instar_kind kind, const void *handle,
                             instar_uuid written, char *place) {
    instar_uuid id = field_reference_id(engine, &(instar_field_info){.kind = kind}, handle);
    if (!instar_uuid_is_none(id) && !instar_uuid_equal(id, written)) {
        char text[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(id, text);
        memcpy(place, text, ID_LENGTH);
    }
}

void unparsed_current_text(const instar_engine *engine, const unparsed_row *row,
                           text_buffer *text) {
    instar_text kept = strings_text(&engine->strings, row->text);
    kept = kept.length > 0 ? kept : instar_value_string("{}").as.text;
    text_append_bytes(text, kept.data, kept.length);
    size_t offset = 0;
    instar_uuid id;
    for (size_t i = 0; !text->failed && i < UNPARSED_IDS && unparsed_next_id(kept, &offset, &id);
         i++) {
        char *place = text->data + offset - ID_LENGTH - 1;
        follow_reference(engine, INSTAR_OBJECT, &row->objects[i], id, place);
        follow_reference(engine, INSTAR_COMPONENT, &row->components[i], id, place);
    }
}

static bool copy_members(json_reader *reader, json_writer *json) {
    for (json_token key; json_next(reader, &key);) {
        if (key.kind == JSON_CLOSE || !json_copy_member(reader, &key, json)) {
            return key.kind == JSON_CLOSE;
        }
    }
    return false;
}

static bool write_text(instar_engine *engine, json_writer *json, instar_text text,
                       bool has_brackets, reason *why) {
    json_reader *reader = json_reader_open(&engine->allocator, text.data, text.length);
    if (!reader) {
        return refuse_out_of_memory(why);
    }
    json_token first;
    bool is_written = json_next(reader, &first) &&
                      (first.kind == JSON_OBJECT || json_fail_expected(reader, &first, "{ }")) &&
                      (has_brackets ? json_copy(reader, &first, json) : copy_members(reader, json));
    if (!is_written) {
        const json_problem *problem = json_reader_problem(reader);
        refuse(why, problem->is_out_of_memory ? INSTAR_ERROR_OUT_OF_MEMORY : INSTAR_ERROR_VALUE,
               "%s", problem->text);
    }
    json_reader_close(reader);
    return is_written;
}

bool unparsed_write_fields(instar_engine *engine, json_writer *json, const unparsed_row *row,
                           reason *why) {
    text_buffer text = {.allocator = &engine->allocator};
    unparsed_current_text(engine, row, &text);
    bool is_written =
        text.failed ? refuse_out_of_memory(why)
                    : write_text(engine, json, (instar_text){text.data, text.length}, false, why);
    text_buffer_free(&text);
    return is_written;
}

bool unparsed_write_record(instar_engine *engine, json_writer *json, instar_string record,
                           reason *why) {
    return write_text(engine, json, strings_text(&engine->strings, record), true, why);
}
