#include "files/table_json.h"

#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/any_builder.h"
#include "core/engine.h"
#include "core/kind.h"
#include "files/sequence_json.h"
#include "files/value_read.h"
#include "files/value_write.h"

enum {
    MARK = '$',
    JSON_LEVELS_IN_A_TABLE = 3, /* {"$entries": [[ */
    JSON_LEVELS_BESIDES = 16,   /* the scene around a field, and a sequence inside it */
};

_Static_assert(INSTAR_MAX_TABLE_DEPTH *JSON_LEVELS_IN_A_TABLE + JSON_LEVELS_BESIDES <=
                   JSON_MAX_DEPTH,
               "every table that can be saved can be loaded");

static const char *const markers[] = {
    [ANY_OBJECT] = "$object",  [ANY_COMPONENT] = "$component", [ANY_VEC3] = "$vec3",
    [ANY_VEC4] = "$vec4",      [ANY_QUAT] = "$quat",           [ANY_COLOR] = "$color",
    [ANY_VALUE] = "$sequence", [ANY_TABLE] = "$entries",
};

static bool has_only_string_keys(const any_item *table) {
    const any_item *end = any_after(table);
    for (const any_item *key = any_first_key(table); key != end; key = any_after(any_after(key))) {
        if (any_tag_of(key) != ANY_STRING) {
            return false;
        }
    }
    return true;
}

static bool write_string_key(json_writer *json, instar_text key, reason *why) {
    if (key.data[0] != MARK) {
        json_write_key(json, key.data);
        return true;
    }
    text_buffer escaped = {.allocator = json->text->allocator};
    text_append_format(&escaped, "%c%s", MARK, key.data);
    json_write_key(json, text_buffer_text(&escaped));
    bool is_written = !escaped.failed;
    text_buffer_free(&escaped);
    return is_written || refuse_out_of_memory(why);
}

static bool write_pair(instar_engine *engine, json_writer *json, const any_item *key, reason *why) {
    json_begin_array(json);
    if (any_tag_of(any_after(key)) < ANY_VALUE) {
        json_keep_on_one_line(json);
    }
    bool is_written = table_json_write(engine, json, key, why) &&
                      table_json_write(engine, json, any_after(key), why);
    json_end_array(json);
    return is_written;
}

static bool write_table(instar_engine *engine, json_writer *json, const any_item *table,
                        reason *why) {
    const any_item *key = any_first_key(table);
    const any_item *end = any_after(table);
    bool is_written = true;
    if (any_is_list(table)) {
        json_begin_array(json);
        for (; is_written && key != end; key = any_after(any_after(key))) {
            is_written = table_json_write(engine, json, any_after(key), why);
        }
        json_end_array(json);
        return is_written;
    }
    json_begin_object(json);
    if (has_only_string_keys(table)) {
        for (; is_written && key != end; key = any_after(any_after(key))) {
            is_written = write_string_key(json, any_text(key), why) &&
                         table_json_write(engine, json, any_after(key), why);
        }
    } else {
        json_write_key(json, markers[ANY_TABLE]);
        json_begin_array(json);
        for (; is_written && key != end; key = any_after(any_after(key))) {
            is_written = write_pair(engine, json, key, why);
        }
        json_end_array(json);
    }
    json_end_object(json);
    return is_written;
}

bool table_json_write(instar_engine *engine, json_writer *json, const any_item *item, reason *why) {
    any_tag tag = any_tag_of(item);
    if (tag == ANY_TABLE) {
        return write_table(engine, json, item, why);
    }
    bool is_reference = tag == ANY_OBJECT || tag == ANY_COMPONENT;
    instar_value value = is_reference ? instar_value_uuid(any_id(item)) : (instar_value){0};
    if (!is_reference && !any_open(engine, item, &value, why)) {
        return false;
    }
    if (tag == ANY_NIL || !markers[tag]) {
        value_write(json, &value);
        return true;
    }
    json_begin_object(json);
    if (tag != ANY_VALUE) {
        json_keep_on_one_line(json);
    }
    json_write_key(json, markers[tag]);
    if (tag == ANY_VALUE) {
        sequence_json_write(engine, json, value.as.sequence);
    } else {
        value_write(json, &value);
    }
    json_end_object(json);
    return true;
}

typedef struct table_reader {
    json_reader *json;
    any_builder builder;
    reason why;
} table_reader;

static bool read_item(table_reader *reader, const json_token *first);

/* Turns the builder's refusal into the reader's. */
static bool check(table_reader *reader, const json_token *token, bool is_accepted) {
    return is_accepted || value_refuse(reader->json, token, &reader->why);
}

static bool put(table_reader *reader, const json_token *token, instar_value value) {
    return check(reader, token, any_put(&reader->builder, &value));
}

static bool read_pair(table_reader *reader, const json_token *first) {
    static const char form[] = "an entry, [key, value]";
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, form);
    }
    json_token token;
    for (size_t count = 0; json_next(reader->json, &token); count++) {
        if ((token.kind == JSON_CLOSE) != (count == 2)) {
            return json_fail(reader->json, first->offset, "expected %s, with both and no more",
                             form);
        }
        if (token.kind == JSON_CLOSE || !read_item(reader, &token)) {
            return token.kind == JSON_CLOSE;
        }
    }
    return false;
}

/* The items of the array are the table's values, or with `has_pairs` its entries. */
static bool read_array(table_reader *reader, const json_token *first, bool has_pairs) {
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "[[key, value], ...]");
    }
    bool is_sound = check(reader, first, any_open_table(&reader->builder));
    json_token token;
    for (size_t position = 1; is_sound && json_next(reader->json, &token); position++) {
        if (token.kind == JSON_CLOSE) {
            return check(reader, first, any_close_table(&reader->builder));
        }
        is_sound = has_pairs ? read_pair(reader, &token)
                             : put(reader, &token, instar_value_number((double)position)) &&
                                   read_item(reader, &token);
    }
    return false;
}

static bool is_marker(const json_token *key) {
    return key->kind == JSON_KEY && key->text.length > 0 && key->text.data[0] == MARK &&
           (key->text.length == 1 || key->text.data[1] != MARK);
}

/* The tag that the key marks. Fails, with ANY_NIL, if it marks none or `is_alone` is false. */
static any_tag read_marker(json_reader *json, const json_token *key, bool is_alone) {
    suggestion search = {.typed = key->text};
    for (any_tag tag = ANY_OBJECT; is_alone && tag <= ANY_TABLE; tag++) {
        if (text_is(key->text, markers[tag])) {
            return tag;
        }
        suggestion_offer(&search, markers[tag]);
    }
    char excerpt[JSON_EXCERPT_SIZE];
    json_excerpt(key->text, excerpt);
    reason why;
    refuse(&why, INSTAR_ERROR_VALUE, "\"%s\" is no marker%s; write a key of your own as \"$%s\"",
           excerpt, is_alone ? "" : " on its own in { }", excerpt);
    refuse_with_suggestion(&why, search.best);
    value_refuse(json, key, &why);
    return ANY_NIL;
}

static bool read_marked(table_reader *reader, any_tag tag, const json_token *first) {
    instar_kind kind = any_kind_for(tag);
    instar_value value;
    if (tag == ANY_TABLE) {
        return read_array(reader, first, true);
    }
    if (tag == ANY_VALUE) {
        return sequence_json_read(reader->builder.engine, reader->json, first, NULL, &value) &&
               put(reader, first, value);
    }
    if (!value_read(reader->json, first, kind, &value)) {
        return false;
    }
    return kind_family_of(kind) == FAMILY_REFERENCE
               ? check(reader, first, any_put_reference(&reader->builder, kind, value.as.uuid))
               : put(reader, first, value);
}

static bool read_marked_object(table_reader *reader, const json_token *key) {
    any_tag tag = read_marker(reader->json, key, true);
    json_token token;
    if (tag == ANY_NIL || !json_next(reader->json, &token) || !read_marked(reader, tag, &token) ||
        !json_next(reader->json, &token)) {
        return false;
    }
    return token.kind == JSON_CLOSE ||
           json_fail(reader->json, token.offset,
                     "\"%s\" stands on its own in { }; write a key of your own as \"$%s\"",
                     markers[tag], markers[tag]);
}

static bool read_object(table_reader *reader, const json_token *first) {
    json_token token;
    if (!json_next(reader->json, &token)) {
        return false;
    }
    if (is_marker(&token)) {
        return read_marked_object(reader, &token);
    }
    bool is_sound = check(reader, first, any_open_table(&reader->builder));
    while (is_sound && token.kind != JSON_CLOSE) {
        if (is_marker(&token)) {
            return read_marker(reader->json, &token, false) != ANY_NIL;
        }
        size_t escape = token.text.length > 0 && token.text.data[0] == MARK;
        instar_text key = {token.text.data + escape, token.text.length - escape};
        is_sound = put(reader, &token, (instar_value){INSTAR_STRING, {.text = key}}) &&
                   json_next(reader->json, &token) && read_item(reader, &token) &&
                   json_next(reader->json, &token);
    }
    return is_sound && check(reader, first, any_close_table(&reader->builder));
}

/* The recursion ends at the builder's depth limit. */
static bool read_item(table_reader *reader, const json_token *first) {
    instar_value value = {0};
    switch (first->kind) {
    case JSON_OBJECT:
        return read_object(reader, first);
    case JSON_ARRAY:
        return read_array(reader, first, false);
    case JSON_NUMBER:
        return value_read(reader->json, first, INSTAR_F64, &value) && put(reader, first, value);
    case JSON_STRING:
        return put(reader, first, (instar_value){INSTAR_STRING, {.text = first->text}});
    case JSON_FALSE:
    case JSON_TRUE:
        return put(reader, first, instar_value_bool(first->kind == JSON_TRUE));
    case JSON_NULL:
        return put(reader, first, value);
    case JSON_END:
    case JSON_KEY:
    case JSON_CLOSE:
        break;
    }
    return json_fail_expected(reader->json, first, "a value");
}

bool table_json_read(instar_engine *engine, json_reader *json, const json_token *first,
                     const char *name, instar_value *value) {
    table_reader reader = {.json = json, .builder = {.engine = engine}};
    any_begin(&reader.builder, name, &reader.why);
    bool is_read =
        read_item(&reader, first) && check(&reader, first, any_finish(&reader.builder, value));
    any_builder_free(&reader.builder);
    return is_read;
}
