/* From the text of an object's components to a draft. */
#ifndef INSTAR_FILES_COMPONENT_READ_H
#define INSTAR_FILES_COMPONENT_READ_H

#include "files/scene_read.h"

typedef struct scene_reader {
    instar_engine *engine;
    json_reader *json;
    scene_draft *draft;
    scene_place place;
} scene_reader;

/* Reads the map that begins with `first` into the draft's latest object. */
bool component_read_all(scene_reader *reader, const json_token *first);

/* Reads one element of a field that is no reference, and checks it. */
bool component_read_value(scene_reader *reader, const json_token *first,
                          const instar_field_info *field, void *bytes);

#endif
