/* A hash of core's state: values and order, and no address, padding, tag or string index. */
#ifndef INSTAR_CORE_CHECKSUM_H
#define INSTAR_CORE_CHECKSUM_H

#include <instar/schema.h>

uint64_t world_checksum(const instar_engine *engine);

/* Folds one stored element of a field into a hash. */
uint64_t checksum_element(const instar_engine *engine, uint64_t hash,
                          const instar_field_info *field, const void *bytes);

#endif
