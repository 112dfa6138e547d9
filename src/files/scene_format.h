/* The names and limits of the scene format, which docs/scenes.md describes. */
#ifndef INSTAR_FILES_SCENE_FORMAT_H
#define INSTAR_FILES_SCENE_FORMAT_H

#include <stddef.h>

#define SCENE_FORMAT_NAME "instar-scene"

/* No field's name can start with a dollar sign. */
#define SCENE_COMPONENT_ID_KEY "$id"

/* No field of a relationship can have this name. */
#define SCENE_TARGET_KEY "target"

/* Follows the file's name in each line of the log that reports a migration. */
#define SCENE_MIGRATED ": migrated "

#define SCENE_MAX_BYTES ((size_t)2 << 30)

enum {
    SCENE_FORMAT_VERSION = 1,
};

#endif
