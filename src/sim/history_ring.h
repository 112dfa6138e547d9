/* What the history holds: for each of a run of ticks, an image and its place among the frames. */
#ifndef INSTAR_SIM_HISTORY_RING_H
#define INSTAR_SIM_HISTORY_RING_H

#include "core/world_image.h"
#include "sim/frame_log.h"

#include <instar/history.h>

typedef struct history_entry {
    world_image *image; /* NULL past `last_simulated`, and where `bytes_per_tick` left it out */
    frame_place next;   /* what ran after it */
} history_entry;

/* A zeroed one is empty, and then the ticks mean nothing. Old entries leave the array in batches.
 */
typedef struct history_ring {
    ARRAY(history_entry) entries;
    uint64_t array_start; /* the tick of the array's first entry */
    uint64_t first, current, last_simulated;
    size_t image_bytes;  /* of the first image, and what each later one adds to the one before */
    size_t latest_bytes; /* that the latest capture added; zero for a first one */
    frame_log log;
} history_ring;

/* Makes the world the entry of its tick, which becomes the current and last simulated one. That is
 * a simulated tick, the one after those, or any if the ring is empty. */
bool ring_capture(instar_engine *engine, history_ring *ring, frame_place next, reason *why);

/* The same without an image, for any tick but the first. */
bool ring_pass(instar_engine *engine, history_ring *ring, frame_place next, reason *why);

/* The latest tick up to this one that has an image. The first has one. */
uint64_t ring_captured_tick(const history_ring *ring, uint64_t tick);

void ring_drop_future(instar_engine *engine, history_ring *ring);

/* Drops the oldest ticks, but not the current one, until the ring is within the limits. */
void ring_trim(instar_engine *engine, history_ring *ring, const instar_history_desc *limits);

void ring_clear(instar_engine *engine, history_ring *ring);
void ring_free(instar_engine *engine, history_ring *ring);

size_t ring_bytes(const history_ring *ring);

static inline bool ring_is_empty(const history_ring *ring) {
    return ring->entries.count == 0;
}

static inline uint64_t ring_last(const history_ring *ring) {
    return ring->array_start + ring->entries.count - 1;
}

static inline history_entry *ring_at(const history_ring *ring, uint64_t tick) {
    return &ring->entries.items[tick - ring->array_start];
}

#endif
