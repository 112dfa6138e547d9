#include "files/schema_record.h"

#include "files/value_write.h"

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
    json_write_key(json, "version");
    json_write_unsigned(json, info->version);
    json_write_key(json, "fields");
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
