/* What the host has reported, and the commands that the simulation reads. Neither is state: every
 * frame sets the commands before it runs any code, so snapshots hold none of this. */
#ifndef INSTAR_SIM_INPUT_H
#define INSTAR_SIM_INPUT_H

#include "sim/input_names.h"

typedef struct player_command {
    uint32_t tick; /* of its frame, from 0 */
    uint32_t player;
    instar_input_command command;
} player_command;

/* The bits are those of key_list_match. */
typedef struct keys_down {
    uint8_t buttons[INSTAR_MAX_BUTTONS];
    uint8_t positive[INSTAR_MAX_AXES], negative[INSTAR_MAX_AXES];
} keys_down;

/* The arrays are indexed by player, less one. */
typedef struct input_table {
    input_names names;
    uint32_t player_count; /* all later ones are zero */
    instar_input_command current[INSTAR_MAX_PLAYERS];
    instar_input_command reported[INSTAR_MAX_PLAYERS];
    keys_down keys[INSTAR_MAX_PLAYERS];
} input_table;

/* The command that the player's next tick would read. Presses and releases are given only once. */
instar_input_command input_take_reported(input_table *input, uint32_t player);

/* Makes these the commands that the simulation reads, and every other player absent. */
void input_show(input_table *input, const player_command *commands, size_t count);

/* The same for the commands of several ticks, of which the last is `last_tick`: that one's, with
 * the presses and releases of all. */
void input_show_sum(input_table *input, const player_command *commands, size_t count,
                    uint32_t last_tick);

static inline bool input_command_is_empty(const instar_input_command *given) {
    return !given->is_present && given->released == 0 && given->pressed == 0;
}

#endif
