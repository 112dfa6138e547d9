/* Seeking and replaying. */
#include "sim/history.h"
#include "sim/snapshot.h"

#include <inttypes.h>

static bool check_tick(uint64_t tick, uint64_t first, uint64_t last, const char *which,
                       reason *why) {
    return (tick >= first && tick <= last) ||
           refuse(why, INSTAR_ERROR_ARGUMENT,
                  "there is no tick %" PRIu64 " among those %s, which are %" PRIu64 " to %" PRIu64,
                  tick, which, first, last);
}

static bool check_playing(const instar_engine *engine, reason *why) {
    return engine->mode == INSTAR_MODE_PLAY ||
           refuse(why, INSTAR_ERROR_REFUSED, "frames have to run, and the engine is in edit mode");
}

/* Runs the logged frames from the entry of one tick to that of the next. */
static void run_to(instar_engine *engine, history *past, uint64_t tick) {
    const history_ring *ring = &past->ring;
    frame_place goal = ring_at(ring, tick)->next;
    bool was_resimulating = engine->functions.is_resimulating;
    engine->functions.is_resimulating = past->is_replaying = true;
    for (frame_place place = ring_at(ring, tick - 1)->next;
         place.frame < goal.frame || place.ticks_done < goal.ticks_done;) {
        place = frame_log_step(engine, &ring->log, place);
    }
    engine->functions.is_resimulating = was_resimulating;
    past->is_replaying = false;
}

static bool replay(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    history_ring *ring = &past->ring;
    if (tick > ring->current && !history_update_current(engine, past, why)) {
        return false;
    }
    while (ring->current < tick) {
        run_to(engine, past, ring->current + 1);
        if (!history_keep_tick(engine, past, ring_at(ring, ring->current + 1)->next, why)) {
            history_forget(engine, past);
            return false;
        }
    }
    return true;
}

bool instar_history_replay(instar_engine *engine, uint64_t tick) {
    static const char action[] = "replay the history";
    history *past = history_open(engine, action);
    reason why;
    return past && ((check_tick(tick, past->ring.current, ring_last(&past->ring), "ahead", &why) &&
                     check_playing(engine, &why) && replay(engine, past, tick, &why)) ||
                    history_fail(engine, action, &why));
}

/* What has happened since the last tick is kept too, for a seek that comes back. */
static bool leave_the_present(instar_engine *engine, history *past, reason *why) {
    history_ring *ring = &past->ring;
    return past->is_rewound ||
           ring_capture(engine, ring, (frame_place){frame_log_end(&ring->log), 0}, why);
}

static void arrive(instar_engine *engine, history *past, uint64_t tick) {
    past->ring.current = tick;
    past->seen_restores = engine->restore_count;
    past->is_rewound = true;
    past->is_edited = false;
    history_watch_for_edits(engine, past);
}

/* To a simulated tick. The ring stays as it is. */
static bool go_to(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    uint64_t reached = ring_captured_tick(&past->ring, tick);
    if ((reached < tick && !check_playing(engine, why)) ||
        !snapshot_apply(engine, ring_at(&past->ring, reached)->image, why)) {
        return false;
    }
    while (reached < tick) {
        run_to(engine, past, ++reached);
    }
    arrive(engine, past, tick);
    return true;
}

static bool seek(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    const history_ring *ring = &past->ring;
    if (tick <= ring->last_simulated) {
        return leave_the_present(engine, past, why) && go_to(engine, past, tick, why);
    }
    return check_playing(engine, why) &&
           (ring->current == ring->last_simulated ||
            go_to(engine, past, ring->last_simulated, why)) &&
           replay(engine, past, tick, why);
}

bool instar_history_seek(instar_engine *engine, uint64_t tick) {
    static const char action[] = "seek in the history";
    history *past = history_open(engine, action);
    reason why;
    return past && ((check_tick(tick, past->ring.first, ring_last(&past->ring), "kept", &why) &&
                     seek(engine, past, tick, &why)) ||
                    history_fail(engine, action, &why));
}

/* For a tick that has no image: goes there and comes back. */
static world_image *fetch(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    uint64_t here = past->ring.current;
    world_image *present = snapshot_capture(engine, why);
    world_image *fetched = NULL;
    if (present && seek(engine, past, tick, why)) {
        fetched = snapshot_capture(engine, why);
        if (snapshot_apply(engine, present, why)) {
            arrive(engine, past, here);
            past->is_edited = true;
        } else {
            world_image_release(engine, fetched);
            fetched = NULL;
        }
    }
    world_image_release(engine, present);
    return fetched;
}

static world_image *image_of(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    const history_ring *ring = &past->ring;
    if (!check_tick(tick, ring->first, ring->last_simulated, "simulated", why)) {
        return NULL;
    }
    if (ring_at(ring, tick)->image) {
        return world_image_retain(ring_at(ring, tick)->image);
    }
    return tick == ring->current ? snapshot_capture(engine, why) : fetch(engine, past, tick, why);
}

instar_snapshot *instar_history_snapshot(instar_engine *engine, uint64_t tick) {
    static const char action[] = "get a snapshot from the history";
    history *past = history_open(engine, action);
    if (!past) {
        return NULL;
    }
    reason why;
    world_image *image = image_of(engine, past, tick, &why);
    if (!image) {
        history_fail(engine, action, &why);
        return NULL;
    }
    instar_snapshot *snapshot = snapshot_wrap(engine, image, action);
    world_image_release(engine, image);
    return snapshot;
}
