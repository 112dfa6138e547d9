/* The one checked way to turn a value into a field's bytes, and the way back. */
#ifndef INSTAR_CORE_FIELD_H
#define INSTAR_CORE_FIELD_H

#include "core/errors.h"
#include "core/sequences.h"

#include <instar/schema.h>

enum {
    MOST_FIELDS_SEARCHED_IN_ORDER = 8,
};

static inline size_t field_element_count(const instar_field_info *field) {
    return field->count > 0 ? field->count : 1;
}

static inline size_t field_element_offset(const instar_field_info *field, size_t element) {
    return field->offset + element * field->size;
}

/* Checks kind, range, limits, UTF-8 and that a reference's target lives, and only then writes one
 * element at `bytes`. Read-only and `validate` are the caller's to check. */
bool field_encode(instar_engine *engine, const instar_field_info *field, const instar_value *value,
                  void *bytes, reason *why);

/* Reads one element. A reference whose target is gone or absent reads as none. */
instar_value field_decode(const instar_engine *engine, const instar_field_info *field,
                          const void *bytes);

/* The id that a stored reference names, also while its target is absent. None if it is gone. */
instar_uuid field_reference_id(const instar_engine *engine, const instar_field_info *field,
                               const void *bytes);

/* NULL unless the field is of kind VALUE. */
const value_type *field_value_type(const instar_engine *engine, const instar_field_info *field);

/* NULL if there is none, and then `why`, if given, says so with a suggestion. */
const instar_field_info *field_find(const instar_schema_info *info, instar_text name, reason *why);

/* The member's position, or UINT32_MAX. */
uint32_t field_find_member(const instar_field_info *field, instar_text name);

bool field_check_element(const instar_field_info *field, size_t element, reason *why);

#endif
