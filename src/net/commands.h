/* A client's input on the wire, in the server's order of buttons and axes. */
#ifndef INSTAR_NET_COMMANDS_H
#define INSTAR_NET_COMMANDS_H

#include "base/bytes.h"
#include "net/protocol.h"

#include <instar/input.h>

enum {
    MOST_COMMANDS_SENT = 32,
};

/* The commands of recent or coming ticks. A zeroed one is empty. */
typedef struct command_ring {
    uint64_t ticks[TICKS_REMEMBERED];
    instar_input_command commands[TICKS_REMEMBERED];
} command_ring;

/* NULL if there is none. */
static inline const instar_input_command *command_at(const command_ring *ring, uint64_t tick) {
    return tick != 0 && ring->ticks[tick % TICKS_REMEMBERED] == tick
               ? &ring->commands[tick % TICKS_REMEMBERED]
               : NULL;
}

static inline void command_put(command_ring *ring, uint64_t tick,
                               const instar_input_command *command) {
    ring->ticks[tick % TICKS_REMEMBERED] = tick;
    ring->commands[tick % TICKS_REMEMBERED] = *command;
}

/* What a tick without a command of its own reads. */
static inline instar_input_command command_continued(instar_input_command command) {
    command.pressed = command.released = 0;
    command.is_present = true;
    return command;
}

/* Each is written as its difference from `other`. Reading fails on an axis that is not finite. */
void command_write(byte_writer *writer, const instar_input_command *command,
                   const instar_input_command *other);
instar_input_command command_read(byte_reader *reader, const instar_input_command *other);

#endif
