/* Ids in packets, and what they name in an engine. `kind` is that of a reference. */
#ifndef INSTAR_NET_WIRE_IDS_H
#define INSTAR_NET_WIRE_IDS_H

#include "base/bytes.h"
#include "core/engine.h"

void write_id(byte_writer *writer, instar_uuid id);
instar_uuid read_id(byte_reader *reader);

/* Zero unless it is alive. */
uint64_t handle_of_id(instar_engine *engine, instar_kind kind, instar_uuid id);

/* The index of the object that a handle names, or that has the component; NO_INDEX for none. */
uint32_t object_of_target(const instar_engine *engine, instar_kind kind, uint64_t handle);

#endif
