#include "sim/frame_log.h"

#include "sim/sim.h"

static logged_frame *frame_at(const frame_log *log, uint64_t frame) {
    return &log->frames.items[frame - log->frames_gone];
}

/* The place in `commands` of those of this frame and all later ones. */
static size_t commands_from(const frame_log *log, uint64_t frame) {
    return frame < frame_log_end(log) ? frame_at(log, frame)->first_command - log->commands_gone
                                      : log->commands.count;
}

bool frame_log_add(const instar_allocator *allocator, frame_log *log, const frame_record *frame) {
    logged_frame logged = {.seconds = frame->seconds,
                           .unspent = frame->unspent,
                           .first_command = log->commands_gone + log->commands.count,
                           .tick_count = frame->tick_count,
                           .command_count = (uint32_t)frame->command_count};
    if (frame->is_incomplete ||
        !ARRAY_RESERVE(allocator, &log->commands, log->commands.count + frame->command_count) ||
        !ARRAY_PUSH(allocator, &log->frames, logged)) {
        return false;
    }
    for (size_t i = 0; i < frame->command_count; i++) {
        log->commands.items[log->commands.count++] = frame->commands[i];
    }
    return true;
}

void frame_log_free(const instar_allocator *allocator, frame_log *log) {
    ARRAY_FREE(allocator, &log->frames);
    ARRAY_FREE(allocator, &log->commands);
}

void frame_log_drop_before(frame_log *log, uint64_t frame) {
    log->first = frame;
    size_t frames = frame - log->frames_gone;
    if (frames * 2 <= log->frames.count) {
        return;
    }
    size_t commands = commands_from(log, frame);
    if (commands > 0) {
        ARRAY_DROP_FIRST(&log->commands, commands);
    }
    ARRAY_DROP_FIRST(&log->frames, frames);
    log->commands_gone += commands;
    log->frames_gone = frame;
}

void frame_log_drop_after(frame_log *log, frame_place place) {
    uint64_t end = place.frame + (place.ticks_done > 0);
    if (place.ticks_done > 0) {
        frame_at(log, place.frame)->tick_count = place.ticks_done;
        frame_at(log, place.frame)->is_cut = true;
    }
    log->commands.count = commands_from(log, end);
    log->frames.count = end - log->frames_gone;
}

size_t frame_log_bytes(const frame_log *log) {
    return (frame_log_end(log) - log->first) * sizeof(logged_frame) +
           (log->commands.count - commands_from(log, log->first)) * sizeof(player_command);
}

/* As the frame would, so that a replay can stop inside one. */
static void run_tick_alone(instar_engine *engine, const frame_record *frame, uint32_t tick) {
    instar_time *time = &sim_of(engine)->state.time;
    time->frame += tick == 0;
    time->frame_seconds = frame->seconds;
    time->unspent = frame->unspent;
    size_t count = 0;
    const player_command *commands = frame_commands_of(frame, tick, &count);
    frames_run_tick(engine, commands, count);
}

frame_place frame_log_step(instar_engine *engine, const frame_log *log, frame_place place) {
    const logged_frame *logged = frame_at(log, place.frame);
    frame_record frame = {.seconds = logged->seconds,
                          .unspent = logged->unspent,
                          .tick_count = logged->tick_count,
                          .command_count = logged->command_count};
    if (logged->command_count > 0) {
        frame.commands = log->commands.items + commands_from(log, place.frame);
    }
    bool is_last = place.ticks_done + 1 >= logged->tick_count;
    if (is_last && !logged->is_cut) {
        frames_run_recorded(engine, &frame, place.ticks_done);
    } else {
        run_tick_alone(engine, &frame, place.ticks_done);
    }
    return is_last ? (frame_place){place.frame + 1, 0}
                   : (frame_place){place.frame, place.ticks_done + 1};
}
