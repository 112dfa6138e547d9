/* Finding how one instance in flat content departs from its prefab. */
#ifndef INSTAR_FILES_PREFAB_OVERRIDES_H
#define INSTAR_FILES_PREFAB_OVERRIDES_H

#include "files/prefab_library.h"

typedef struct found_part {
    uint32_t object; /* in the flat content; NO_INDEX if the instance has lost this part */
    bool is_parent;  /* of an object that is not its child in the prefab */
} found_part;

typedef struct found_instance {
    const content *flat;
    const prefab_version *base;
    ARRAY(found_part) parts; /* for each of the prefab's objects, and then the stand-ins */
} found_instance;

/* Adds the instance's entries to `source`. Failures are reported. */
bool overrides_find(const found_instance *found, content *source);

#endif
