/* What a client makes of the server's packets and messages. It trusts none of it. */
#include "net/client.h"

#include "net/remote_events.h"
#include "net/side.h"
#include "sim/sim.h"

#include <instar/object.h>

enum {
    BYTES_FOR_EACH_OBJECT = 2048, /* of `max_objects`, on average */
    LEAST_WEIGHT_ALLOWED = 4 * INSTAR_MAX_COMPONENT_BYTES,
    MOST_TICKS_PER_SECOND = 1000000,
};

typedef struct instant {
    uint32_t moment;
    uint64_t tick;
} instant;

static instant read_instant(byte_reader *reader) {
    instant when = {.moment = read_at_most(reader, UINT32_MAX)};
    when.tick = read_varint(reader);
    if (when.tick > MOST_TICK) {
        byte_reader_fail(reader);
    }
    return when;
}

static bool take_record(instar_client *client, replica *copy, byte_reader *bytes, instant when) {
    reason why;
    if (!replica_read_record(client->engine, copy ? &copy->shape : NULL, bytes, &why)) {
        byte_reader_fail(bytes);
        return client_fail(client, &why);
    }
    if (copy) {
        copy->moment = when.moment;
        copy->tick = when.tick;
        smoothing_note(client, copy);
        replica_mark_stale(client, copy);
    }
    return true;
}

static void confirm_owned(const instar_client *client, uint64_t first, uint64_t end, instant when) {
    for (size_t i = 0; i < client->owned.count; i++) {
        replica *copy = client->owned.items[i];
        if (copy->slot >= first && copy->slot < end && copy->unknown_at != when.moment &&
            copy->moment < when.moment) {
            copy->moment = when.moment;
            copy->tick = when.tick;
        }
    }
}

static void read_records(instar_client *client, section_kind kind, byte_reader *packet) {
    instant when = read_instant(packet);
    uint64_t first = read_at_most(packet, INSTAR_MAX_OBJECTS);
    uint64_t next = first;
    for (uint32_t step; (step = read_at_most(packet, INT32_MAX)) != STEP_END;) {
        bool is_guarded = step == STEP_GUARD;
        uint32_t guard = is_guarded ? read_at_most(packet, UINT32_MAX) : 0;
        step = is_guarded ? read_at_most(packet, INT32_MAX) : step;
        next += (uint64_t)step - STEP_FIRST_DISTANCE + 1;
        if (step < STEP_FIRST_DISTANCE || next > INSTAR_MAX_OBJECTS) {
            byte_reader_fail(packet);
            return;
        }
        replica *copy = replicas_find(&client->replicas, (uint32_t)next - 1);
        if (copy && is_guarded &&
            (guard == GUARD_NEVER || when.moment - guard + 1 != copy->guard)) {
            copy->unknown_at = when.moment;
            copy = NULL;
        }
        if (!take_record(client, copy && when.moment > copy->moment ? copy : NULL, packet, when)) {
            return;
        }
    }
    if (kind == SECTION_OWNED) {
        confirm_owned(client, first, read_at_most(packet, 1) == 1 ? UINT64_MAX : next, when);
    }
}

static void read_clock(instar_client *client, byte_reader *packet) {
    instant when = read_instant(packet);
    uint64_t newest_command = read_varint(packet);
    if (!packet->failed && when.moment > client->server_moment) {
        lead_note_clock(client, when.tick, newest_command);
        client->server_moment = when.moment;
        client->server_tick = when.tick;
    }
}

void client_read_section(void *user, section_kind kind, byte_reader *packet, bool is_newest) {
    (void)is_newest;
    instar_client *client = user;
    if (client->state != INSTAR_CLIENT_JOINED || kind == SECTION_COMMANDS) {
        byte_reader_fail(packet);
    } else if (kind == SECTION_CLOCK) {
        read_clock(client, packet);
    } else {
        read_records(client, kind, packet);
    }
}

static void read_welcome(instar_client *client, byte_reader *message) {
    client->player = read_at_most(message, INSTAR_MAX_PLAYERS);
    double tick_seconds = read_f64(message);
    client->moments_per_update = read_at_most(message, TICKS_REMEMBERED);
    if (client->player == 0 || !(tick_seconds >= 1.0 / MOST_TICKS_PER_SECOND) ||
        tick_seconds > MOST_TICKS_PER_SECOND) {
        byte_reader_fail(message);
        return;
    }
    sim_of(client->engine)->state.time.tick_seconds = tick_seconds;
    client->is_welcome = true;
}

static void accept_invitation(instar_client *client) {
    instar_engine *engine = client->engine;
    player_table *players = players_of(engine);
    static const uint8_t ready[] = {1, MESSAGE_READY};
    for (size_t i = 0; i < players->left_behind.count; i++) {
        if (object_lookup(&engine->objects, players->left_behind.items[i])) {
            instar_object_destroy(engine, players->left_behind.items[i]);
        }
    }
    players->left_behind.count = 0;
    if (!stream_push(&client->wire.messages, ready, sizeof ready)) {
        client_out_of_memory(client);
    }
    client->state = INSTAR_CLIENT_JOINED;
    players->role.local_player = client->player;
}

/* The slot may have had another object, and the object another slot, whose removal is yet to come.
 */
static replica *replica_for(instar_client *client, uint32_t slot, instar_uuid id, reason *why) {
    replica_table *table = &client->replicas;
    replica *copy = replicas_find_id(table, id);
    if (copy && copy->slot == slot) {
        return copy;
    }
    if (copy) {
        replica_depart(client, copy);
    }
    if ((copy = replicas_find(table, slot)) != NULL) {
        replica_depart(client, copy);
    }
    if (table->all.count >= client->desc.max_objects) {
        refuse(why, INSTAR_ERROR_LIMIT, "the server sends more than `max_objects`, %zu",
               client->desc.max_objects);
        return NULL;
    }
    copy = replicas_add(&client->engine->allocator, table, slot, id);
    if (!copy) {
        refuse_out_of_memory(why);
    }
    return copy;
}

static void read_object(instar_client *client, byte_reader *message) {
    uint32_t slot = read_at_most(message, INSTAR_MAX_OBJECTS);
    instant when = read_instant(message);
    size_t allowed = client->desc.max_objects * BYTES_FOR_EACH_OBJECT + LEAST_WEIGHT_ALLOWED;
    replica_shape shape;
    reason why;
    bool is_read = replica_shape_read(client->engine, &client->types, message,
                                      allowed - client->replicas.weight, &shape, &why);
    replica *copy = is_read ? replica_for(client, slot, shape.id, &why) : NULL;
    if (copy) {
        copy->moment = copy->guard = when.moment;
        copy->tick = when.tick;
        replica_take_shape(client, copy, &shape);
    } else {
        client_fail(client, &why);
    }
    replica_shape_free(&client->engine->allocator, &shape);
}

static void read_change(instar_client *client, byte_reader *message) {
    replica *copy = replicas_find(&client->replicas, read_at_most(message, INSTAR_MAX_OBJECTS));
    instant when = read_instant(message);
    if (take_record(client, copy, message, when) && copy) {
        copy->guard = when.moment;
    }
}

static void read_removal(instar_client *client, byte_reader *message) {
    replica *copy = replicas_find(&client->replicas, read_at_most(message, INSTAR_MAX_OBJECTS));
    if (copy && !message->failed) {
        replica_depart(client, copy);
    }
}

static void read_event(instar_client *client, byte_reader *message) {
    reason why;
    if (client->has_arrivals || !client->are_values_written) {
        upkeep_build(client);
        upkeep_write(client);
        client->are_values_written = true;
    }
    if (!remote_event_run(client->engine, message, &(event_origin){0}, &why) && !message->failed &&
        !client->has_ignored_an_event) {
        client->has_ignored_an_event = true;
        engine_log(client->engine, INSTAR_LOG_WARNING,
                   "an event from the server is ignored, as later ones like it will be: %s",
                   why.text);
    }
}

static void read_type(instar_client *client, byte_reader *message) {
    reason why;
    side_settle(client->engine);
    if (!wire_types_read(client->engine, &client->types, message, &why)) {
        client_fail(client, &why);
    }
}

static void read_message(instar_client *client, byte_reader *message, bool is_packed);

static void read_packed(instar_client *client, byte_reader *message) {
    size_t most = (bytes_left(message) + 1) * MOST_PACKING_RATIO;
    size_t size = read_at_most(
        message, (uint32_t)(most < MOST_SERVER_MESSAGE_BYTES ? most : MOST_SERVER_MESSAGE_BYTES));
    byte_writer unpacked = {.allocator = &client->engine->allocator};
    unpack_result result =
        compressor_unpack(&client->unpacker, &unpacked, size, message->at, bytes_left(message));
    byte_reader batch = byte_reader_of(unpacked.data, unpacked.length);
    for (byte_reader inner;
         !client_has_failed(client) && message_take(&batch, size, &inner) == STREAM_MESSAGE;) {
        read_message(client, &inner, true);
    }
    if (result == UNPACK_OUT_OF_MEMORY) {
        client_out_of_memory(client);
    } else if (result != UNPACKED || bytes_left(&batch) > 0) {
        byte_reader_fail(message);
    }
    byte_writer_free(&unpacked);
}

static bool is_in_order(const instar_client *client, message_kind kind) {
    if (kind == MESSAGE_PACKED || kind == MESSAGE_WELCOME) {
        return kind == MESSAGE_PACKED || !client->is_welcome;
    }
    if (kind == MESSAGE_INPUTS || kind == MESSAGE_TYPE || kind == MESSAGE_PLAYERS) {
        return client->is_welcome;
    }
    return client->is_welcome &&
           (kind == MESSAGE_INVITATION) == (client->state == INSTAR_CLIENT_CONNECTING);
}

/* It recurses once at most, since what is packed holds nothing packed. */
static void read_message(instar_client *client, byte_reader *message, bool is_packed) {
    message_kind kind = (message_kind)read_at_most(message, MESSAGE_FINISH);
    if (!is_in_order(client, kind) || (is_packed && kind == MESSAGE_PACKED)) {
        kind = MESSAGE_READY;
    }
    switch (kind) {
    case MESSAGE_EVENT:
        read_event(client, message);
        break;
    case MESSAGE_WELCOME:
        read_welcome(client, message);
        break;
    case MESSAGE_INPUTS:
        client_read_input_names(client, message);
        break;
    case MESSAGE_TYPE:
        read_type(client, message);
        break;
    case MESSAGE_INVITATION:
        accept_invitation(client);
        break;
    case MESSAGE_PLAYERS:
        read_numbers(message, &players_of(client->engine)->role.roster, sizeof(player_set), 1);
        break;
    case MESSAGE_OBJECT:
        read_object(client, message);
        break;
    case MESSAGE_CHANGE:
        read_change(client, message);
        break;
    case MESSAGE_REMOVAL:
        read_removal(client, message);
        break;
    case MESSAGE_PACKED:
        read_packed(client, message);
        break;
    case MESSAGE_FINISH:
        client->is_ending = true;
        break;
    case MESSAGE_READY:
        byte_reader_fail(message);
        break;
    }
    if (message->failed) {
        client_fail(client, &(reason){INSTAR_ERROR_VALUE, "a message was malformed"});
    }
}

void client_read_messages(instar_client *client) {
    client->are_values_written = false;
    while (!client_has_failed(client) && !client->is_ending) {
        byte_reader message = {0};
        stream_result result = stream_take(&client->wire.messages, &message);
        if (result == STREAM_EMPTY) {
            return;
        }
        if (result == STREAM_MALFORMED) {
            message = byte_reader_of(NULL, 0);
        }
        read_message(client, &message, false);
    }
}
