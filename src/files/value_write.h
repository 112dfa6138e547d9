/* A value of any kind, as JSON. */
#ifndef INSTAR_FILES_VALUE_WRITE_H
#define INSTAR_FILES_VALUE_WRITE_H

#include "core/errors.h"
#include "json/json_writer.h"

#include <instar/schema.h>

/* A reference comes as its target's id, in a value of kind INSTAR_UUID. */
void value_write(json_writer *json, const instar_value *value);

/* None is written as `null`. */
void value_write_id(json_writer *json, instar_uuid id);

/* Writes a field of the component whose bytes are `data`. Refuses a value that no file may hold,
 * which only a write through a raw pointer can leave. */
bool value_write_field(instar_engine *engine, json_writer *json, const instar_field_info *field,
                       const void *data, reason *why);

#endif
