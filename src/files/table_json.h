/* A value of kind ANY in a file.
 *
 * A list is an array, and a table with only strings for keys is an object. What JSON has no form
 * for is an object whose one key is a marker: "$" and the name of a kind, or "$entries" for a table
 * with other keys. A user's key that starts with "$" gets a second one. */
#ifndef INSTAR_FILES_TABLE_JSON_H
#define INSTAR_FILES_TABLE_JSON_H

#include "core/any.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

bool table_json_write(instar_engine *engine, json_writer *json, const any_item *item, reason *why);

/* `name` is the field's, for messages. */
bool table_json_read(instar_engine *engine, json_reader *json, const json_token *first,
                     const char *name, instar_value *value);

#endif
