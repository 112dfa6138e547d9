/* Clients' commands. Each names its tick, and comes several times over. */
#include "net/server.h"

#include "sim/sim.h"

enum {
    TICKS_TO_HOLD_ON = 60, /* without a command, before everything is let go */
};

static void take_command(connection *peer, uint64_t tick, const instar_input_command *command) {
    uint64_t now = instar_engine_time(peer->server->engine).tick;
    if (tick >= now + TICKS_REMEMBERED / 2 || tick + TICKS_REMEMBERED / 2 <= now ||
        command_at(&peer->commands, tick)) {
        return;
    }
    command_put(&peer->commands, tick, command);
    if (tick <= now) {
        peer->command.pressed |= command->pressed;
        peer->command.released |= command->released;
    }
}

void server_read_section(void *user, section_kind kind, byte_reader *packet, bool is_newest) {
    connection *peer = user;
    uint64_t newest = read_varint(packet);
    uint32_t count = read_at_most(packet, MOST_COMMANDS_SENT);
    if (kind != SECTION_COMMANDS || newest > MOST_TICK || count > newest) {
        byte_reader_fail(packet);
        return;
    }
    instar_input_command command = {0};
    for (uint32_t i = 0; i < count; i++) {
        command = command_read(packet, &command);
        if (packet->failed) {
            return;
        }
        take_command(peer, newest - i, &command);
    }
    if (is_newest) {
        peer->newest_command = newest;
    }
}

static instar_input_command next_command(connection *peer, uint64_t tick) {
    const instar_input_command *arrived = command_at(&peer->commands, tick);
    instar_input_command command = arrived ? *arrived : peer->command;
    command.pressed |= peer->command.pressed;
    command.released |= peer->command.released;
    command.is_present = true;
    if (!arrived && peer->newest_command != 0) {
        peer->wire.stats.late_inputs += peer->has_commanded;
        if (tick > peer->newest_command + TICKS_TO_HOLD_ON) {
            command = (instar_input_command){.released = command.held, .is_present = true};
        }
    }
    peer->has_commanded |= arrived != NULL;
    peer->command = command_continued(command);
    return command;
}

void server_give_commands(instar_server *server) {
    uint64_t tick = instar_engine_time(server->engine).tick + 1;
    for (size_t i = 0; i < server->connections.count; i++) {
        connection *peer = server->connections.items[i];
        if (peer->state >= CONNECTION_JOINED) {
            instar_input_command command = next_command(peer, tick);
            instar_input_set_command(server->engine, peer->player, &command);
        }
    }
}
