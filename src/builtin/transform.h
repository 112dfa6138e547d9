#ifndef INSTAR_BUILTIN_TRANSFORM_H
#define INSTAR_BUILTIN_TRANSFORM_H

#include <instar/base.h>

/* The local position that instar_transform_set_world_position would set. */
bool transform_local_position(instar_engine *engine, instar_object object, instar_vec3 position,
                              instar_vec3 *result);

#endif
