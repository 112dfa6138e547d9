/* An override from an old file migrates on top of the prefab's values, as the live instance would
 * have. Whatever `migrate` then works out differently than for the prefab is an override too. */
#ifndef INSTAR_FILES_OVERRIDE_MIGRATION_H
#define INSTAR_FILES_OVERRIDE_MIGRATION_H

#include "files/instance_read.h"
#include "files/row_read.h"

/* Where override_read.c is in one of an entry's maps. */
typedef struct map_reader {
    instance_reader *state;
    scene_reader *scene;
    content *entries;
    component_role role;
    file_type *type; /* the current one */
} map_reader;

/* row_read for an override whose type migrates. */
bool override_read_old(const map_reader *reader, const json_token *first,
                       content_component *component, row_marks *marks);

#endif
