#include "files/unparsed.h"

#include "base/text_split.h"
#include "core/field.h"
#include "files/value_read.h"
#include "json/json_copy.h"

#include <string.h>

enum {
    ID_LENGTH = INSTAR_UUID_TEXT_SIZE - 1,
    QUOTED_ID_LENGTH = ID_LENGTH + 2,
    LAYER_SEPARATOR = '\f', /* which JSON's writer never leaves bare */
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

void unparsed_replace_id(char *end, instar_uuid written, instar_uuid id) {
    if (!instar_uuid_is_none(id) && !instar_uuid_equal(id, written)) {
        char text[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(id, text);
        memcpy(end - 1 - ID_LENGTH, text, ID_LENGTH);
    }
}

void unparsed_begin_layer(text_buffer *text, instar_text record) {
    text_append_bytes(text, &(char){LAYER_SEPARATOR}, 1);
    text_append_bytes(text, record.data, record.length);
    text_append_bytes(text, &(char){LAYER_SEPARATOR}, 1);
}

size_t unparsed_split(instar_text text, unparsed_layer layers[UNPARSED_MOST_LAYERS]) {
    layers[0] = (unparsed_layer){.fields = text_take_until(&text, LAYER_SEPARATOR)};
    size_t count = 1;
    for (; text.length > 0 && count < UNPARSED_MOST_LAYERS; count++) {
        layers[count].record = text_take_until(&text, LAYER_SEPARATOR);
        layers[count].fields = text_take_until(&text, LAYER_SEPARATOR);
    }
    return count;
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

void unparsed_draft_free(unparsed_draft *draft) {
    text_buffer_free(&draft->text);
    json_key_set_free(&draft->keys);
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

void unparsed_current_text(const instar_engine *engine, const unparsed_row *row,
                           text_buffer *text) {
    instar_text kept = strings_text(&engine->strings, row->text);
    kept = kept.length > 0 ? kept : instar_value_string("{}").as.text;
    text_append_bytes(text, kept.data, kept.length);
    size_t offset = 0;
    instar_uuid id;
    for (size_t i = 0; !text->failed && i < UNPARSED_IDS && unparsed_next_id(kept, &offset, &id);
         i++) {
        /* In a copy of a prefab, the id has become that of the copy's part. */
        char *end = text->data + offset;
        unparsed_replace_id(end, id,
                            field_reference_id(engine, &(instar_field_info){.kind = INSTAR_OBJECT},
                                               &row->objects[i]));
        unparsed_replace_id(end, id,
                            field_reference_id(engine,
                                               &(instar_field_info){.kind = INSTAR_COMPONENT},
                                               &row->components[i]));
    }
}

static bool copy_new_members(json_reader *reader, json_writer *json, json_key_set *written) {
    json_token token;
    bool is_good = json_next(reader, &token);
    while (is_good && token.kind != JSON_CLOSE) {
        is_good = json_key_set_add(reader, written, &token)
                      ? json_copy_member(reader, &token, json)
                      : !json_reader_problem(reader)->is_out_of_memory &&
                            json_next(reader, &token) && json_skip_unchecked(reader, &token);
        is_good = is_good && json_next(reader, &token);
    }
    return is_good;
}

/* Writes the whole { }, or with `written` those of its members that are not among these keys. */
static bool write_text(instar_engine *engine, json_writer *json, instar_text text,
                       json_key_set *written, reason *why) {
    json_reader *reader = json_reader_open(&engine->allocator, text.data, text.length);
    if (!reader) {
        return refuse_out_of_memory(why);
    }
    json_token first;
    bool is_written =
        json_next(reader, &first) &&
        (first.kind == JSON_OBJECT || json_fail_expected(reader, &first, "{ }")) &&
        (written ? copy_new_members(reader, json, written) : json_copy(reader, &first, json));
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
    unparsed_layer layers[UNPARSED_MOST_LAYERS];
    size_t count = text.failed ? 0 : unparsed_split((instar_text){text.data, text.length}, layers);
    json_key_set written = {0};
    bool is_written = count > 0 || refuse_out_of_memory(why);
    while (is_written && count > 0) {
        is_written = write_text(engine, json, layers[--count].fields, &written, why);
    }
    json_key_set_free(&written);
    text_buffer_free(&text);
    return is_written;
}

bool unparsed_write_record(instar_engine *engine, json_writer *json, instar_string record,
                           reason *why) {
    return write_text(engine, json, strings_text(&engine->strings, record), NULL, why);
}
