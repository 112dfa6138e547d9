/* A component's values, kept outside the world for as long as its handles and its schema may
 * change. Each reference has its target's id beside it. Whoever keeps one pins its strings. */
#ifndef INSTAR_EDIT_STORED_ROW_H
#define INSTAR_EDIT_STORED_ROW_H

#include "core/engine.h"

typedef struct stored_reference {
    instar_uuid id;
    bool is_absent; /* its target was not loaded, and is still wanted */
} stored_reference;

/* A zeroed one holds nothing. */
typedef struct stored_row {
    schema *layout;
    char *bytes; /* the row as it was, and then a stored_reference for each reference */
} stored_row;

/* Stands on one element of a field. Start it zeroed. */
typedef struct element_cursor {
    const instar_field_info *field;
    size_t element, offset;
    size_t references; /* how many it has stood on, this one included */
} element_cursor;

bool element_next(const instar_schema_info *info, element_cursor *at);
/* Passes over all but references. */
bool element_next_reference(const instar_schema_info *info, element_cursor *at);

/* The handle that a reference holds. */
uint64_t element_handle(const void *row, const element_cursor *at);

/* Whether the handle names a live object or component that is marked as leaving. */
bool reference_is_leaving(const instar_engine *engine, uint64_t handle);

/* The handle of the target, or zero if it is not there or is leaving. */
uint64_t reference_target(instar_engine *engine, instar_kind kind, instar_uuid id);

/* False if there was no memory. */
bool stored_row_take(instar_engine *engine, component_place place, stored_row *row);
void stored_row_free(instar_engine *engine, stored_row *row);
size_t stored_row_size(const stored_row *row);

/* For a row that was just taken: references to what is leaving become none. */
void stored_row_forget_leaving(const instar_engine *engine, stored_row *row);

/* Brings it to the type's schema. On failure it is unchanged. */
bool stored_row_migrate(instar_engine *engine, const component_type *type, stored_row *row,
                        reason *why);

/* NULL unless the element is a reference. */
stored_reference *stored_row_reference(const stored_row *row, const element_cursor *at);

/* Both rows have the same layout. */
bool stored_rows_differ_at(const stored_row *first, const stored_row *second,
                           const element_cursor *at);
bool stored_rows_differ(const stored_row *first, const stored_row *second);
void stored_row_copy_at(stored_row *to, const stored_row *from, const element_cursor *at);

#endif
