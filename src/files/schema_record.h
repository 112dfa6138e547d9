/* A file's record of a schema that it was written with: all that a migration needs to know of it.
 */
#ifndef INSTAR_FILES_SCHEMA_RECORD_H
#define INSTAR_FILES_SCHEMA_RECORD_H

#include "core/schema.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

bool schema_record_write(instar_engine *engine, json_writer *json, const instar_schema_info *info,
                         reason *why);

/* Reads the record that is next in `json`, as a schema of SCHEMA_FROM_FILE named `name`. `present`
 * is what its instances will migrate to: a record of a later version is refused, and one without
 * "fields" has that schema's. NULL on failure. */
schema *schema_record_read(instar_engine *engine, json_reader *json, const char *name,
                           const schema *present);

#endif
