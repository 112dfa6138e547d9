/* A recording that has been opened, shared by the two halves of playing one. */
#ifndef INSTAR_FILES_REPLAY_H
#define INSTAR_FILES_REPLAY_H

#include "files/replay_input.h"

typedef struct tick_check {
    uint32_t tick; /* of its frame */
    uint64_t checksum;
} tick_check;

struct instar_replay {
    instar_allocator allocator;
    char *name;
    text_buffer file;

    /* replay_open.c finds these by reading the whole file. */
    instar_replay_info info;
    script_prints last_scripts;
    uint64_t world_count;

    /* replay_play.c */
    instar_engine *engine; /* only compared; NULL until it has begun */
    block_reader blocks;
    recording_entry entry; /* the next one */
    bool has_entry;
    input_map inputs;
    ARRAY(player_command) commands;
    ARRAY(tick_check) checks;
    size_t next_check;
    uint64_t worlds_passed;
    uint64_t unverified_tick; /* the first since the latest checksum that agreed */
    bool is_comparing;
    instar_replay_status status;
};

#endif
