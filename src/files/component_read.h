/* From the text of an object's components to a draft. */
#ifndef INSTAR_FILES_COMPONENT_READ_H
#define INSTAR_FILES_COMPONENT_READ_H

#include "files/scene_reader.h"

/* Reads the map that begins with `first` into the draft's latest object. */
bool component_read_all(scene_reader *reader, const json_token *first);

#endif
