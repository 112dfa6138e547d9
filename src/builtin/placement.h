/* Where an object's own space lies in the world. Everything that needs a world transform goes
 * through placement_nest, from the root down, so that all agree to the last bit. */
#ifndef INSTAR_BUILTIN_PLACEMENT_H
#define INSTAR_BUILTIN_PLACEMENT_H

#include "core/engine.h"

#include <instar/builtin.h>

typedef struct placement {
    instar_transform world;
    float axes[3][3]; /* these keep the shear that `world` drops, and place the children */
} placement;

/* That of the world itself. */
extern const placement placement_origin;

placement placement_nest(const placement *parent, const instar_transform *local);

/* Gives an object's local transform, or NULL if it has none. It may fill and return `spare`. */
typedef const instar_transform *local_reader(const void *source, uint32_t object,
                                             instar_transform *spare);

/* The reader whose source is the pool of Transform. */
const instar_transform *placement_read_stored(const void *source, uint32_t object,
                                              instar_transform *spare);

/* Works it out from the ancestors, and needs no memory. NO_INDEX gives the origin. */
placement placement_of(const object_table *objects, uint32_t object, local_reader *read,
                       const void *source);

/* NULL if the object has no row in the pool. */
static inline const void *row_of_object(const pool *components, uint32_t object) {
    uint32_t row = pool_row_of_owner(components, object);
    return row != NO_INDEX ? rows_at(&components->rows, row) : NULL;
}

#endif
