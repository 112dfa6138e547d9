#include "files/schema_record.h"

#include "base/array.h"
#include "files/value_read.h"
#include "files/value_write.h"
#include "json/json_keys.h"

#include <inttypes.h>

enum {
    RECORD_VERSION,
    RECORD_FIELDS,
};

static const char *const record_keys[] = {[RECORD_VERSION] = "version", [RECORD_FIELDS] = "fields"};

static void write_limit(json_writer *json, const char *key, const instar_value *limit) {
    if (limit->kind != INSTAR_NONE) {
        json_write_key(json, key);
        value_write(json, limit);
    }
}

static void write_shape(json_writer *json, const instar_field_info *field) {
    json_write_key(json, "kind");
    json_write_string(json, instar_kind_name(field->kind));
    if (field->value_type || field->refers_to) {
        json_write_key(json, "type");
        json_write_string(json, field->value_type ? field->value_type : field->refers_to);
    }
    if (field->count > 0) {
        json_write_key(json, "count");
        json_write_unsigned(json, field->count);
    }
    if (field->member_count > 0) {
        json_write_key(json, "members");
        json_begin_array(json);
        for (size_t i = 0; i < field->member_count; i++) {
            json_write_string(json, field->members[i].name);
        }
        json_end_array(json);
    }
    write_limit(json, "min", &field->min);
    write_limit(json, "max", &field->max);
}

bool schema_record_write(instar_engine *engine, json_writer *json, const instar_schema_info *info,
                         reason *why) {
    json_begin_object(json);
    json_write_key(json, record_keys[RECORD_VERSION]);
    json_write_unsigned(json, info->version);
    json_write_key(json, record_keys[RECORD_FIELDS]);
    json_begin_object(json);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        json_write_key(json, field->name);
        json_begin_object(json);
        json_keep_on_one_line(json);
        write_shape(json, field);
        json_write_key(json, "default");
        if (!value_write_field(engine, json, field, info->defaults, why)) {
            return refuse(why, why->code, "the default of %s.%s: %s", info->name, field->name,
                          why->text);
        }
        json_end_object(json);
    }
    json_end_object(json);
    json_end_object(json);
    return true;
}

static bool check_version(json_reader *json, const json_token *token,
                          const instar_schema_info *info) {
    uint64_t version = 0;
    if (!value_read_version(json, token, &version)) {
        return false;
    }
    return version == info->version ||
           json_fail(json, token->offset,
                     "the file has version %" PRIu64 " of this schema and the game has version "
                     "%" PRIu32 "; bring the file's values in line, then put %" PRIu32 " here",
                     version, info->version, info->version);
}

bool schema_record_check(json_reader *json, const json_token *first,
                         const instar_schema_info *info) {
    if (first->kind != JSON_OBJECT) {
        return json_fail_expected(json, first, "a schema in { }");
    }
    json_known_keys keys = {record_keys, COUNT_OF(record_keys), 0};
    for (json_token token; json_next(json, &token);) {
        if (token.kind == JSON_CLOSE) {
            return true;
        }
        size_t key = 0;
        if (!json_known_key(json, &keys, &token, &key) || !json_next(json, &token) ||
            !(key == RECORD_VERSION ? check_version(json, &token, info)
                                    : json_skip(json, &token))) {
            return false;
        }
    }
    return false;
}
