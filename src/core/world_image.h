/* A copy of everything that core holds as state. */
#ifndef INSTAR_CORE_WORLD_IMAGE_H
#define INSTAR_CORE_WORLD_IMAGE_H

#include "core/errors.h"

typedef struct world_image world_image;

/* The engine has to be idle. NULL if there was no memory. */
world_image *world_image_take(instar_engine *engine);
void world_image_destroy(instar_engine *engine, world_image *image);

/* The engine has to be idle. All or nothing, and no callback runs. */
bool world_image_restore(instar_engine *engine, const world_image *image, reason *why);

#endif
