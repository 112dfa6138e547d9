#include "files/value_read.h"

#include "base/number_text.h"
#include "core/field.h"
#include "core/kind.h"
#include "core/was.h"
#include "files/sequence_json.h"
#include "files/table_json.h"

#include <math.h>

bool value_refuse(json_reader *json, const json_token *token, const reason *why) {
    return why->code == INSTAR_ERROR_OUT_OF_MEMORY
               ? json_fail_out_of_memory(json)
               : json_fail(json, token->offset, "%s", why->text);
}

static bool fail_out_of_range(json_reader *json, const json_token *token, instar_kind kind) {
    char number[JSON_EXCERPT_SIZE];
    return json_fail(json, token->offset, "%s is out of range for %s",
                     json_excerpt(token->text, number), instar_kind_name(kind));
}

/* Never by way of a double, which would round what is above 2^53. */
static bool read_integer(json_reader *json, const json_token *token, instar_kind kind,
                         instar_value *value) {
    if (token->kind != JSON_NUMBER) {
        return json_fail_expected(json, token, "a whole number");
    }
    bool is_negative = false;
    uint64_t magnitude = 0;
    if (!number_parse_integer(token->text.data, token->text.length, &is_negative, &magnitude)) {
        double number = 0;
        number_parse_double(token->text.data, token->text.length, &number);
        return fabs(number) >= 0x1p64 ? fail_out_of_range(json, token, kind)
                                      : json_fail_expected(json, token, "a whole number");
    }
    if (!is_negative || magnitude == 0) {
        *value = instar_value_unsigned(magnitude);
        return true;
    }
    if (magnitude - 1 > INT64_MAX) {
        return fail_out_of_range(json, token, kind);
    }
    *value = instar_value_integer(-(int64_t)(magnitude - 1) - 1);
    return true;
}

/* An f32 is read as one: rounding to a double first would now and then give other bits. */
static bool read_float(json_reader *json, const json_token *token, instar_kind kind,
                       double *number) {
    if (token->kind != JSON_NUMBER) {
        return json_fail_expected(json, token, "a number");
    }
    if (kind == INSTAR_F32) {
        float narrow = 0;
        number_parse_float(token->text.data, token->text.length, &narrow);
        *number = narrow;
    } else {
        number_parse_double(token->text.data, token->text.length, number);
    }
    return isfinite(*number) || fail_out_of_range(json, token, kind);
}

static bool read_vector(json_reader *json, const json_token *first, instar_value *value) {
    static const char *const forms[] = {[2] = "[x, y]", [3] = "[x, y, z]", [4] = "[x, y, z, w]"};
    size_t wanted = kind_traits_of(value->kind)->size / sizeof(float);
    bool is_color = value->kind == INSTAR_COLOR;
    const char *form = is_color ? "[r, g, b] or [r, g, b, a]" : forms[wanted];
    if (first->kind != JSON_ARRAY) {
        return json_fail_expected(json, first, form);
    }
    size_t count = 0;
    for (json_token part; json_next(json, &part); count++) {
        if (part.kind == JSON_CLOSE && is_color && count == wanted - 1) {
            value->as.color.a = 1;
            return true;
        }
        if (part.kind == JSON_CLOSE) {
            return count == wanted ||
                   json_fail(json, first->offset, "expected %s, but found %zu number%s", form,
                             count, count == 1 ? "" : "s");
        }
        double number = 0;
        if (!read_float(json, &part, INSTAR_F32, &number)) {
            return false;
        }
        if (count < wanted) {
            value->as.vector[count] = (float)number;
        }
    }
    return false;
}

bool value_read_id(json_reader *json, const json_token *token, instar_uuid *id) {
    *id = (instar_uuid){{0}};
    if (token->kind == JSON_NULL || (token->kind == JSON_STRING &&
                                     instar_uuid_parse(token->text.data, token->text.length, id))) {
        return true;
    }
    return json_fail_expected(json, token,
                              "an id such as \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", or null");
}

bool value_read_version(json_reader *json, const json_token *token, uint64_t *version) {
    bool is_negative = false;
    bool is_whole =
        token->kind == JSON_NUMBER &&
        number_parse_integer(token->text.data, token->text.length, &is_negative, version);
    return (is_whole && !is_negative) || json_fail_expected(json, token, "a version number");
}

bool value_read(json_reader *json, const json_token *first, instar_kind kind, instar_value *value) {
    *value = (instar_value){.kind = kind};
    switch (kind_family_of(kind)) {
    case FAMILY_BOOL:
        value->as.boolean = first->kind == JSON_TRUE;
        return first->kind == JSON_TRUE || first->kind == JSON_FALSE ||
               json_fail_expected(json, first, "true or false");
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
        return read_integer(json, first, kind, value);
    case FAMILY_FLOAT:
        return read_float(json, first, kind, &value->as.number);
    case FAMILY_VECTOR:
        return read_vector(json, first, value);
    case FAMILY_STRING:
        value->as.text = first->text;
        return first->kind == JSON_STRING || json_fail_expected(json, first, "a string");
    case FAMILY_ENUM:
        value->as.text = first->text;
        return first->kind == JSON_STRING ||
               json_fail_expected(json, first, "the name of an enum member");
    case FAMILY_UUID:
    case FAMILY_REFERENCE:
        value->kind = INSTAR_UUID;
        return value_read_id(json, first, &value->as.uuid);
    case FAMILY_VALUE:
    case FAMILY_ANY:
    case FAMILY_NONE:
        break;
    }
    return json_fail_expected(json, first, "no value");
}

static bool read_by_kind(instar_engine *engine, json_reader *json, const json_token *first,
                         const instar_field_info *field, instar_value *value) {
    if (field->kind == INSTAR_ANY) {
        return table_json_read(engine, json, first, field->name, value);
    }
    if (field->kind == INSTAR_VALUE) {
        return sequence_json_read(engine, json, first, field_value_type(engine, field), value);
    }
    return value_read(json, first, field->kind, value);
}

static bool store_renamed_member(const instar_field_info *field, instar_text name, void *bytes) {
    for (uint32_t i = 0; i < field->member_count; i++) {
        if (was_includes(field->members[i].was, name)) {
            memcpy(bytes, &i, sizeof i);
            return true;
        }
    }
    return false;
}

bool value_read_element(instar_engine *engine, json_reader *json, const json_token *first,
                        const instar_field_info *field, void *bytes) {
    instar_value value;
    reason why;
    return read_by_kind(engine, json, first, field, &value) &&
           (field_encode(engine, field, &value, bytes, &why) ||
            store_renamed_member(field, value.as.text, bytes) || value_refuse(json, first, &why));
}
