/* A value of any kind, from JSON. */
#ifndef INSTAR_FILES_VALUE_READ_H
#define INSTAR_FILES_VALUE_READ_H

#include "core/errors.h"
#include "json/json_reader.h"

#include <instar/schema.h>

/* Reads the value that begins with `first`, in the form that a field of `kind` has in a file. Only
 * the form is checked; the rest is for field_encode. A reference gives its target's id, as a value
 * of kind INSTAR_UUID. Text is valid until the next token is read. */
bool value_read(json_reader *json, const json_token *first, instar_kind kind, instar_value *value);

/* Reads one element of a field that is no reference, checks it, and writes it at `bytes`. */
bool value_read_element(instar_engine *engine, json_reader *json, const json_token *first,
                        const instar_field_info *field, void *bytes);

/* `null` gives none. */
bool value_read_id(json_reader *json, const json_token *token, instar_uuid *id);

bool value_read_version(json_reader *json, const json_token *token, uint64_t *version);

/* Fails at the token, for what core refused. */
bool value_refuse(json_reader *json, const json_token *token, const reason *why);

#endif
