/* The host's own components, a camera and some stars, and the system that moves them. */
#ifndef BACKDROP_H
#define BACKDROP_H

#include <instar/instar.h>

typedef struct camera {
    instar_vec2 centre;
    float height;
    float eagerness;
    instar_object target;
} camera;

extern const camera default_camera;

/* It may not move once it is registered. */
typedef struct backdrop {
    instar_type camera_type, star_type;
    instar_query stars;
} backdrop;

/* Call it before scripts and scenes load, so that they can use the types. */
bool backdrop_register(backdrop *self, instar_engine *engine);

/* Fills a scene of its own, so that none of it is saved with the game's. `target` may be none. */
bool backdrop_spawn(const backdrop *self, instar_engine *engine, instar_object target);

/* Valid until the world next changes. NULL unless there is just one. */
const camera *backdrop_camera(const backdrop *self, instar_engine *engine);

#endif
