/* The object table as a snapshot holds it. The functions are like those of pool_image.h. */
#ifndef INSTAR_CORE_OBJECT_IMAGE_H
#define INSTAR_CORE_OBJECT_IMAGE_H

#include "core/frozen.h"
#include "core/object_table.h"

typedef struct object_image {
    frozen_table records, ids, scenes;
    object_table header; /* only its numbers count */
} object_image;

bool object_image_make(block_store *store, object_image *made, const object_image *base,
                       const object_table *objects);
void object_image_release(block_store *store, object_image *image);

bool object_image_prepare(const instar_allocator *allocator, const object_image *image,
                          const object_image *base, object_table *objects);

/* Says whether any record may have changed. */
bool object_image_restore(const instar_allocator *allocator, const object_image *image,
                          object_table *objects);

#endif
