/* Drawing between ticks. */
#ifndef INSTAR_BUILTIN_INTERPOLATION_H
#define INSTAR_BUILTIN_INTERPOLATION_H

#include "builtin/placement.h"

/* What it takes to blend transforms for the current frame. */
typedef struct blend_source {
    const instar_engine *engine;
    const pool *transforms;
    const pool *previous; /* NULL if nothing is blended */
    uint64_t tick;
    float share; /* of the next tick that has gone by */
} blend_source;

blend_source blend_source_of(const instar_engine *engine);

instar_transform transform_blend(const instar_transform *before, const instar_transform *after,
                                 float share);

/* The local_reader whose source is a blend_source. */
const instar_transform *blend_read(const void *source, uint32_t object, instar_transform *spare);

#endif
