/* Copies a value from a reader to a writer with its keys in order and its digits as they are. What
 * began on one line stays on one, so text that the writer made comes out the same. */
#ifndef INSTAR_JSON_JSON_COPY_H
#define INSTAR_JSON_JSON_COPY_H

#include "json/json_reader.h"
#include "json/json_writer.h"

/* Refuses a duplicate key, and a string with a zero character. */
bool json_copy(json_reader *reader, const json_token *first, json_writer *writer);

/* Copies a key and then its value. */
bool json_copy_member(json_reader *reader, const json_token *key, json_writer *writer);

#endif
