/* Reads the maps "overrides", "added" and "removed" of an instance or of one of its parts. */
#ifndef INSTAR_FILES_OVERRIDE_READ_H
#define INSTAR_FILES_OVERRIDE_READ_H

#include "files/instance_read.h"

/* Adds components of this role to the latest of `entries`, which is `roots` or `parts`. */
bool override_read_map(instance_reader *state, scene_reader *reader, content *entries,
                       component_role role, const json_token *first);

#endif
