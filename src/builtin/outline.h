/* A shape as it lies in the world, seen along z. Doubles hold any product of its floats. */
#ifndef INSTAR_BUILTIN_OUTLINE_H
#define INSTAR_BUILTIN_OUTLINE_H

#include <instar/builtin.h>

/* Whatever sorts outlines out by their reach multiplies it by this, to allow for rounding. */
#define REACH_MARGIN 1.0001

typedef struct flat_vector {
    double x, y;
} flat_vector;

typedef struct outline {
    bool is_box;
    flat_vector centre;
    flat_vector half_sides[2]; /* of a box; tilted out of the plane, it is a parallelogram */
    double reach;              /* a circle's radius, or how far a box's corners are */
} outline;

/* False if it is not finite. */
bool outline_make(outline *made, const instar_shape *shape, const instar_transform *world);

/* Outlines that only touch overlap too. */
bool outlines_overlap(const outline *first, const outline *second);

#endif
