/* Checking many stored numbers of one field at the speed of memory. */
#ifndef INSTAR_FILES_COLUMN_CHECK_H
#define INSTAR_FILES_COLUMN_CHECK_H

#include <instar/schema.h>

/* Whether element_check would pass each element in `size` bytes, which have their lowest first. */
bool column_fits(const instar_field_info *field, const uint8_t *column, size_t size);

#endif
