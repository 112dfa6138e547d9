#include "core/field.h"

#include "base/hash.h"
#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/any_builder.h"
#include "core/engine.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/number.h"
#include "core/references.h"
#include "core/referents.h"
#include "core/stand_ins.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    MOST_NAMES_LISTED = 12,
};

static bool check_limits(const instar_field_info *field, const instar_value *number, reason *why) {
    bool is_below = field->min.kind != INSTAR_NONE && number_less(number, &field->min);
    bool is_above = field->max.kind != INSTAR_NONE && number_less(&field->max, number);
    if (!is_below && !is_above) {
        return true;
    }
    char given[NUMBER_TEXT_SIZE];
    char limit[NUMBER_TEXT_SIZE];
    return refuse(why, INSTAR_ERROR_VALUE, "%s is %s, %s", number_describe(number, given),
                  is_below ? "below the minimum" : "above the maximum",
                  number_describe(is_below ? &field->min : &field->max, limit));
}

static bool fit_number(const instar_field_info *field, instar_kind kind, const instar_value *value,
                       instar_value *stored, reason *why) {
    char given[NUMBER_TEXT_SIZE];
    char nearest[NUMBER_TEXT_SIZE];
    number_fit fit = number_convert(value, kind, stored);
    switch (fit) {
    case FIT_NOT_FINITE:
        return refuse(why, INSTAR_ERROR_VALUE, "%s is not a finite number",
                      isnan(value->as.number) ? "NaN" : number_describe(value, given));
    case FIT_TOO_SMALL:
    case FIT_TOO_LARGE:
        return refuse(why, INSTAR_ERROR_VALUE, "%s is out of range for %s, whose %s is %s",
                      number_describe(value, given), instar_kind_name(kind),
                      fit == FIT_TOO_SMALL ? "minimum" : "maximum",
                      number_describe(stored, nearest));
    case FIT_ROUNDED:
        if (kind_family_of(kind) != FAMILY_FLOAT) {
            return refuse(why, INSTAR_ERROR_VALUE,
                          "%s has a fraction, and the field is an integer (%s)",
                          number_describe(value, given), instar_kind_name(kind));
        }
        break;
    case FIT_EXACT:
        break;
    }
    return check_limits(field, stored, why);
}

static bool encode_number(const instar_field_info *field, const instar_value *value, void *bytes,
                          reason *why) {
    instar_value stored;
    if (!fit_number(field, field->kind, value, &stored, why)) {
        return false;
    }
    number_store(&stored, bytes);
    return true;
}

static bool encode_vector(const instar_field_info *field, const instar_value *value, void *bytes,
                          reason *why) {
    const char *part_names = field->kind == INSTAR_COLOR ? "rgba" : "xyzw";
    bool is_zero = true;
    for (size_t i = 0; i < field->size / sizeof(float); i++) {
        instar_value part = {INSTAR_F32, {.number = value->as.vector[i]}};
        instar_value stored;
        if (!fit_number(field, INSTAR_F32, &part, &stored, why)) {
            return refuse(why, why->code, "in %c, %s", part_names[i], why->text);
        }
        is_zero = is_zero && value->as.vector[i] == 0;
    }
    if (field->kind == INSTAR_QUAT && is_zero) {
        return refuse(why, INSTAR_ERROR_VALUE, "a quaternion of all zeroes is no rotation");
    }
    memcpy(bytes, value->as.vector, field->size);
    return true;
}

static bool encode_string(instar_engine *engine, instar_text text, void *bytes, reason *why) {
    instar_string string;
    if (!strings_intern(&engine->allocator, &engine->strings, text, &string, why)) {
        return false;
    }
    memcpy(bytes, &string, sizeof string);
    return true;
}

uint32_t field_find_member(const instar_field_info *field, instar_text name) {
    for (uint32_t i = 0; name.data && i < field->member_count; i++) {
        if (text_is(name, field->members[i].name)) {
            return i;
        }
    }
    return NO_INDEX;
}

static bool encode_enum(const instar_field_info *field, instar_text name, void *bytes,
                        reason *why) {
    uint32_t member = field_find_member(field, name);
    if (member != NO_INDEX) {
        memcpy(bytes, &member, sizeof member);
        return true;
    }
    refuse(why, INSTAR_ERROR_VALUE, "\"%.*s\" is not one of ", QUOTED_TEXT(name));
    for (size_t i = 0; i < field->member_count && i < MOST_NAMES_LISTED; i++) {
        refuse(why, why->code, "%s%s\"%s\"", why->text, i > 0 ? ", " : "", field->members[i].name);
    }
    if (field->member_count > MOST_NAMES_LISTED) {
        refuse(why, why->code, "%s and %zu more", why->text,
               field->member_count - MOST_NAMES_LISTED);
    }
    return false;
}

static bool target_is_alive(const instar_engine *engine, instar_kind kind, uint64_t handle) {
    return kind == INSTAR_OBJECT
               ? object_lookup(&engine->objects, (instar_object){handle}) != NULL
               : component_lookup(engine, (instar_component){handle}).type != NULL;
}

static bool encode_reference(const instar_engine *engine, const instar_field_info *field,
                             const instar_value *value, void *bytes, reason *why) {
    uint64_t handle = value->as.object.id;
    if (handle != 0 && !target_is_alive(engine, value->kind, handle)) {
        return refuse(why, INSTAR_ERROR_VALUE, "the %s that it would refer to %s",
                      instar_kind_name(value->kind),
                      reference_is_own(engine, value->kind, handle)
                          ? "has been destroyed"
                          : "is not one of this engine's");
    }
    if (handle != 0 && field->refers_to && !referent_fits(engine, field, handle)) {
        const component_type *type = registry_type(&engine->types, handle_tag(handle));
        return referent_refuse(engine, field,
                               type ? type_name(type) : object_label(engine, handle_index(handle)),
                               why);
    }
    memcpy(bytes, &handle, sizeof handle);
    return true;
}

const value_type *field_value_type(const instar_engine *engine, const instar_field_info *field) {
    return value_type_find(&engine->sequences, instar_value_string(field->value_type).as.text,
                           NULL);
}

static bool encode_sequence(const instar_engine *engine, const instar_field_info *field,
                            instar_sequence sequence, void *bytes, reason *why) {
    const value_type *type = field_value_type(engine, field);
    sequence = sequence.id != 0 ? sequence : type->default_sequence;
    const curve *line = sequences_curve(&engine->sequences, sequence);
    if (!line) {
        return refuse(why, INSTAR_ERROR_HANDLE, "the sequence is not one of this engine's");
    }
    if (line->type != type) {
        return refuse(why, INSTAR_ERROR_VALUE, "expected a %s, got a %s", type->name,
                      line->type->name);
    }
    memcpy(bytes, &sequence, sizeof sequence);
    return true;
}

static bool encode_any(instar_engine *engine, const instar_value *value, void *bytes, reason *why) {
    instar_any stored;
    if (!any_from_value(engine, value, &stored, why)) {
        return false;
    }
    memcpy(bytes, &stored, sizeof stored);
    return true;
}

static bool is_text(instar_kind kind) {
    return kind == INSTAR_STRING || kind == INSTAR_ENUM;
}

static NEVER_INLINE bool encode(instar_engine *engine, const instar_field_info *field,
                                const instar_value *value, void *bytes, reason *why) {
    bool matches = value->kind == field->kind || field->kind == INSTAR_ANY ||
                   (is_text(value->kind) && is_text(field->kind)) ||
                   (kind_is_number(value->kind) && kind_is_number(field->kind));
    switch (matches ? kind_family_of(field->kind) : FAMILY_NONE) {
    case FAMILY_BOOL:
    case FAMILY_UUID:
        memcpy(bytes, &value->as, field->size);
        return true;
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        return encode_number(field, value, bytes, why);
    case FAMILY_VECTOR:
        return encode_vector(field, value, bytes, why);
    case FAMILY_STRING:
        return encode_string(engine, value->as.text, bytes, why);
    case FAMILY_ENUM:
        return encode_enum(field, value->as.text, bytes, why);
    case FAMILY_REFERENCE:
        return encode_reference(engine, field, value, bytes, why);
    case FAMILY_VALUE:
        return encode_sequence(engine, field, value->as.sequence, bytes, why);
    case FAMILY_ANY:
        return encode_any(engine, value, bytes, why);
    case FAMILY_NONE:
        break;
    }
    return refuse(why, INSTAR_ERROR_VALUE, "expected %s, got %s", kind_traits_of(field->kind)->noun,
                  kind_traits_of(value->kind)->noun);
}

static bool store_if_integer_fits(const instar_field_info *field, int64_t integer, void *bytes) {
    if ((field->min.kind != INSTAR_NONE && integer < field->min.as.integer) ||
        (field->max.kind != INSTAR_NONE && integer > field->max.as.integer) ||
        integer < INT32_MIN || integer > INT32_MAX) {
        return false;
    }
    memcpy(bytes, &(int32_t){(int32_t)integer}, sizeof(int32_t));
    return true;
}

static bool store_if_float_fits(const instar_field_info *field, double number, void *bytes) {
    if (!(fabs(number) <= FLT_MAX)) {
        return false;
    }
    float narrow = (float)number;
    double stored = field->kind == INSTAR_F32 ? narrow : number;
    if ((field->min.kind != INSTAR_NONE && stored < field->min.as.number) ||
        (field->max.kind != INSTAR_NONE && stored > field->max.as.number)) {
        return false;
    }
    if (field->kind == INSTAR_F32) {
        memcpy(bytes, &narrow, sizeof narrow);
    } else {
        memcpy(bytes, &number, sizeof number);
    }
    return true;
}

/* The commonest numbers need no conversion. One that is refused goes on, for its message. */
bool field_encode(instar_engine *engine, const instar_field_info *field, const instar_value *value,
                  void *bytes, reason *why) {
    if (field->kind == INSTAR_I32 && value->kind == INSTAR_I64 &&
        store_if_integer_fits(field, value->as.integer, bytes)) {
        return true;
    }
    if ((field->kind == INSTAR_F32 || field->kind == INSTAR_F64) && value->kind == INSTAR_F64 &&
        store_if_float_fits(field, value->as.number, bytes)) {
        return true;
    }
    return encode(engine, field, value, bytes, why);
}

instar_value field_decode(const instar_engine *engine, const instar_field_info *field,
                          const void *bytes) {
    instar_value value = {.kind = field->kind};
    uint32_t index = 0;
    switch (kind_family_of(field->kind)) {
    case FAMILY_BOOL:
        value.as.boolean = *(const unsigned char *)bytes != 0;
        break;
    case FAMILY_SIGNED:
    case FAMILY_UNSIGNED:
    case FAMILY_FLOAT:
        return number_load(field->kind, bytes);
    case FAMILY_VECTOR:
    case FAMILY_UUID:
        memcpy(&value.as, bytes, field->size);
        break;
    case FAMILY_STRING:
        memcpy(&index, bytes, sizeof index);
        value.as.text = strings_text(&engine->strings, (instar_string){index});
        break;
    case FAMILY_ENUM:
        /* A raw write may have left a number that is no member. No member has the empty name. */
        memcpy(&index, bytes, sizeof index);
        value.as.text =
            instar_value_string(index < field->member_count ? field->members[index].name : "")
                .as.text;
        break;
    case FAMILY_REFERENCE:
        memcpy(&value.as, bytes, field->size);
        if (!referent_fits(engine, field, value.as.object.id)) {
            value.as.object.id = 0;
        }
        break;
    case FAMILY_VALUE:
        memcpy(&index, bytes, sizeof index);
        return instar_value_sequence(sequences_or_default(
            &engine->sequences, field_value_type(engine, field), (instar_sequence){index}));
    case FAMILY_ANY:
        memcpy(&index, bytes, sizeof index);
        return instar_any_value(engine, (instar_any){index});
    case FAMILY_NONE:
        break;
    }
    return value;
}

instar_uuid field_reference_id(const instar_engine *engine, const instar_field_info *field,
                               const void *bytes) {
    uint64_t handle = 0;
    memcpy(&handle, bytes, sizeof handle);
    if (field->refers_to && !placeholder_of(engine, handle) &&
        !referent_fits(engine, field, handle) &&
        !object_is_stand_in(engine, (instar_object){handle})) {
        return (instar_uuid){{0}};
    }
    if (field->kind == INSTAR_COMPONENT) {
        component_place target = component_lookup(engine, (instar_component){handle});
        if (target.type) {
            return component_id_at(engine, target);
        }
    }
    bool has_record =
        placeholder_of(engine, handle) ||
        (field->kind == INSTAR_OBJECT && target_is_alive(engine, field->kind, handle));
    return has_record ? engine->objects.ids.items[handle_index(handle)] : (instar_uuid){{0}};
}

static const instar_field_info *find_by_name(const instar_schema_info *info, instar_text name) {
    if (info->field_count <= MOST_FIELDS_SEARCHED_IN_ORDER) {
        for (size_t i = 0; i < info->field_count; i++) {
            if (text_is(name, info->fields[i].name)) {
                return &info->fields[i];
            }
        }
        return NULL;
    }
    const hash_index *index = &((const schema *)info)->fields_by_name;
    hash_probe probe = hash_index_probe(index, hash_bytes(name.data, name.length, 0));
    for (uint32_t found; (found = hash_index_next(index, &probe)) != 0;) {
        if (text_is(name, info->fields[found - 1].name)) {
            return &info->fields[found - 1];
        }
    }
    return NULL;
}

const instar_field_info *field_find(const instar_schema_info *info, instar_text name, reason *why) {
    const instar_field_info *field = find_by_name(info, name);
    if (field || !why) {
        return field;
    }
    suggestion search = {.typed = name};
    for (size_t i = 0; i < info->field_count; i++) {
        suggestion_offer(&search, info->fields[i].name);
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "%s has no field \"%.*s\"", info->name, QUOTED_TEXT(name));
    refuse_with_suggestion(why, search.best);
    return NULL;
}

bool field_check_element(const instar_field_info *field, size_t element, reason *why) {
    if (element < field_element_count(field)) {
        return true;
    }
    return field->count == 0
               ? refuse(why, INSTAR_ERROR_ARGUMENT, "the field is not an array")
               : refuse(why, INSTAR_ERROR_ARGUMENT, "there is no element %zu in an array of %u",
                        element, field->count);
}
