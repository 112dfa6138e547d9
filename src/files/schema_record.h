/* A file's record of a schema that it was written with: all that a migration needs to know of it.
 */
#ifndef INSTAR_FILES_SCHEMA_RECORD_H
#define INSTAR_FILES_SCHEMA_RECORD_H

#include "core/errors.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

#include <instar/schema.h>

bool schema_record_write(instar_engine *engine, json_writer *json, const instar_schema_info *info,
                         reason *why);

/* Reads the record that begins with `first`, and refuses it if it is of another version than
 * `info`: the same field may then mean something else. */
bool schema_record_check(json_reader *json, const json_token *first,
                         const instar_schema_info *info);

#endif
