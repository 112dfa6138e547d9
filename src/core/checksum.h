/* A hash of core's state: values and order, and no address, padding, tag or string index. */
#ifndef INSTAR_CORE_CHECKSUM_H
#define INSTAR_CORE_CHECKSUM_H

#include <instar/base.h>

uint64_t world_checksum(const instar_engine *engine);

#endif
