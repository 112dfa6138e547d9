/* The frames that the history can run again, numbered from the first that it ever held. */
#ifndef INSTAR_SIM_FRAME_LOG_H
#define INSTAR_SIM_FRAME_LOG_H

#include "sim/frames.h"

/* A place between two frames, or after some of a frame's ticks. */
typedef struct frame_place {
    uint64_t frame;
    uint32_t ticks_done;
} frame_place;

typedef struct logged_frame {
    double seconds, unspent;
    uint64_t first_command;
    uint32_t tick_count, command_count;
    bool is_cut; /* the world went another way after these ticks, so its updates never ran */
} logged_frame;

/* A zeroed one is empty. Old items leave the arrays in batches. */
typedef struct frame_log {
    ARRAY(logged_frame) frames;
    ARRAY(player_command) commands;
    uint64_t frames_gone, commands_gone;
    uint64_t first; /* that is still needed */
} frame_log;

bool frame_log_add(const instar_allocator *allocator, frame_log *log, const frame_record *frame);
void frame_log_free(const instar_allocator *allocator, frame_log *log);

void frame_log_drop_before(frame_log *log, uint64_t frame);
void frame_log_drop_after(frame_log *log, frame_place place);

/* Of the frames that are needed. */
size_t frame_log_bytes(const frame_log *log);

/* Runs the next tick, with its frame's updates if it is the last, or a frame without ticks. */
frame_place frame_log_step(instar_engine *engine, const frame_log *log, frame_place place);

static inline uint64_t frame_log_end(const frame_log *log) {
    return log->frames_gone + log->frames.count;
}

#endif
