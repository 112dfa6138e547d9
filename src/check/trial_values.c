#include "check/trial_values.h"

#include "core/kind.h"
#include "core/number.h"

#include <instar/component.h>

#include <math.h>

static double as_double(instar_value number) {
    instar_value converted = number;
    if (kind_family_of(number.kind) != FAMILY_FLOAT) {
        number_convert(&number, INSTAR_F64, &converted);
    }
    return converted.as.number;
}

/* A vector with the number in each part, or else the number. */
static instar_value spread(const instar_field_info *field, instar_value number) {
    if (kind_family_of(field->kind) != FAMILY_VECTOR) {
        return number;
    }
    float part = (float)as_double(number);
    return (instar_value){field->kind, {.vector = {part, part, part, part}}};
}

static instar_value number_at(const instar_field_info *field, range_end end) {
    instar_value number = end == END_LOW ? field->min : field->max;
    if (number.kind == INSTAR_NONE) {
        /* A float gets many digits, and an integer the nearest that it can hold. */
        instar_value modest = instar_value_number(end == END_LOW ? 0 : 7.0 / 3);
        number_convert(&modest, kind_is_number(field->kind) ? field->kind : INSTAR_F32, &number);
        number_clamp(&number, &field->min, &field->max);
    }
    return spread(field, number);
}

instar_value trial_value(instar_engine *engine, const instar_field_info *field, range_end end,
                         instar_component subject) {
    bool is_high = end == END_HIGH;
    switch (kind_family_of(field->kind)) {
    case FAMILY_BOOL:
        return instar_value_bool(is_high);
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
    case FAMILY_VECTOR:
        return number_at(field, end);
    case FAMILY_STRING:
    case FAMILY_ANY:
        return instar_value_string(is_high ? "a \"caf\xC3\xA9\"\n" : "");
    case FAMILY_ENUM:
        return instar_value_string(field->members[is_high ? field->member_count - 1 : 0].name);
    case FAMILY_UUID:
        return instar_value_uuid((instar_uuid){{is_high}});
    case FAMILY_REFERENCE:
        if (!is_high) {
            return (instar_value){.kind = field->kind};
        }
        return field->kind == INSTAR_OBJECT
                   ? instar_value_object(instar_component_object(engine, subject))
                   : instar_value_component(subject);
    case FAMILY_VALUE:
    case FAMILY_NONE:
        break;
    }
    return (instar_value){0};
}

/* Far enough that no rounding brings it back. */
static instar_value beyond(const instar_field_info *field, instar_value limit, double direction) {
    double edge = as_double(limit);
    return spread(field, instar_value_number(edge + direction * (fabs(edge) + 1)));
}

size_t trial_invalid_values(const instar_field_info *field,
                            instar_value values[MOST_INVALID_VALUES]) {
    size_t count = 0;
    if (field->kind != INSTAR_BOOL && field->kind != INSTAR_ANY) {
        values[count++] = instar_value_bool(true);
    }
    bool is_text = field->kind == INSTAR_STRING || field->kind == INSTAR_ENUM;
    values[count++] =
        is_text ? instar_value_string("\xFF") : spread(field, instar_value_number(NAN));
    if (field->min.kind != INSTAR_NONE) {
        values[count++] = beyond(field, field->min, -1);
    }
    if (field->max.kind != INSTAR_NONE) {
        values[count++] = beyond(field, field->max, 1);
    }
    return count;
}
