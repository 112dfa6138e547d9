/* Making an instance in the running world. */
#ifndef INSTAR_FILES_PREFAB_SPAWN_H
#define INSTAR_FILES_PREFAB_SPAWN_H

#include "core/component.h"
#include "files/prefab_library.h"

/* Zeroed members mean the default, as in instar_instance_desc. */
typedef struct spawn_desc {
    instar_text name;
    instar_scene scene;
    instar_object parent;
    instar_uuid id;
    /* For the root. Each takes the place of the prefab's component of its type, so its row starts
     * as a copy of prefab_root_row. */
    const component_request *requests;
    size_t request_count;
    bool defers_hooks; /* they are left for lifecycle_catch_up */
} spawn_desc;

/* The row that the prefab's root has of this type, or NULL. An edge has none. */
const void *prefab_root_row(const prefab_version *version, const component_type *type);

/* All or nothing. Failures are reported. */
instar_object prefab_spawn(instar_engine *engine, const prefab_version *version,
                           const spawn_desc *desc);

void spawning_destroy(struct spawning *work);

#endif
