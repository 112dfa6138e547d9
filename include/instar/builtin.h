/* The components that every engine has. */
#ifndef INSTAR_BUILTIN_H
#define INSTAR_BUILTIN_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INSTAR_TRANSFORM "Transform"
#define INSTAR_SHAPE "Shape"

/* Relative to the nearest ancestor that has a Transform. */
typedef struct instar_transform {
    instar_vec3 position;
    instar_quat rotation;
    instar_vec3 scale;
} instar_transform;

typedef enum instar_shape_kind {
    INSTAR_SHAPE_CIRCLE,
    INSTAR_SHAPE_BOX,
} instar_shape_kind;

/* What a viewer draws for an object. It requires a Transform. */
typedef struct instar_shape {
    uint32_t kind;    /* an instar_shape_kind */
    instar_vec2 size; /* width and height; a circle's diameter is the width */
    instar_color color;
} instar_shape;

/* The object's transform in the world, worked out from its ancestors on each call, so that it is
 * never stale. Scales multiply axis by axis; shear is not represented. An object without a
 * Transform is where its parent is. */
INSTAR_API bool instar_transform_world(instar_engine *engine, instar_object object,
                                       instar_transform *world);

/* Sets the local position or rotation that gives this one in the world. Fails if the object has
 * no Transform, or if an ancestor's scale is zero. */
INSTAR_API bool instar_transform_set_world_position(instar_engine *engine, instar_object object,
                                                    instar_vec3 position);
INSTAR_API bool instar_transform_set_world_rotation(instar_engine *engine, instar_object object,
                                                    instar_quat rotation);

#ifdef __cplusplus
}
#endif

#endif
