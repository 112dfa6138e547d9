/* Keeping the ring in step with the world, and moving about in it. */
#include "core/loans.h"
#include "sim/history_ring.h"
#include "sim/sim.h"
#include "sim/snapshot.h"

#include <inttypes.h>

enum {
    DEFAULT_TICKS = 600,
    DEFAULT_MEMORY_BUDGET = 256 << 20,
};

typedef struct history {
    instar_history_desc limits;
    history_ring ring;
    uint64_t seen_restores;
    bool is_rewound;   /* the frames after the current entry are its future, and have not run */
    bool is_in_frame;  /* that is being recorded */
    bool is_replaying; /* so the frames that run are in the log already */
    bool has_warned;
} history;

static history *history_of(const instar_engine *engine) {
    return engine ? engine->modules[MODULE_HISTORY].state : NULL;
}

static void forget(instar_engine *engine, history *past) {
    ring_clear(engine, &past->ring);
    past->is_rewound = false;
    past->is_in_frame = false;
}

static bool is_entry_of_the_present(instar_engine *engine, const history_ring *ring) {
    instar_time now = instar_engine_time(engine);
    if (now.tick < ring->first || now.tick > ring->last_simulated) {
        return false;
    }
    const world_image *image = ring_at(ring, now.tick)->image;
    const world_image *fork = world_image_fork(engine, image);
    return fork && snapshot_state(fork)->time.tick == now.tick &&
           snapshot_state(image)->time.frame == now.frame;
}

/* Others may restore, load and run ticks. That is a seek if it leads to one of the ring's ticks. */
static void follow_the_world(instar_engine *engine, history *past) {
    uint64_t tick = instar_engine_time(engine).tick;
    bool is_restored = past->seen_restores != engine->restore_count;
    past->seen_restores = engine->restore_count;
    if (ring_is_empty(&past->ring) || (!is_restored && tick == past->ring.current)) {
        return;
    }
    if (is_restored && is_entry_of_the_present(engine, &past->ring)) {
        past->ring.current = tick;
        past->is_rewound = true;
    } else {
        forget(engine, past);
    }
}

/* Brings the current entry up to date with what has happened since its tick. */
static bool capture_present(instar_engine *engine, history *past, reason *why) {
    history_ring *ring = &past->ring;
    frame_place next = past->is_rewound ? ring_at(ring, ring->current)->next
                                        : (frame_place){frame_log_end(&ring->log), 0};
    if (!ring_capture(engine, ring, next, why)) {
        return false;
    }
    ring_trim(engine, ring, &past->limits);
    return true;
}

static void abandon_future(instar_engine *engine, history *past) {
    if (past->is_rewound) {
        ring_drop_future(engine, &past->ring);
        past->is_rewound = false;
    }
}

static void give_up(instar_engine *engine, history *past, const reason *why) {
    forget(engine, past);
    if (!past->has_warned) {
        past->has_warned = true;
        engine_log(engine, INSTAR_LOG_WARNING,
                   "the history could not keep tick %" PRIu64 ", and starts again: %s (this is "
                   "said once)",
                   instar_engine_time(engine).tick, why->text);
    }
}

static void before_frame(instar_engine *engine, const frame_record *frame, void *user) {
    (void)frame;
    history *past = user;
    if (past->is_replaying) {
        return;
    }
    follow_the_world(engine, past);
    /* Here the world is most likely to have been set up or edited since it was captured. */
    bool is_fresh_start =
        ring_is_empty(&past->ring) || past->is_rewound || past->ring.first == past->ring.current;
    abandon_future(engine, past);
    reason why;
    past->is_in_frame = !is_fresh_start || capture_present(engine, past, &why);
    if (!past->is_in_frame) {
        give_up(engine, past, &why);
    }
}

/* Another listener may have restored or run ticks since the frame began. */
static bool is_recording(instar_engine *engine, history *past, uint32_t new_ticks) {
    if (past->is_in_frame && (past->seen_restores != engine->restore_count ||
                              instar_engine_time(engine).tick != past->ring.current + new_ticks)) {
        forget(engine, past);
    }
    return past->is_in_frame;
}

static void after_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                       void *user) {
    history *past = user;
    if (tick + 1 == frame->tick_count || !is_recording(engine, past, 1)) {
        return;
    }
    reason why;
    storage_close_loops(engine);
    loans_write_back_all(engine);
    if (ring_capture(engine, &past->ring, (frame_place){frame_log_end(&past->ring.log), tick + 1},
                     &why)) {
        ring_trim(engine, &past->ring, &past->limits);
    } else {
        give_up(engine, past, &why);
    }
}

static void after_frame(instar_engine *engine, const frame_record *frame, void *user) {
    history *past = user;
    if (!is_recording(engine, past, frame->tick_count > 0)) {
        return;
    }
    past->is_in_frame = false;
    reason why;
    storage_close_loops(engine);
    loans_write_back_all(engine);
    if (!frame_log_add(&engine->allocator, &past->ring.log, frame)) {
        refuse_out_of_memory(&why);
        give_up(engine, past, &why);
    } else if (frame->tick_count == 0) {
        ring_trim(engine, &past->ring, &past->limits);
    } else if (!capture_present(engine, past, &why)) {
        give_up(engine, past, &why);
    }
}

static void destroy(instar_engine *engine, void *state) {
    history *past = state;
    frames_listen(engine, LISTENER_HISTORY, (frame_listener){0});
    ring_free(engine, &past->ring);
    memory_free(&engine->allocator, past);
    engine->modules[MODULE_HISTORY] = (engine_module){0};
    world_images_trim(engine);
}

static bool attach(instar_engine *engine, instar_history_desc limits, reason *why) {
    history *past = memory_allocate_zeroed(&engine->allocator, 1, sizeof *past);
    if (!past) {
        return refuse_out_of_memory(why);
    }
    *past = (history){.limits = limits, .seen_restores = engine->restore_count};
    if (!capture_present(engine, past, why)) {
        destroy(engine, past);
        return false;
    }
    engine->modules[MODULE_HISTORY] = (engine_module){past, destroy};
    frames_listen(engine, LISTENER_HISTORY,
                  (frame_listener){.before_frame = before_frame,
                                   .after_tick = after_tick,
                                   .after_frame = after_frame,
                                   .user = past});
    return true;
}

static bool fail(instar_engine *engine, const char *action, const reason *why) {
    return engine_fail(engine, why->code, "cannot %s: %s", action, why->text);
}

bool instar_history_start(instar_engine *engine, const instar_history_desc *desc) {
    static const char action[] = "start the history";
    if (!engine_check_idle(engine, action)) {
        return false;
    }
    instar_history_desc limits = desc ? *desc : (instar_history_desc){0};
    limits.ticks = limits.ticks != 0 ? limits.ticks : DEFAULT_TICKS;
    limits.memory_budget = limits.memory_budget != 0 ? limits.memory_budget : DEFAULT_MEMORY_BUDGET;
    if (limits.ticks > INSTAR_MAX_HISTORY_TICKS) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot %s: `ticks` is %" PRIu32 ", and the limit is %d", action,
                           limits.ticks, INSTAR_MAX_HISTORY_TICKS);
    }
    history *past = history_of(engine);
    reason why;
    if (!past) {
        return attach(engine, limits, &why) || fail(engine, action, &why);
    }
    past->limits = limits;
    if (!ring_is_empty(&past->ring)) {
        ring_trim(engine, &past->ring, &limits);
    }
    world_images_trim(engine);
    return true;
}

bool instar_history_stop(instar_engine *engine) {
    if (!engine_check_idle(engine, "stop the history")) {
        return false;
    }
    if (history_of(engine)) {
        destroy(engine, history_of(engine));
    }
    return true;
}

/* The history, in step with the world and not empty. NULL on failure. */
static history *open_history(instar_engine *engine, const char *action) {
    if (!engine_check_idle(engine, action)) {
        return NULL;
    }
    history *past = history_of(engine);
    if (!past) {
        engine_fail(engine, INSTAR_ERROR_REFUSED,
                    "cannot %s: the history is off; start it with instar_history_start", action);
        return NULL;
    }
    follow_the_world(engine, past);
    reason why;
    if (ring_is_empty(&past->ring) && !capture_present(engine, past, &why)) {
        fail(engine, action, &why);
        return NULL;
    }
    return past;
}

bool instar_history_clear(instar_engine *engine) {
    history *past = open_history(engine, "clear the history");
    if (past) {
        forget(engine, past);
    }
    return past != NULL;
}

bool instar_history_abandon_future(instar_engine *engine) {
    history *past = open_history(engine, "abandon the future");
    if (past) {
        abandon_future(engine, past);
    }
    return past != NULL;
}

instar_history_range instar_history_get_range(instar_engine *engine) {
    history *past = history_of(engine);
    if (!past) {
        return (instar_history_range){0};
    }
    if (!past->is_in_frame && !past->is_replaying && engine->callback_depth == 0 &&
        engine->seal_depth == 0) {
        follow_the_world(engine, past);
    }
    const history_ring *ring = &past->ring;
    uint64_t now = instar_engine_time(engine).tick;
    return ring_is_empty(ring) ? (instar_history_range){true, now, now, now, now, 0}
                               : (instar_history_range){true,
                                                        ring->first,
                                                        ring->current,
                                                        ring_last(ring),
                                                        ring->last_simulated,
                                                        ring_bytes(ring)};
}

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

static bool replay_one_tick(instar_engine *engine, history *past, reason *why) {
    history_ring *ring = &past->ring;
    frame_place goal = ring_at(ring, ring->current + 1)->next;
    for (frame_place place = ring_at(ring, ring->current)->next;
         place.frame < goal.frame || place.ticks_done < goal.ticks_done;) {
        place = frame_log_step(engine, &ring->log, place);
    }
    storage_close_loops(engine);
    loans_write_back_all(engine);
    if (!ring_capture(engine, ring, goal, why)) {
        forget(engine, past);
        return false;
    }
    ring_trim(engine, ring, &past->limits);
    return true;
}

static bool replay(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    if (tick == past->ring.current) {
        return true;
    }
    bool is_replayed = capture_present(engine, past, why);
    bool was_resimulating = engine->functions.is_resimulating;
    engine->functions.is_resimulating = past->is_replaying = true;
    while (is_replayed && past->ring.current < tick) {
        is_replayed = replay_one_tick(engine, past, why);
    }
    engine->functions.is_resimulating = was_resimulating;
    past->is_replaying = false;
    return is_replayed;
}

bool instar_history_replay(instar_engine *engine, uint64_t tick) {
    static const char action[] = "replay the history";
    history *past = open_history(engine, action);
    reason why;
    return past && ((check_tick(tick, past->ring.current, ring_last(&past->ring), "ahead", &why) &&
                     check_playing(engine, &why) && replay(engine, past, tick, &why)) ||
                    fail(engine, action, &why));
}

static bool seek(instar_engine *engine, history *past, uint64_t tick, reason *why) {
    history_ring *ring = &past->ring;
    uint64_t simulated = tick < ring->last_simulated ? tick : ring->last_simulated;
    if (simulated < tick && !check_playing(engine, why)) {
        return false;
    }
    /* What has happened since the last tick is kept too, for a seek that comes back. */
    if (!past->is_rewound &&
        !ring_capture(engine, ring, (frame_place){frame_log_end(&ring->log), 0}, why)) {
        return false;
    }
    bool replays_from_here = simulated < tick && simulated == ring->current;
    if (!replays_from_here && !snapshot_apply(engine, ring_at(ring, simulated)->image, why)) {
        return false;
    }
    past->seen_restores = engine->restore_count;
    past->is_rewound = true;
    ring->current = simulated;
    return replay(engine, past, tick, why);
}

bool instar_history_seek(instar_engine *engine, uint64_t tick) {
    static const char action[] = "seek in the history";
    history *past = open_history(engine, action);
    reason why;
    return past && ((check_tick(tick, past->ring.first, ring_last(&past->ring), "kept", &why) &&
                     seek(engine, past, tick, &why)) ||
                    fail(engine, action, &why));
}

instar_snapshot *instar_history_snapshot(instar_engine *engine, uint64_t tick) {
    static const char action[] = "get a snapshot from the history";
    history *past = open_history(engine, action);
    if (!past) {
        return NULL;
    }
    reason why;
    if (!check_tick(tick, past->ring.first, past->ring.last_simulated, "simulated", &why)) {
        fail(engine, action, &why);
        return NULL;
    }
    return snapshot_wrap(engine, ring_at(&past->ring, tick)->image, action);
}
