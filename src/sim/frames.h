/* Running frames and ticks, live or from a record, and who is told about them. */
#ifndef INSTAR_SIM_FRAMES_H
#define INSTAR_SIM_FRAMES_H

#include "base/array.h"
#include "sim/input.h"

/* All that a frame takes from outside. The commands are in order of tick and then of player, and
 * leave out the empty ones. A frame without ticks has, as those of tick 0, what its updates read.
 */
typedef struct frame_record {
    double seconds;
    double unspent; /* after this frame */
    uint32_t tick_count;
    const player_command *commands;
    size_t command_count;
    bool is_replayed;   /* it is being run from a record */
    bool is_incomplete; /* there was no memory for its commands, so it would not replay */
} frame_record;

/* The commands of one of a frame's ticks; NULL if `*count` is zero. */
const player_command *frame_commands_of(const frame_record *frame, uint32_t tick, size_t *count);

/* They are told in this order. */
typedef enum listener_name {
    LISTENER_NET,
    LISTENER_EDITOR,
    LISTENER_HISTORY,
    LISTENER_RECORDER,
    LISTENER_COUNT,
} listener_name;

/* Any member may be NULL. They run outside any callback and only in play mode, and may take a
 * snapshot but not run a frame. `frame` holds the commands read so far, until the call returns. */
typedef struct frame_listener {
    void (*before_frame)(instar_engine *engine, const frame_record *frame, void *user);
    /* What it reports as input, this tick reads. `tick` counts within the frame, from 0. */
    void (*before_tick)(instar_engine *engine, const frame_record *frame, uint32_t tick,
                        void *user);
    void (*after_tick)(instar_engine *engine, const frame_record *frame, uint32_t tick, void *user);
    void (*after_frame)(instar_engine *engine, const frame_record *frame, void *user);
    void *user;
} frame_listener;

/* Runs on either side of a frame's last tick, and may not change what is simulated. */
typedef struct tick_watcher {
    void (*before)(instar_engine *engine, void *user);
    void (*after)(instar_engine *engine, void *user);
    void *user;
} tick_watcher;

typedef struct frame_table {
    frame_listener listeners[LISTENER_COUNT];
    ARRAY(player_command) commands; /* of the live frame */
} frame_table;

/* A zeroed listener removes it. */
void frames_listen(instar_engine *engine, listener_name name, frame_listener listener);

/* These two need play mode, no callback running, and players from 1 to INSTAR_MAX_PLAYERS. They
 * leave the host's reported input alone, and whether it is a re-simulation to the caller.
 *
 * Runs a frame again. `ticks_done` is zero, unless the world is as `after_tick` saw it after that
 * many of the frame's ticks; then the rest of the frame runs, and there is no `before_frame`. */
void frames_run_recorded(instar_engine *engine, const frame_record *frame, uint32_t ticks_done);

/* Runs one tick without a frame around it, and tells no listener. */
void frames_run_tick(instar_engine *engine, const player_command *commands, size_t count);

#endif
