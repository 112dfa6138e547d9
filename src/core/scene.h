/* Emptying and freeing scenes. */
#ifndef INSTAR_CORE_SCENE_H
#define INSTAR_CORE_SCENE_H

#include <instar/base.h>

/* Destroys all of the scene's objects, with their callbacks. It cannot fail. */
void scene_clear(instar_engine *engine, uint32_t scene);

/* The scene is empty. */
void scene_release(instar_engine *engine, uint32_t scene);

#endif
