/* What world_image.c and world_restore.c share. */
#ifndef INSTAR_CORE_WORLD_IMAGE_PARTS_H
#define INSTAR_CORE_WORLD_IMAGE_PARTS_H

#include "core/image_tree.h"
#include "core/object_image.h"
#include "core/pool_image.h"
#include "core/world_image.h"

typedef struct type_image {
    pool_image pool;
    schema *schema; /* that the rows were written with */
    const type_group *group;
    uint32_t group_count;
    unsigned observed; /* what its observers wanted */
    bool has_edges, has_unannounced, has_unsettled, has_unstarted;
} type_image;

/* One stored block, in which the attachments and the note follow the types. */
struct world_image {
    image_node node;     /* first, so that a pointer to it leads back here */
    uint32_t users;      /* the holders that may restore it; it pins its era while it has any */
    uint64_t string_era; /* zero while it pins none */
    uint64_t revived_in; /* the count of sweeps when its strings were last marked as in use */
    object_image objects;
    image_attachment *attachments;
    size_t attachment_count;
    void *note;
    size_t type_count;
    type_image types[]; /* by tag, from 1 */
};

/* It is made with the first image, and goes when the last has not been needed for a while. */
typedef struct image_store {
    block_store blocks;
    world_image *base;
    size_t used_images;
    uint64_t images_made, made_by_last_trim;
    uint32_t frames_since_trim;
    const world_image *fork; /* while a restore is being announced */
} image_store;

/* These give empty ones for a NULL image, and for a type that it does not know. */
const type_image *image_type(const world_image *image, uint32_t tag);
const object_image *image_objects(const world_image *image);

/* The image may be NULL. */
void image_store_set_base(instar_engine *engine, world_image *image);

#endif
