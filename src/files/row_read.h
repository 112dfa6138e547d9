/* From the text of one component to its row. */
#ifndef INSTAR_FILES_ROW_READ_H
#define INSTAR_FILES_ROW_READ_H

#include "core/field.h"
#include "files/file_types.h"

#include <string.h>

/* A bit for each field of a schema. */
typedef struct field_set {
    uint8_t bits[INSTAR_MAX_FIELDS / 8];
} field_set;

/* What a component's text says beside its values. */
typedef struct row_marks {
    instar_uuid id, target;
    bool has_id, has_target;
    field_set given; /* today's fields that have their value from the text */
} row_marks;

/* Reads the { } that begins with `first` over `row`, which is in today's layout and holds what
 * omitted fields are to have. The values migrate if they have to, and an unparsed type's are kept
 * as text. References go to `reader->references`. */
bool row_read(scene_reader *reader, const json_token *first, file_type *entry, void *row,
              row_marks *marks);

static inline void row_copy_field(const instar_field_info *field, char *to, const char *from) {
    memcpy(to + field->offset, from + field->offset, field->size * field_element_count(field));
}

static inline bool field_set_has(const field_set *set, size_t position) {
    return (set->bits[position / 8] >> position % 8 & 1) != 0;
}

static inline void field_set_add(field_set *set, size_t position) {
    set->bits[position / 8] |= (uint8_t)(1U << position % 8);
}

#endif
