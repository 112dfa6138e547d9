#include "files/value_write.h"

#include "core/field.h"
#include "core/kind.h"
#include "files/sequence_json.h"
#include "files/table_json.h"

void value_write_id(json_writer *json, instar_uuid id) {
    if (instar_uuid_is_none(id)) {
        json_write_null(json);
        return;
    }
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(id, text);
    json_write_string(json, text);
}

static void write_vector(json_writer *json, const instar_value *value) {
    size_t count = kind_traits_of(value->kind)->size / sizeof(float);
    json_begin_array(json);
    json_keep_on_one_line(json);
    for (size_t i = 0; i < count; i++) {
        json_write_float(json, value->as.vector[i]);
    }
    json_end_array(json);
}

void value_write(json_writer *json, const instar_value *value) {
    switch (kind_family_of(value->kind)) {
    case FAMILY_BOOL:
        json_write_bool(json, value->as.boolean);
        break;
    case FAMILY_SIGNED:
        json_write_integer(json, value->as.integer);
        break;
    case FAMILY_UNSIGNED:
        json_write_unsigned(json, value->as.unsigned_integer);
        break;
    case FAMILY_FLOAT:
        if (value->kind == INSTAR_F32) {
            json_write_float(json, (float)value->as.number);
        } else {
            json_write_double(json, value->as.number);
        }
        break;
    case FAMILY_VECTOR:
        write_vector(json, value);
        break;
    case FAMILY_STRING:
    case FAMILY_ENUM:
        json_write_string(json, value->as.text.data);
        break;
    case FAMILY_UUID:
        value_write_id(json, value->as.uuid);
        break;
    case FAMILY_REFERENCE:
    case FAMILY_VALUE:
    case FAMILY_ANY:
    case FAMILY_NONE:
        json_write_null(json);
        break;
    }
}

static bool write_element(instar_engine *engine, json_writer *json, const instar_field_info *field,
                          const void *bytes, reason *why) {
    kind_family family = kind_family_of(field->kind);
    if (family == FAMILY_REFERENCE) {
        value_write_id(json, field_reference_id(engine, field, bytes));
        return true;
    }
    instar_value value = field_decode(engine, field, bytes);
    if (family == FAMILY_ANY) {
        return table_json_write(engine, json, value.as.any, why);
    }
    if (family == FAMILY_VALUE) {
        sequence_json_write(engine, json, value.as.sequence);
        return true;
    }
    unsigned char checked[LARGEST_KIND_SIZE];
    /* A string was checked when it was made. */
    if (family != FAMILY_STRING && !field_encode(engine, field, &value, checked, why)) {
        return false;
    }
    value_write(json, &value);
    return true;
}

bool value_write_field(instar_engine *engine, json_writer *json, const instar_field_info *field,
                       const void *data, reason *why) {
    const char *bytes = data;
    if (field->count == 0) {
        return write_element(engine, json, field, bytes + field->offset, why);
    }
    json_begin_array(json);
    for (size_t i = 0; i < field->count; i++) {
        if (!write_element(engine, json, field, bytes + field_element_offset(field, i), why)) {
            return refuse(why, why->code, "in element %zu, %s", i, why->text);
        }
    }
    json_end_array(json);
    return true;
}
