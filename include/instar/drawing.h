/* Drawing between ticks. A frame seldom ends on a tick, so what moves in ticks is drawn part of the
 * way from where it was before the latest one to where it is, up to a tick late. */
#ifndef INSTAR_DRAWING_H
#define INSTAR_DRAWING_H

#include <instar/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instar_drawn {
    instar_object object;
    instar_transform world;
} instar_drawn;

/* The caller gives the room. The count of Transforms is always enough. */
typedef struct instar_drawn_list {
    instar_drawn *items;
    size_t capacity;
    size_t count; /* how many were written */
    size_t total; /* how many there are */
} instar_drawn_list;

/* It is off in a new engine, and does not affect the simulation or its checksum. Refused inside a
 * callback or a loop. */
INSTAR_API bool instar_engine_set_interpolation(instar_engine *engine, bool is_on);

/* The world transform to draw the object with in this frame. Nothing is blended in edit mode, with
 * interpolation off, or for an object that the latest tick made, activated or gave a new parent;
 * nor is a position, rotation or scale that has been changed since that tick. */
INSTAR_API bool instar_transform_drawn(instar_engine *engine, instar_object object,
                                       instar_transform *world);

/* The same for every active object with a Transform, scene by scene and parents first. */
INSTAR_API bool instar_transform_drawn_all(instar_engine *engine, instar_drawn_list *list);

/* Says that the object's move in this tick, made before or after this call, is a jump. */
INSTAR_API bool instar_transform_teleport(instar_engine *engine, instar_object object);

#ifdef __cplusplus
}
#endif

#endif
