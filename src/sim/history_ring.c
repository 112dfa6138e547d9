#include "sim/history_ring.h"

#include "sim/snapshot.h"

uint64_t ring_captured_tick(const history_ring *ring, uint64_t tick) {
    while (!ring_at(ring, tick)->image) {
        tick--;
    }
    return tick;
}

static const world_image *image_before(const history_ring *ring, uint64_t tick) {
    return tick > ring->first ? ring_at(ring, ring_captured_tick(ring, tick - 1))->image : NULL;
}

static void drop_image(instar_engine *engine, history_ring *ring, uint64_t tick,
                       const world_image *neighbour) {
    history_entry *entry = ring_at(ring, tick);
    ring->image_bytes -= world_image_bytes_apart(entry->image, neighbour);
    world_image_release(engine, entry->image);
    entry->image = NULL;
}

static void drop_images_from(instar_engine *engine, history_ring *ring, uint64_t first) {
    for (uint64_t tick = ring->last_simulated + 1; tick-- > first;) {
        if (ring_at(ring, tick)->image) {
            drop_image(engine, ring, tick, image_before(ring, tick));
        }
    }
}

bool ring_pass(instar_engine *engine, history_ring *ring, frame_place next, reason *why) {
    uint64_t tick = instar_engine_time(engine).tick;
    if (!ARRAY_RESERVE(&engine->allocator, &ring->entries, ring->entries.count + 1)) {
        return refuse_out_of_memory(why);
    }
    if (ring_is_empty(ring)) {
        ring->array_start = ring->first = tick;
    } else {
        drop_images_from(engine, ring, tick);
    }
    ring->entries.count += tick - ring->array_start == ring->entries.count;
    *ring_at(ring, tick) = (history_entry){NULL, next};
    ring->current = ring->last_simulated = tick;
    return true;
}

bool ring_capture(instar_engine *engine, history_ring *ring, frame_place next, reason *why) {
    world_image *image = snapshot_capture(engine, why);
    if (!image || !ring_pass(engine, ring, next, why)) {
        world_image_release(engine, image);
        return false;
    }
    size_t bytes = world_image_bytes_apart(image, image_before(ring, ring->current));
    ring_at(ring, ring->current)->image = image;
    ring->image_bytes += bytes;
    ring->latest_bytes = ring->current > ring->first ? bytes : 0;
    return true;
}

void ring_drop_future(instar_engine *engine, history_ring *ring) {
    drop_images_from(engine, ring, ring->current + 1);
    ring->last_simulated = ring->current;
    ring->entries.count = ring->current - ring->array_start + 1;
    history_entry *entry = ring_at(ring, ring->current);
    frame_log_drop_after(&ring->log, entry->next);
    entry->next = (frame_place){frame_log_end(&ring->log), 0};
}

size_t ring_bytes(const history_ring *ring) {
    return ring->image_bytes + frame_log_bytes(&ring->log) +
           (ring_last(ring) - ring->first + 1) * sizeof(history_entry);
}

void ring_trim(instar_engine *engine, history_ring *ring, const instar_history_desc *limits) {
    frame_log_drop_before(&ring->log, ring_at(ring, ring->first)->next.frame);
    for (uint64_t tick = ring->first + 1; tick <= ring->current; tick++) {
        if (ring_last(ring) - tick < limits->ticks && ring_bytes(ring) <= limits->memory_budget) {
            break;
        }
        if (ring_at(ring, tick)->image) {
            drop_image(engine, ring, ring->first, ring_at(ring, tick)->image);
            ring->first = tick;
            frame_log_drop_before(&ring->log, ring_at(ring, tick)->next.frame);
        }
    }
    size_t dropped = ring->first - ring->array_start;
    if (dropped * 2 > ring->entries.count) {
        ARRAY_DROP_FIRST(&ring->entries, dropped);
        ring->array_start = ring->first;
    }
}

void ring_clear(instar_engine *engine, history_ring *ring) {
    if (!ring_is_empty(ring)) {
        drop_images_from(engine, ring, ring->first);
    }
    ring->entries.count = 0;
    frame_log_drop_before(&ring->log, frame_log_end(&ring->log));
}

void ring_free(instar_engine *engine, history_ring *ring) {
    ring_clear(engine, ring);
    ARRAY_FREE(&engine->allocator, &ring->entries);
    frame_log_free(&engine->allocator, &ring->log);
}
