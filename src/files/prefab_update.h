/* Changing live instances: they are collapsed to their overrides, and the difference between two
 * expansions of those is applied. Failures are reported. */
#ifndef INSTAR_FILES_PREFAB_UPDATE_H
#define INSTAR_FILES_PREFAB_UPDATE_H

#include "files/prefab_library.h"
#include "files/world_patch.h"

typedef struct instance_update {
    content source; /* may be changed between the beginning and the preparing */
    content old, new;
    world_patch patch;
} instance_update;

/* For one live subtree, or with NO_INDEX for the instances of the prefabs that are changing. End it
 * also after a failure. */
bool instance_update_begin(instance_update *update, instar_engine *engine, uint32_t root);

/* The new side takes each prefab's latest version. */
bool instance_update_prepare(instance_update *update, const char *action);
void instance_update_end(instance_update *update, bool commits);

/* instar_prefab_load_text, with a path for messages. With `saves` the store gets the text too.
 * `edit`, if given, may change the collapsed instances. */
typedef struct prefab_replacement {
    const char *name;
    instar_scene_source source;
    bool saves;
    bool (*edit)(content *source, void *user);
    void *user;
    patch_counts counts; /* a result */
} prefab_replacement;
bool prefab_replace_with(instar_engine *engine, prefab_replacement *replacement);

/* Brings prefabs, marks and overrides that were dormant in line with the schemas, if those have
 * changed. `was` may name only the step before, so a host that reloads scripts calls it after each.
 */
void prefabs_refresh(instar_engine *engine);

#endif
