/* Building and reading what a field of kind INSTAR_ANY holds.
 *
 * That is nil (INSTAR_NONE), a boolean, a finite number, a string, a vector, a reference, a value
 * such as a sequence, or a table of these. Any of them can be written to the field as it is. A
 * table is an instar_value of kind INSTAR_ANY. It never changes, the engine owns it, and like text
 * it is valid until the frame ends. Its keys are anything but nil, a sequence or a table. */
#ifndef INSTAR_TABLE_H
#define INSTAR_TABLE_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_TABLE_DEPTH = 64,       /* tables within tables, the outermost included */
    INSTAR_MAX_TABLE_BYTES = 16 << 20, /* of one field's whole value; a number takes nine */
};

typedef struct instar_table_entry {
    instar_value key, value;
} instar_table_entry;

/* An entry whose value is nil is left out, and a key given twice is an error. */
INSTAR_API bool instar_table_make(instar_engine *engine, const instar_table_entry *entries,
                                  size_t count, instar_value *table);

/* The keys are 1, 2, 3 and so on, as in a script. */
INSTAR_API bool instar_table_make_list(instar_engine *engine, const instar_value *values,
                                       size_t count, instar_value *table);

/* Replaces `*table` with a copy in which the key has this value; nil removes it. It costs as much
 * as making the table. Here and below, a field's nil counts as an empty table. */
INSTAR_API bool instar_table_set(instar_engine *engine, instar_value *table, instar_value key,
                                 instar_value value);

/* An absent key gives nil; that is not an error. Every number is an INSTAR_F64, and a reference
 * whose target is gone is none. It searches from the start, so use instar_table_next for them all.
 */
INSTAR_API bool instar_table_get(instar_engine *engine, instar_value table, instar_value key,
                                 instar_value *value);

/* Goes through the entries in order of key. `*cursor` starts at zero. False at the end, and on
 * failure, which leaves `*cursor` at SIZE_MAX. */
INSTAR_API bool instar_table_next(instar_engine *engine, instar_value table, size_t *cursor,
                                  instar_table_entry *entry);

INSTAR_API bool instar_value_is_table(instar_value value);

/* Zero for what is no table. */
INSTAR_API size_t instar_table_count(instar_value table);

/* A field of kind INSTAR_ANY reads as that kind whatever it holds. This gives the boolean, number
 * or other value inside, and leaves a table as it is. */
INSTAR_API bool instar_any_open(instar_engine *engine, instar_value any, instar_value *value);

/* To and from the stored form, for code that uses a data pointer. Store it in a field before the
 * frame ends, as with instar_string_make. */
INSTAR_API bool instar_any_make(instar_engine *engine, instar_value value, instar_any *stored);
INSTAR_API instar_value instar_any_value(const instar_engine *engine, instar_any stored);

#ifdef __cplusplus
}
#endif

#endif
