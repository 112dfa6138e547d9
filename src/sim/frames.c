#include "sim/frames.h"

#include "core/collection.h"
#include "core/engine.h"
#include "core/lifecycle.h"
#include "core/loans.h"
#include "core/observation.h"
#include "sim/sim.h"

#include <math.h>

/* Frame times that add up to a tick may fall short of it by rounding. This share of a tick is let
 * off. */
static const double tick_tolerance = 1e-9;

typedef enum frame_moment {
    BEFORE_FRAME,
    BEFORE_TICK,
    AFTER_TICK,
    AFTER_FRAME,
} frame_moment;

static size_t commands_before(const frame_record *frame, uint32_t tick) {
    size_t low = 0;
    for (size_t high = frame->command_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (frame->commands[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const player_command *frame_commands_of(const frame_record *frame, uint32_t tick, size_t *count) {
    size_t first = commands_before(frame, tick);
    *count = commands_before(frame, tick + 1) - first;
    return *count > 0 ? &frame->commands[first] : NULL;
}

void frames_listen(instar_engine *engine, listener_name name, frame_listener listener) {
    sim_of(engine)->frames.listeners[name] = listener;
}

static void tell(instar_engine *engine, frame_moment moment, const frame_record *frame,
                 uint32_t tick) {
    for (size_t i = 0; i < LISTENER_COUNT; i++) {
        const frame_listener *listener = &sim_of(engine)->frames.listeners[i];
        if (moment == BEFORE_FRAME && listener->before_frame) {
            listener->before_frame(engine, frame, listener->user);
        } else if (moment == BEFORE_TICK && listener->before_tick) {
            listener->before_tick(engine, frame, tick, listener->user);
        } else if (moment == AFTER_TICK && listener->after_tick) {
            listener->after_tick(engine, frame, tick, listener->user);
        } else if (moment == AFTER_FRAME && listener->after_frame) {
            listener->after_frame(engine, frame, listener->user);
        }
    }
}

/* Adds what the simulation reads now to the live frame's record. */
static void record_commands(instar_engine *engine, frame_record *frame, uint32_t tick) {
    sim *simulation = sim_of(engine);
    for (uint32_t player = 1; player <= simulation->input.player_count; player++) {
        player_command read = {tick, player, simulation->input.current[player - 1]};
        if (!input_command_is_empty(&read.command)) {
            frame->is_incomplete |=
                !ARRAY_PUSH(&engine->allocator, &simulation->frames.commands, read);
        }
    }
    frame->commands = simulation->frames.commands.items;
    frame->command_count = simulation->frames.commands.count;
}

static void read_live_commands(instar_engine *engine, frame_record *frame, uint32_t tick) {
    input_table *input = &sim_of(engine)->input;
    for (uint32_t player = 1; player <= input->player_count; player++) {
        input->current[player - 1] = input_take_reported(input, player);
    }
    record_commands(engine, frame, tick);
}

static void read_recorded_commands(instar_engine *engine, const frame_record *frame,
                                   uint32_t tick) {
    size_t count = 0;
    const player_command *commands = frame_commands_of(frame, tick, &count);
    input_show(&sim_of(engine)->input, commands, count);
}

/* The updates of a frame without ticks read what was last held, and no press a second time. */
static void carry_commands(instar_engine *engine, frame_record *frame) {
    input_table *input = &sim_of(engine)->input;
    for (uint32_t i = 0; i < input->player_count; i++) {
        input->current[i].pressed = input->current[i].released = 0;
    }
    record_commands(engine, frame, 0);
}

/* Between two ticks of one frame: what would have happened if a frame had ended there, apart from
 * its updates. Otherwise a slow frame would play differently from the same ticks stepped singly. */
static void pass_frame_end(instar_engine *engine) {
    lifecycle_start(engine); /* as before Update */
    lifecycle_start(engine); /* as before LateUpdate */
    observation_report_changes(engine);
}

static void run_tick(instar_engine *engine, bool is_last) {
    sim *simulation = sim_of(engine);
    simulation->between_ticks(engine);
    const tick_watcher *watcher = &simulation->watcher;
    bool is_watched = watcher->before && is_last;
    if (is_watched) {
        watcher->before(engine, watcher->user);
    }
    simulation->state.time.tick++;
    timers_fire(engine);
    systems_run(engine, INSTAR_PHASE_FIXED_UPDATE, simulation->state.time.tick_seconds);
    observation_report_changes(engine);
    if (is_watched) {
        watcher->after(engine, watcher->user);
    }
    simulation->between_ticks(engine);
}

static void run_ticks(instar_engine *engine, frame_record *frame, uint32_t first) {
    for (uint32_t tick = first; tick < frame->tick_count; tick++) {
        tell(engine, BEFORE_TICK, frame, tick);
        if (frame->is_replayed) {
            read_recorded_commands(engine, frame, tick);
        } else {
            read_live_commands(engine, frame, tick);
        }
        run_tick(engine, tick + 1 == frame->tick_count);
        if (tick + 1 < frame->tick_count) {
            pass_frame_end(engine);
        }
        tell(engine, AFTER_TICK, frame, tick);
    }
}

static void run_updates(instar_engine *engine, frame_record *frame) {
    if (frame->tick_count == 0 && !frame->is_replayed) {
        carry_commands(engine, frame);
    }
    if (!frame->is_incomplete) {
        input_show_sum(&sim_of(engine)->input, frame->commands, frame->command_count,
                       frame->tick_count > 0 ? frame->tick_count - 1 : 0);
    }
    systems_run(engine, INSTAR_PHASE_UPDATE, frame->seconds);
    systems_run(engine, INSTAR_PHASE_LATE_UPDATE, frame->seconds);
    observation_report_changes(engine);
}

static void settle(instar_engine *engine) {
    loans_recall(engine);
    storage_close_loops(engine);
}

static void run_frame(instar_engine *engine, frame_record frame, uint32_t ticks_done) {
    sim *simulation = sim_of(engine);
    settle(engine);
    if (engine->mode == INSTAR_MODE_PLAY) {
        if (ticks_done == 0) {
            tell(engine, BEFORE_FRAME, &frame, 0);
            simulation->state.time.frame++;
        }
        simulation->state.time.frame_seconds = frame.seconds;
        simulation->state.time.unspent = frame.unspent;
        if (!frame.is_replayed) {
            simulation->frames.commands.count = 0;
        }
        run_ticks(engine, &frame, ticks_done);
        run_updates(engine, &frame);
        tell(engine, AFTER_FRAME, &frame, 0);
    }
    collect_if_due(engine, events_mark);
}

void frames_run_recorded(instar_engine *engine, const frame_record *frame, uint32_t ticks_done) {
    frame_record replayed = *frame;
    replayed.is_replayed = true;
    run_frame(engine, replayed, ticks_done);
}

void frames_run_tick(instar_engine *engine, const player_command *commands, size_t count) {
    settle(engine);
    input_show(&sim_of(engine)->input, commands, count);
    run_tick(engine, true);
    pass_frame_end(engine);
}

bool instar_engine_step(instar_engine *engine) {
    if (!engine_check_no_callback(engine, "step")) {
        return false;
    }
    instar_time time = instar_engine_time(engine);
    frame_record frame = {.seconds = time.tick_seconds, .unspent = time.unspent, .tick_count = 1};
    run_frame(engine, frame, 0);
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
    instar_time time = instar_engine_time(engine);
    uint32_t most_ticks = sim_of(engine)->max_ticks_per_frame;
    /* What is dropped never happened, for `Update` either, so both clocks stay together. */
    frame_record frame = {.seconds = fmin(seconds, most_ticks * time.tick_seconds)};
    double due = time.unspent + frame.seconds;
    double ticks = fmin(floor(due / time.tick_seconds + tick_tolerance), most_ticks);
    frame.tick_count = (uint32_t)ticks;
    frame.unspent = fmax(due - ticks * time.tick_seconds, 0);
    run_frame(engine, frame, 0);
    return true;
}
