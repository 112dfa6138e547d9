/* Keeping the ring in step with the world. */
#include "sim/history.h"

#include "core/loans.h"
#include "sim/change_watch.h"
#include "sim/sim.h"
#include "sim/snapshot.h"

#include <inttypes.h>

enum {
    DEFAULT_TICKS = 600,
    DEFAULT_MEMORY_BUDGET = 256 << 20,
    MOST_TICKS_FOR_AN_IMAGE = 32,
};

static history *history_of(const instar_engine *engine) {
    return engine ? engine->modules[MODULE_HISTORY].state : NULL;
}

void history_forget(instar_engine *engine, history *past) {
    ring_clear(engine, &past->ring);
    past->is_rewound = false;
    past->is_in_frame = false;
}

bool history_passed_over(const instar_engine *engine, uint64_t tick) {
    const history *past = history_of(engine);
    return past && !ring_is_empty(&past->ring) && tick >= past->ring.first &&
           tick <= past->ring.last_simulated && !ring_at(&past->ring, tick)->image;
}

static bool is_entry_of_the_present(instar_engine *engine, const history_ring *ring) {
    instar_time now = instar_engine_time(engine);
    if (now.tick < ring->first || now.tick > ring->last_simulated) {
        return false;
    }
    uint64_t captured = ring_captured_tick(ring, now.tick);
    const world_image *image = ring_at(ring, captured)->image;
    const world_image *fork = world_image_fork(engine, image);
    return fork && snapshot_state(fork)->time.tick == captured &&
           (captured < now.tick || snapshot_state(image)->time.frame == now.frame);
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
        history_forget(engine, past);
    }
}

void history_watch_for_edits(instar_engine *engine, history *past) {
    if (past->limits.bytes_per_tick > 0) {
        past->signature = change_watch_begin(engine, DIRTY_FOR_HISTORY);
    }
}

static void look_for_edits(instar_engine *engine, history *past) {
    if (past->limits.bytes_per_tick > 0) {
        past->is_edited |= change_watch_saw_any(engine, DIRTY_FOR_HISTORY, past->signature);
    }
}

static bool enter(instar_engine *engine, history *past, frame_place next, bool needs_image,
                  reason *why) {
    if (!(needs_image ? ring_capture : ring_pass)(engine, &past->ring, next, why)) {
        return false;
    }
    past->is_edited &= !needs_image;
    history_watch_for_edits(engine, past);
    ring_trim(engine, &past->ring, &past->limits);
    return true;
}

bool history_update_current(instar_engine *engine, history *past, reason *why) {
    const history_ring *ring = &past->ring;
    look_for_edits(engine, past);
    if (!past->is_rewound) {
        return enter(engine, past, (frame_place){frame_log_end(&ring->log), 0}, true, why);
    }
    const history_entry *entry = ring_at(ring, ring->current);
    bool needs_image = entry->image || past->is_edited || past->limits.bytes_per_tick == 0;
    return enter(engine, past, entry->next, needs_image, why);
}

bool history_keep_tick(instar_engine *engine, history *past, frame_place next, reason *why) {
    const history_ring *ring = &past->ring;
    storage_close_loops(engine);
    loans_write_back_all(engine);
    uint64_t ticks = ring->current + 1 - ring_captured_tick(ring, ring->current);
    size_t allowance = past->limits.bytes_per_tick;
    bool needs_image = allowance == 0 || past->is_edited || ticks >= MOST_TICKS_FOR_AN_IMAGE ||
                       ticks >= ring->latest_bytes / allowance;
    return enter(engine, past, next, needs_image, why);
}

static void abandon_future(instar_engine *engine, history *past) {
    if (past->is_rewound) {
        ring_drop_future(engine, &past->ring);
        past->is_rewound = false;
    }
}

static void give_up(instar_engine *engine, history *past, const reason *why) {
    history_forget(engine, past);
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
    look_for_edits(engine, past);
    /* Here the world is most likely to have been set up or edited since it was captured. */
    bool is_fresh_start =
        ring_is_empty(&past->ring) || past->is_rewound || past->ring.first == past->ring.current;
    abandon_future(engine, past);
    reason why;
    past->is_in_frame = !is_fresh_start || history_update_current(engine, past, &why);
    if (!past->is_in_frame) {
        give_up(engine, past, &why);
    }
}

/* Another listener may have restored or run ticks since the frame began. */
static bool is_recording(instar_engine *engine, history *past, uint32_t new_ticks) {
    if (past->is_in_frame && (past->seen_restores != engine->restore_count ||
                              instar_engine_time(engine).tick != past->ring.current + new_ticks)) {
        history_forget(engine, past);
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
    frame_place next = {frame_log_end(&past->ring.log), tick + 1};
    if (!history_keep_tick(engine, past, next, &why)) {
        give_up(engine, past, &why);
    }
}

static bool keep_frame(instar_engine *engine, history *past, const frame_record *frame,
                       reason *why) {
    history_ring *ring = &past->ring;
    if (!frame_log_add(&engine->allocator, &ring->log, frame)) {
        return refuse_out_of_memory(why);
    }
    if (frame->tick_count > 0) {
        return history_keep_tick(engine, past, (frame_place){frame_log_end(&ring->log), 0}, why);
    }
    history_watch_for_edits(engine, past);
    ring_trim(engine, ring, &past->limits);
    /* Frames without ticks can fill the log, and only an image here lets them go. */
    return ring_bytes(ring) <= past->limits.memory_budget ||
           history_update_current(engine, past, why);
}

static void after_frame(instar_engine *engine, const frame_record *frame, void *user) {
    history *past = user;
    reason why;
    if (is_recording(engine, past, frame->tick_count > 0) &&
        !keep_frame(engine, past, frame, &why)) {
        give_up(engine, past, &why);
    }
    past->is_in_frame = false;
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
    if (!history_update_current(engine, past, why)) {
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

bool history_fail(instar_engine *engine, const char *action, const reason *why) {
    return engine_fail(engine, why->code, "cannot %s: %s", action, why->text);
}

bool instar_history_start(instar_engine *engine, const instar_history_desc *desc) {
    static const char action[] = "start the history";
    if (!engine_check_idle(engine, action) || (desc && !ENGINE_CHECK_DESC(engine, desc, action))) {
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
        return attach(engine, limits, &why) || history_fail(engine, action, &why);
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

history *history_open(instar_engine *engine, const char *action) {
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
    if (ring_is_empty(&past->ring) && !history_update_current(engine, past, &why)) {
        history_fail(engine, action, &why);
        return NULL;
    }
    return past;
}

bool instar_history_clear(instar_engine *engine) {
    history *past = history_open(engine, "clear the history");
    if (past) {
        history_forget(engine, past);
    }
    return past != NULL;
}

bool instar_history_abandon_future(instar_engine *engine) {
    history *past = history_open(engine, "abandon the future");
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
    return ring_is_empty(ring) ? (instar_history_range){.is_on = true,
                                                        .first_tick = now,
                                                        .current_tick = now,
                                                        .last_tick = now,
                                                        .last_simulated_tick = now,
                                                        .bytes = 0}
                               : (instar_history_range){.is_on = true,
                                                        .first_tick = ring->first,
                                                        .current_tick = ring->current,
                                                        .last_tick = ring_last(ring),
                                                        .last_simulated_tick = ring->last_simulated,
                                                        .bytes = ring_bytes(ring)};
}
