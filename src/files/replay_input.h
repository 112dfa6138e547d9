/* Matching a recording's buttons and axes to the game's, by name. */
#ifndef INSTAR_FILES_REPLAY_INPUT_H
#define INSTAR_FILES_REPLAY_INPUT_H

#include "files/recording_entries.h"

/* For each recorded button and axis, its place among the engine's plus one. A zeroed one maps
 * nothing. */
typedef struct input_map {
    uint8_t buttons[INSTAR_MAX_BUTTONS], axes[INSTAR_MAX_AXES];
} input_map;

/* Takes an entry of names, and warns, in the recording's `name`, of those that the game lacks. */
void input_map_update(input_map *map, instar_engine *engine, const recording_entry *entry,
                      const char *name);

instar_input_command input_map_apply(const input_map *map, const instar_engine *engine,
                                     const instar_input_command *recorded);

#endif
