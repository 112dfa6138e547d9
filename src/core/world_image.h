/* A copy of everything that core holds as state, and of tables that higher layers attach.
 *
 * The engine keeps a base: the image that was last taken or restored. The marks for snapshots say
 * where the world has left it, so taking and restoring both cost what has changed. All of this
 * needs an idle engine. */
#ifndef INSTAR_CORE_WORLD_IMAGE_H
#define INSTAR_CORE_WORLD_IMAGE_H

#include "core/frozen.h"
#include "core/world_parts.h"

typedef struct world_image world_image;

typedef struct image_attachment {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    frozen_table table;
} image_attachment;

/* Taking one has three steps, and the world may not change between them. The first two can fail for
 * lack of memory. Release an image that was begun, finished or not. `note` is copied. */
world_image *world_image_begin(instar_engine *engine, size_t most_attachments, const void *note,
                               size_t note_size);
bool world_image_attach(instar_engine *engine, world_image *image, const char *name,
                        live_table table);
void world_image_finish(instar_engine *engine, world_image *image);

world_image *world_image_retain(world_image *image);
void world_image_release(instar_engine *engine, world_image *image); /* it may be NULL */

const void *world_image_note(const world_image *image);

/* NULL past the last. */
const image_attachment *world_image_attachment(const world_image *image, size_t position);

/* An empty table if there is none, or if the image is NULL. */
const frozen_table *world_image_find(const world_image *image, const char *name);

/* The memory that `image` holds and `other`, which may be NULL, does not. */
size_t world_image_bytes_apart(const world_image *image, const world_image *other);

/* NULL if there is none. */
const world_image *world_image_base(const instar_engine *engine);

/* The latest image on the way to both this one and the present world. NULL if there is none. */
const world_image *world_image_fork(const instar_engine *engine, const world_image *image);

/* All or nothing, and no callback runs. */
bool world_image_restore(instar_engine *engine, world_image *image, reason *why);

/* Builds the world that the image stands for under today's schemas, prepared for a swap. Free the
 * parts even if this fails. */
bool world_image_thaw(instar_engine *engine, const world_image *image, world_parts *parts,
                      reason *why);

/* Tells of a restore to the image, or with NULL to a world that has no past in this engine. */
void world_images_announce(instar_engine *engine, world_image *image);

/* For `after_restore`, while `storage.is_announcing`. The fork is where the world that was left and
 * the one that was restored parted ways: a handle minted since may come to name something else.
 * This gives the stamp that the handle's slot had then, or NO_STAMP if there was none. */
uint32_t world_images_stamp_at_fork(const instar_engine *engine, uint64_t handle);

/* True if it is known that no handle with the tag has been minted since the fork. */
bool world_images_share_tag(const instar_engine *engine, uint32_t tag);

/* The first component whose row has left the base without a mark. Its type is NULL if none has. */
component_place world_images_find_unmarked_write(const instar_engine *engine);

/* Once a frame: gives back memory that has not been needed for a while. */
void world_images_age(instar_engine *engine);

/* Gives back at once all the memory that no image needs. */
void world_images_trim(instar_engine *engine);

#endif
