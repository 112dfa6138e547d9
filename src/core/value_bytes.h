/* The binary form of a value, which means the same in every engine and on every processor.
 *
 * Reading trusts nothing: what it gives has passed the checks of any other write. */
#ifndef INSTAR_CORE_VALUE_BYTES_H
#define INSTAR_CORE_VALUE_BYTES_H

#include "base/bytes.h"
#include "core/any.h"
#include "core/sequences.h"

/* The reason for a reader that has failed. Returns false. */
bool refuse_malformed(reason *why);

/* The width of the numbers that make up an element of this kind, for write_numbers. Zero if its
 * bytes mean something only to this engine: a string, reference, sequence or table. */
size_t kind_number_width(instar_kind kind);

/* The keypoints, without the type. */
void curve_write(byte_writer *writer, const curve *line);
bool curve_read(instar_engine *engine, byte_reader *reader, const value_type *type,
                instar_sequence *sequence, reason *why);

/* What a field of kind ANY holds; NULL is nil. */
void any_write(const instar_engine *engine, byte_writer *writer, const any_item *item);
bool any_read(instar_engine *engine, byte_reader *reader, instar_any *stored, reason *why);

/* One element of a field, from and to its place in a row. A reference takes no bytes and reads as
 * none, since each format names targets in its own way. */
void element_write(const instar_engine *engine, byte_writer *writer, const instar_field_info *field,
                   const void *bytes);
bool element_read(instar_engine *engine, byte_reader *reader, const instar_field_info *field,
                  void *bytes, reason *why);

#endif
