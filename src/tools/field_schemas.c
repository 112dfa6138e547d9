#include "tools/field_schemas.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/value_write.h"
#include "tools/json_members.h"

static void put_limit(json_writer *json, const char *key, instar_value declared,
                      instar_value of_kind) {
    const instar_value *limit = declared.kind != INSTAR_NONE ? &declared : &of_kind;
    if (limit->kind != INSTAR_NONE) {
        json_write_key(json, key);
        value_write(json, limit);
    }
}

static void put_number(json_writer *json, const instar_field_info *field) {
    json_put_string(json, "type", "number");
    put_limit(json, "minimum", field->min, (instar_value){0});
    put_limit(json, "maximum", field->max, (instar_value){0});
}

/* The ends of 64 bits are left out: most clients could not hold them exactly. */
static void put_integer(json_writer *json, const instar_field_info *field, bool is_signed) {
    instar_value least = is_signed ? (instar_value){0} : instar_value_integer(0);
    instar_value most = {0};
    if (field->size < sizeof(int64_t)) {
        int64_t end = INT64_C(1) << (field->size * 8 - is_signed);
        least = instar_value_integer(is_signed ? -end : 0);
        most = instar_value_integer(end - 1);
    }
    json_put_string(json, "type", "integer");
    put_limit(json, "minimum", field->min, least);
    put_limit(json, "maximum", field->max, most);
}

/* Leaves the schema of the items open. */
static void begin_list(json_writer *json, size_t least, size_t most) {
    json_put_string(json, "type", "array");
    json_put_unsigned(json, "minItems", least);
    json_put_count(json, "maxItems", most);
    json_put_object(json, "items");
}

static void put_parts(json_writer *json, const instar_field_info *field, size_t parts) {
    begin_list(json, field->kind == INSTAR_COLOR ? parts - 1 : parts, parts);
    put_number(json, field);
    json_end_object(json);
}

void field_schemas_put_members(json_writer *json, const char *key, const instar_field_info *field) {
    json_put_array(json, key);
    for (size_t i = 0; i < field->member_count; i++) {
        json_write_string(json, field->members[i].name);
    }
    json_end_array(json);
}

static void put_raw(json_writer *json, const char *key, const char *text) {
    json_write_key(json, key);
    json_write_raw(json, instar_value_string(text).as.text);
}

static void put_sequence(json_writer *json, const value_type *type) {
    json_put_string(json, "type", "object");
    put_raw(json, "required", "[\"keypoints\"]");
    json_put_object(json, "properties");
    json_put_object(json, "kind");
    json_put_string(json, "const", type->name);
    json_end_object(json);
    json_put_object(json, "keypoints");
    begin_list(json, 2, 0);
    json_put_string(json, "type", "object");
    put_raw(json, "required", "[\"time\", \"value\"]");
    json_put_object(json, "properties");
    put_raw(json, "time", "{\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}");
    put_raw(json, "envelope", "{\"type\": \"number\"}");
    json_put_object(json, "value");
    const instar_field_info part = {.kind = type->info.kind};
    if (type->parts > 1) {
        put_parts(json, &part, type->parts);
    } else {
        put_number(json, &part);
    }
    json_end_object(json);
    json_end_object(json);
    json_end_object(json);
    json_end_object(json);
    json_end_object(json);
}

static void put_element(const instar_engine *engine, json_writer *json,
                        const instar_field_info *field) {
    kind_family family = kind_family_of(field->kind);
    switch (family) {
    case FAMILY_BOOL:
        json_put_string(json, "type", "boolean");
        break;
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
        put_integer(json, field, family == FAMILY_SIGNED);
        break;
    case FAMILY_FLOAT:
        put_number(json, field);
        break;
    case FAMILY_VECTOR:
        put_parts(json, field, field->size / sizeof(float));
        break;
    case FAMILY_STRING:
        json_put_string(json, "type", "string");
        break;
    case FAMILY_ENUM:
        json_put_string(json, "type", "string");
        field_schemas_put_members(json, "enum", field);
        break;
    case FAMILY_UUID:
    case FAMILY_REFERENCE:
        put_raw(json, "type", "[\"string\", \"null\"]");
        break;
    case FAMILY_VALUE:
        put_sequence(json, field_value_type(engine, field));
        break;
    case FAMILY_ANY:
    case FAMILY_NONE:
        break;
    }
}

static void put_field(const instar_engine *engine, json_writer *json,
                      const instar_field_info *field) {
    json_put_object(json, field->name);
    if (field->count > 0) {
        begin_list(json, field->count, field->count);
        put_element(engine, json, field);
        json_end_object(json);
    } else {
        put_element(engine, json, field);
    }
    json_put_text(json, "description", field->description);
    json_put_flag(json, "readOnly", (field->flags & INSTAR_FIELD_READONLY) != 0);
    json_end_object(json);
}

void field_schemas_write(const instar_engine *engine, json_writer *json,
                         const instar_schema_info *info) {
    json_begin_object(json);
    for (size_t i = 0; i < info->field_count; i++) {
        put_field(engine, json, &info->fields[i]);
    }
    json_end_object(json);
}

void field_schemas_write_whole(const instar_engine *engine, json_writer *json,
                               const instar_schema_info *info) {
    json_begin_object(json);
    json_put_string(json, "type", "object");
    json_write_key(json, "properties");
    field_schemas_write(engine, json, info);
    json_put_bool(json, "additionalProperties", false);
    json_end_object(json);
}
