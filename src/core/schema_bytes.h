/* The binary form of a schema: all that a migration or a dormant type needs to know of it. That
 * leaves out offsets, descriptions, `was`, requirements and hooks. */
#ifndef INSTAR_CORE_SCHEMA_BYTES_H
#define INSTAR_CORE_SCHEMA_BYTES_H

#include "base/bytes.h"
#include "core/schema.h"

/* A schema that was read. */
typedef struct recorded_schema {
    schema *layout;          /* dormant, and not registered: the `from` of a migration */
    instar_schema_desc desc; /* to register it with; valid until the frame ends */
    ARRAY(void *) blocks;    /* what `desc` points to */
} recorded_schema;

/* Equal bytes mean that rows need no migration, so their hash serves as a fingerprint. */
void schema_write(const instar_engine *engine, byte_writer *writer, const instar_schema_info *info);

/* Trusts nothing. Free `recorded` even if this fails. */
bool schema_read(instar_engine *engine, byte_reader *reader, recorded_schema *recorded,
                 reason *why);
void recorded_schema_free(instar_engine *engine, recorded_schema *recorded);

#endif
