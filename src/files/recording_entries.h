/* The entries of a recording, each of which is one item; docs/saves.md gives the format. */
#ifndef INSTAR_FILES_RECORDING_ENTRIES_H
#define INSTAR_FILES_RECORDING_ENTRIES_H

#include "files/blocks.h"
#include "sim/frames.h"
#include "sim/script_prints.h"

#include <instar/recording.h>

typedef enum entry_kind {
    ENTRY_START,   /* the first, and only there */
    ENTRY_SCRIPTS, /* the loaded scripts, from here on */
    ENTRY_NAMES,   /* of the buttons and axes, from here on */
    ENTRY_WORLD,   /* a save game */
    ENTRY_FRAME,
    ENTRY_TICK,  /* one for each tick of the frame; a frame without ticks has one all the same */
    ENTRY_CHECK, /* of the world after a tick; after a frame's last one, its updates have run */
    ENTRY_END,
} entry_kind;

enum {
    MOST_TICKS_IN_A_FRAME = 1 << 16,
};

/* The texts point into the reader's block. */
typedef struct recording_entry {
    entry_kind kind;
    union {
        struct {
            uint64_t seed;
            double tick_seconds;
            instar_text scene, release;
        } start;
        struct {
            size_t count;
            byte_reader list; /* a name and a hash for each */
        } scripts;
        struct {
            size_t button_count, axis_count;
            instar_text buttons[INSTAR_MAX_BUTTONS], axes[INSTAR_MAX_AXES];
        } names;
        instar_text world;
        frame_record frame; /* without its commands */
        struct {
            size_t count;
            player_command commands[INSTAR_MAX_PLAYERS];
        } tick;
        uint64_t checksum;
    } as;
} recording_entry;

void entry_write_start(block_writer *blocks, const instar_recording_desc *desc,
                       double tick_seconds);
void entry_write_scripts(block_writer *blocks, const script_prints *prints);
void entry_write_names(block_writer *blocks, const input_names *names);
void entry_write_world(block_writer *blocks, const byte_writer *save_game);
void entry_write_frame(block_writer *blocks, const frame_record *frame);
void entry_write_tick(block_writer *blocks, const player_command *commands, size_t count);
void entry_write_check(block_writer *blocks, uint64_t checksum);
void entry_write_end(block_writer *blocks);

/* False at the end of the file, and if the reader fails. */
bool entry_read(block_reader *blocks, recording_entry *entry);

#endif
