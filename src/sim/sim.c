/* Frames and ticks. */
#include "sim/sim.h"

#include "core/collection.h"
#include "core/engine.h"
#include "core/lifecycle.h"
#include "core/loans.h"
#include "core/observation.h"

#include <math.h>

enum {
    DEFAULT_TICKS_PER_SECOND = 60,
    DEFAULT_MAX_TICKS_PER_FRAME = 8,
    MOST_TICKS_PER_SECOND = 1000000,
};

/* Frame times that add up to a tick may fall short of it by rounding. This share of a tick is let
 * off. */
static const double tick_tolerance = 1e-9;

sim *sim_of(const instar_engine *engine) {
    return engine ? engine->modules[MODULE_SIM].state : NULL;
}

static void sim_destroy(instar_engine *engine, void *state) {
    sim *simulation = state;
    while (simulation->snapshots.count > 0) {
        instar_snapshot_destroy(engine,
                                simulation->snapshots.items[simulation->snapshots.count - 1]);
    }
    for (size_t i = 0; i < simulation->systems.count; i++) {
        memory_free(&engine->allocator, (char *)simulation->systems.items[i].desc.name);
    }
    ARRAY_FREE(&engine->allocator, &simulation->snapshots);
    ARRAY_FREE(&engine->allocator, &simulation->systems);
    event_table_free(&engine->allocator, &simulation->events);
    timer_table_free(&engine->allocator, &simulation->timers);
    method_table_free(&engine->allocator, &simulation->methods);
    memory_free(&engine->allocator, simulation);
}

bool sim_attach(instar_engine *engine, const instar_engine_desc *desc) {
    double rate = desc->ticks_per_second != 0 ? desc->ticks_per_second : DEFAULT_TICKS_PER_SECOND;
    if (!(rate >= 1.0 / MOST_TICKS_PER_SECOND && rate <= MOST_TICKS_PER_SECOND)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot create an engine: `ticks_per_second` must be above zero and at "
                           "most %d",
                           MOST_TICKS_PER_SECOND);
    }
    sim *simulation = memory_allocate_zeroed(&engine->allocator, 1, sizeof *simulation);
    if (!simulation) {
        return engine_out_of_memory(engine, "create an engine");
    }
    simulation->state.time.tick_seconds = 1 / rate;
    simulation->max_ticks_per_frame =
        desc->max_ticks_per_frame != 0 ? desc->max_ticks_per_frame : DEFAULT_MAX_TICKS_PER_FRAME;
    engine->modules[MODULE_SIM] = (engine_module){simulation, sim_destroy};
    instar_random_seed(engine, desc->seed);
    return true;
}

/* Between two ticks of one frame: what would have happened if a frame had ended there, apart from
 * its updates. Otherwise a slow frame would play differently from the same ticks stepped singly. */
static void pass_frame_end(instar_engine *engine) {
    lifecycle_start(engine); /* as before Update */
    lifecycle_start(engine); /* as before LateUpdate */
    observation_report_changes(engine);
}

static void run_frame(instar_engine *engine, uint32_t ticks, double seconds) {
    instar_time *time = &sim_of(engine)->state.time;
    loans_recall(engine);
    storage_close_loops(engine);
    if (engine->mode == INSTAR_MODE_PLAY) {
        time->frame++;
        time->frame_seconds = seconds;
        for (uint32_t i = 0; i < ticks; i++) {
            if (i > 0) {
                pass_frame_end(engine);
            }
            sim_of(engine)->between_ticks(engine);
            const tick_watcher *watcher = &sim_of(engine)->watcher;
            bool is_watched = watcher->before && i + 1 == ticks;
            if (is_watched) {
                watcher->before(engine, watcher->user);
            }
            time->tick++;
            timers_fire(engine);
            systems_run(engine, INSTAR_PHASE_FIXED_UPDATE, time->tick_seconds);
            observation_report_changes(engine);
            if (is_watched) {
                watcher->after(engine, watcher->user);
            }
            sim_of(engine)->between_ticks(engine);
        }
        systems_run(engine, INSTAR_PHASE_UPDATE, seconds);
        systems_run(engine, INSTAR_PHASE_LATE_UPDATE, seconds);
        observation_report_changes(engine);
    }
    collect_if_due(engine, events_mark);
}

bool instar_engine_step(instar_engine *engine) {
    if (!engine_check_no_callback(engine, "step")) {
        return false;
    }
    run_frame(engine, 1, sim_of(engine)->state.time.tick_seconds);
    return true;
}

bool instar_engine_advance(instar_engine *engine, double seconds) {
    if (!engine_check_no_callback(engine, "advance")) {
        return false;
    }
    if (!isfinite(seconds) || seconds < 0) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot advance: the time has to be finite and not negative");
    }
    sim *simulation = sim_of(engine);
    instar_time *time = &simulation->state.time;
    double ticks = 0;
    if (engine->mode == INSTAR_MODE_PLAY) {
        /* What is dropped never happened, for `Update` either, so both clocks stay together. */
        seconds = fmin(seconds, simulation->max_ticks_per_frame * time->tick_seconds);
        double due = time->unspent + seconds;
        ticks =
            fmin(floor(due / time->tick_seconds + tick_tolerance), simulation->max_ticks_per_frame);
        time->unspent = fmax(due - ticks * time->tick_seconds, 0);
    }
    run_frame(engine, (uint32_t)ticks, seconds);
    return true;
}

instar_time instar_engine_time(const instar_engine *engine) {
    return engine ? sim_of(engine)->state.time : (instar_time){0};
}
