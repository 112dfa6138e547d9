/* A sequence in a file, in the durable form that scripts have too:
 *
 *     {"kind": "NumberSequence", "keypoints": [{"time": 0, "value": 1, "envelope": 0.5}, ...]}
 */
#ifndef INSTAR_FILES_SEQUENCE_JSON_H
#define INSTAR_FILES_SEQUENCE_JSON_H

#include "core/sequences.h"
#include "json/json_reader.h"
#include "json/json_writer.h"

/* `sequence` must exist. */
void sequence_json_write(const instar_engine *engine, json_writer *json, instar_sequence sequence);

/* With an `expected` type, "kind" may be left out. */
bool sequence_json_read(instar_engine *engine, json_reader *json, const json_token *first,
                        const value_type *expected, instar_value *value);

#endif
