/* Reads a JSON object whose keys are settings, each with a reader of its own. */
#ifndef INSTAR_EDIT_SETTINGS_OBJECT_H
#define INSTAR_EDIT_SETTINGS_OBJECT_H

#include "json/json_reader.h"

typedef struct setting_key {
    const char *name;
    bool (*read)(json_reader *reader, const json_token *value, void *target);
} setting_key;

/* Reads from after the opening brace to the closing one. There may be up to 64 keys. */
bool settings_read_object(json_reader *reader, const setting_key *keys, size_t count, void *target);

#endif
