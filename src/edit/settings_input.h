/* Reads "input" in instar.json. */
#ifndef INSTAR_EDIT_SETTINGS_INPUT_H
#define INSTAR_EDIT_SETTINGS_INPUT_H

#include "sim/input_names.h"
#include "json/json_reader.h"

bool settings_read_input(json_reader *reader, const json_token *value, input_names *names);

#endif
