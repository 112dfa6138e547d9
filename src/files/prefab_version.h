/* Making the versions of a prefab. Failures are reported. */
#ifndef INSTAR_FILES_PREFAB_VERSION_H
#define INSTAR_FILES_PREFAB_VERSION_H

#include "files/prefab_library.h"

/* Reads the prefab's text, expands it and checks it. */
prefab_version *prefab_version_read(instar_engine *engine, const prefab *found);

/* Brings it to today's layouts; see content_migrate. */
bool prefab_version_migrate(prefab_version *version, const prefab_version *fresh);

void prefab_version_destroy(prefab_version *version);

#endif
