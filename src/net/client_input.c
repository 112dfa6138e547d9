/* A client's commands go out again and again, until the server's tick has passed them. */
#include "net/client.h"

#include "sim/sim.h"

enum {
    MOST_COMMANDS_BYTES = 700,
};

static void read_names(byte_reader *message, input_map *map, uint32_t most) {
    map->count = read_at_most(message, most);
    for (uint32_t i = 0; i < map->count; i++) {
        read_name(message, map->names[i], sizeof map->names[i]);
    }
}

void client_read_input_names(instar_client *client, byte_reader *message) {
    read_names(message, &client->buttons, INSTAR_MAX_BUTTONS);
    read_names(message, &client->axes, INSTAR_MAX_AXES);
    client->inputs_mapped = SIZE_MAX;
}

static void find_places(input_map *map, const named_input *own, uint32_t own_count) {
    for (uint32_t i = 0; i < map->count; i++) {
        map->places[i] = NO_INDEX;
        for (uint32_t place = 0; place < own_count; place++) {
            map->places[i] = strcmp(own[place].name, map->names[i]) == 0 ? place : map->places[i];
        }
    }
}

static instar_input_command in_server_order(const instar_client *client,
                                            const instar_input_command *own) {
    instar_input_command command = {0};
    for (uint32_t i = 0; i < client->buttons.count; i++) {
        uint32_t place = client->buttons.places[i];
        if (place != NO_INDEX) {
            command.held |= (own->held >> place & 1) << i;
            command.pressed |= (own->pressed >> place & 1) << i;
            command.released |= (own->released >> place & 1) << i;
        }
    }
    for (uint32_t i = 0; i < client->axes.count; i++) {
        command.axes[i] =
            client->axes.places[i] != NO_INDEX ? own->axes[client->axes.places[i]] : 0;
    }
    return command;
}

void client_send_commands(instar_client *client) {
    const input_names *names = &sim_of(client->engine)->input.names;
    if (client->inputs_mapped != (size_t)names->button_count + names->axis_count) {
        client->inputs_mapped = (size_t)names->button_count + names->axis_count;
        find_places(&client->buttons, names->buttons, names->button_count);
        find_places(&client->axes, names->axes, names->axis_count);
    }
    byte_writer *bytes = &client->message;
    byte_writer_clear(bytes);
    instar_input_command later = {0};
    uint32_t count = 0;
    for (uint64_t tick = client->newest_command;
         count < MOST_COMMANDS_SENT && bytes->length < MOST_COMMANDS_BYTES &&
         command_at(&client->commands, tick) && (count == 0 || tick > client->server_tick);
         tick--, count++) {
        instar_input_command command = in_server_order(client, command_at(&client->commands, tick));
        command_write(bytes, &command, &later);
        later = command;
    }
    if (count > 0 && !bytes->failed) {
        channel_begin_section(&client->wire, SECTION_COMMANDS, bytes->length);
        write_varint(&client->wire.packet, client->newest_command);
        write_varint(&client->wire.packet, count);
        write_bytes(&client->wire.packet, bytes->data, bytes->length);
    }
}
