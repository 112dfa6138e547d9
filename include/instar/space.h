/* Finding objects by where they are.
 *
 * A search covers the active objects of all scenes that have a Transform and a finite position in
 * the world, as they are at that moment. Results come nearest first, and ties in an order that is
 * part of the state. Each function returns false on failure; finding nothing is none.
 *
 * Writes through a raw pointer are seen if it is to the current run of an open loop, is one of the
 * latest eight that instar_component_data gave for a Transform or a Shape, or was got since the
 * last search. Ask again for an older one. */
#ifndef INSTAR_SPACE_H
#define INSTAR_SPACE_H

#include <instar/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed, it lets every object through. */
typedef struct instar_space_filter {
    instar_type type;     /* only objects that have this */
    instar_object except; /* all but this one */
} instar_space_filter;

/* The caller gives the room, and a search fills it with the nearest. */
typedef struct instar_found {
    instar_object *objects;
    size_t capacity;
    size_t count; /* how many were written */
    size_t total; /* how many there are */
} instar_found;

/* The objects at most `radius` away. It may be INFINITY. */
INSTAR_API bool instar_space_near(instar_engine *engine, instar_vec3 position, double radius,
                                  instar_space_filter filter, instar_found *found);

/* The first of those, or none. */
INSTAR_API bool instar_space_nearest(instar_engine *engine, instar_vec3 position, double radius,
                                     instar_space_filter filter, instar_object *nearest);

/* The objects whose Shape overlaps or touches this one, placed at `world`. Shapes are seen along z,
 * which is ignored. A circle stays a circle, and grows with the larger of its x and y scales. */
INSTAR_API bool instar_space_overlapping_shape(instar_engine *engine, const instar_shape *shape,
                                               const instar_transform *world,
                                               instar_space_filter filter, instar_found *found);

/* The same for an object's own Shape, without the object. `type` may be none. */
INSTAR_API bool instar_space_overlapping(instar_engine *engine, instar_object object,
                                         instar_type type, instar_found *found);

/* Tests the Shapes of two objects, active or not. */
INSTAR_API bool instar_space_overlaps(instar_engine *engine, instar_object first,
                                      instar_object second, bool *overlaps);

#ifdef __cplusplus
}
#endif

#endif
