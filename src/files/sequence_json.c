#include "files/sequence_json.h"

#include "core/engine.h"
#include "files/value_read.h"
#include "json/json_keys.h"

enum {
    KEY_KIND,
    KEY_KEYPOINTS,
};

enum {
    KEY_TIME,
    KEY_VALUE,
    KEY_ENVELOPE,
};

static const char *const sequence_keys[] = {[KEY_KIND] = "kind", [KEY_KEYPOINTS] = "keypoints"};
static const char *const keypoint_keys[] = {
    [KEY_TIME] = "time", [KEY_VALUE] = "value", [KEY_ENVELOPE] = "envelope"};

/* "kind" may follow "keypoints", so values are read first and held against the type later. */
typedef struct written_value {
    size_t offset;
    size_t parts; /* zero for a bare number */
} written_value;

typedef struct sequence_reader {
    instar_engine *engine;
    json_reader *json;
    const value_type *type;
    ARRAY(instar_keypoint) keypoints;
    ARRAY(written_value) values;
} sequence_reader;

static void write_keypoint(json_writer *json, const value_type *type,
                           const instar_keypoint *keypoint) {
    json_begin_object(json);
    json_keep_on_one_line(json);
    json_write_key(json, keypoint_keys[KEY_TIME]);
    json_write_double(json, keypoint->time);
    json_write_key(json, keypoint_keys[KEY_VALUE]);
    if (type->parts == 1) {
        json_write_double(json, keypoint->value[0]);
    } else {
        bool is_opaque = type->info.kind == INSTAR_COLOR && keypoint->value[type->parts - 1] == 1;
        json_begin_array(json);
        for (size_t part = 0; part < type->parts - is_opaque; part++) {
            json_write_double(json, keypoint->value[part]);
        }
        json_end_array(json);
    }
    if (type->info.has_envelope) {
        json_write_key(json, keypoint_keys[KEY_ENVELOPE]);
        json_write_double(json, keypoint->envelope);
    }
    json_end_object(json);
}

void sequence_json_write(const instar_engine *engine, json_writer *json, instar_sequence sequence) {
    const curve *line = sequences_curve(&engine->sequences, sequence);
    json_begin_object(json);
    json_write_key(json, sequence_keys[KEY_KIND]);
    json_write_string(json, line->type->name);
    json_write_key(json, sequence_keys[KEY_KEYPOINTS]);
    json_begin_array(json);
    for (size_t i = 0; i < line->count; i++) {
        write_keypoint(json, line->type, &line->keypoints[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static bool read_number(json_reader *json, const json_token *token, double *number) {
    instar_value value;
    if (!value_read(json, token, INSTAR_F64, &value)) {
        return false;
    }
    *number = value.as.number;
    return true;
}

static bool read_value(json_reader *json, const json_token *first, instar_keypoint *keypoint,
                       written_value *written) {
    *written = (written_value){.offset = first->offset};
    if (first->kind != JSON_ARRAY) {
        return read_number(json, first, &keypoint->value[0]);
    }
    for (json_token token; json_next(json, &token); written->parts++) {
        if (token.kind == JSON_CLOSE && written->parts > 0) {
            return true;
        }
        if (written->parts == INSTAR_KEYPOINT_PARTS) {
            return json_fail(json, first->offset, "a keypoint's value has at most %d numbers",
                             INSTAR_KEYPOINT_PARTS);
        }
        if (!read_number(json, &token, &keypoint->value[written->parts])) {
            return false;
        }
    }
    return false;
}

static bool read_keypoint(json_reader *json, const json_token *first, instar_keypoint *keypoint,
                          written_value *written) {
    static const uint32_t needed = 1U << KEY_TIME | 1U << KEY_VALUE;
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(json, first, "a keypoint, {\"time\": ..., \"value\": ...}");
    }
    json_known_keys keys = {keypoint_keys, COUNT_OF(keypoint_keys), 0};
    for (json_token token; json_next(json, &token);) {
        if (token.kind == JSON_CLOSE) {
            return (keys.seen & needed) == needed ||
                   json_fail(json, first->offset, "a keypoint needs a \"time\" and a \"value\"");
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token)) {
            return false;
        }
        double *number = key == KEY_TIME ? &keypoint->time : &keypoint->envelope;
        if (!(key == KEY_VALUE ? read_value(json, &token, keypoint, written)
                               : read_number(json, &token, number))) {
            return false;
        }
    }
    return false;
}

static bool read_keypoints(sequence_reader *reader, const json_token *first) {
    const instar_allocator *allocator = &reader->engine->allocator;
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(reader->json, first, "keypoints in [ ]");
    }
    for (json_token token; json_next(reader->json, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        if (reader->keypoints.count == INSTAR_MAX_KEYPOINTS) {
            return json_fail(reader->json, token.offset, "the limit is %d keypoints",
                             INSTAR_MAX_KEYPOINTS);
        }
        instar_keypoint keypoint = {0};
        written_value written;
        if (!read_keypoint(reader->json, &token, &keypoint, &written)) {
            return false;
        }
        if (!ARRAY_PUSH(allocator, &reader->keypoints, keypoint) ||
            !ARRAY_PUSH(allocator, &reader->values, written)) {
            return json_fail_out_of_memory(reader->json);
        }
    }
    return false;
}

static bool read_kind(sequence_reader *reader, const json_token *token) {
    if (token->kind != JSON_STRING) {
        return json_fail_expected(reader->json, token, "the name of a value type");
    }
    reason why;
    const value_type *type = value_type_find(&reader->engine->sequences, token->text, &why);
    if (!type) {
        return value_refuse(reader->json, token, &why);
    }
    if (reader->type && reader->type != type) {
        return json_fail(reader->json, token->offset, "expected a %s, but found a %s",
                         reader->type->name, type->name);
    }
    reader->type = type;
    return true;
}

static bool fit_values(const sequence_reader *reader) {
    const value_type *type = reader->type;
    for (size_t i = 0; i < reader->values.count; i++) {
        written_value written = reader->values.items[i];
        if (type->info.kind == INSTAR_COLOR && written.parts == type->parts - 1) {
            reader->keypoints.items[i].value[written.parts] = 1;
        } else if (type->parts == 1 && written.parts > 0) {
            return json_fail(reader->json, written.offset, "a value of a %s is a number",
                             type->name);
        } else if (type->parts > 1 && written.parts != type->parts) {
            return json_fail(reader->json, written.offset, "a value of a %s is %zu numbers in [ ]",
                             type->name, type->parts);
        }
    }
    return true;
}

static bool finish(const sequence_reader *reader, const json_token *first,
                   instar_sequence *sequence) {
    instar_engine *engine = reader->engine;
    if (!reader->type) {
        return json_fail(reader->json, first->offset, "a sequence needs a \"kind\"");
    }
    reason why;
    return fit_values(reader) &&
           (sequences_intern(&engine->allocator, &engine->sequences, reader->type,
                             reader->keypoints.items, reader->keypoints.count, sequence, &why) ||
            value_refuse(reader->json, first, &why));
}

static bool read_sequence(sequence_reader *reader, const json_token *first,
                          instar_sequence *sequence) {
    json_reader *json = reader->json;
    json_known_keys keys = {sequence_keys, COUNT_OF(sequence_keys), 0};
    json_token token;
    while (json_next(json, &token)) {
        if (token.kind == JSON_CLOSE) {
            return finish(reader, first, sequence);
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token) ||
            !(key == KEY_KIND ? read_kind(reader, &token) : read_keypoints(reader, &token))) {
            return false;
        }
    }
    return false;
}

bool sequence_json_read(instar_engine *engine, json_reader *json, const json_token *first,
                        const value_type *expected, instar_value *value) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(json, first, "{\"kind\": ..., \"keypoints\": [...]}");
    }
    sequence_reader reader = {.engine = engine, .json = json, .type = expected};
    *value = (instar_value){.kind = INSTAR_VALUE};
    bool is_read = read_sequence(&reader, first, &value->as.sequence);
    ARRAY_FREE(&engine->allocator, &reader.keypoints);
    ARRAY_FREE(&engine->allocator, &reader.values);
    return is_read;
}
