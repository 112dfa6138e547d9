/* Reads the keys that make an object of a scene file an instance of a prefab. */
#ifndef INSTAR_FILES_INSTANCE_READ_H
#define INSTAR_FILES_INSTANCE_READ_H

#include "files/content.h"
#include "files/scene_reader.h"

/* An instance's keys come in any order, and an entry's components have to lie together. So roots
 * and parts are gathered apart. A part's `origin` is that of its root. */
typedef struct instance_reader {
    content roots, parts;
    content scratch; /* only its memory is used */
    bool has_broken_prefab;
} instance_reader;

/* These are for scene_extension, whose `user` begins with an instance_reader. */
bool instance_read_member(void *user, scene_reader *reader, const char *key,
                          const json_token *first);
bool instance_read_end(void *user, scene_reader *reader, bool has_name, bool has_active,
                       bool has_components);

#endif
