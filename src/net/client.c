/* A client's connection, and the order of its update. */
#include "net/client.h"

#include "net/remote_events.h"
#include "net/side.h"
#include "sim/sim.h"

#include <instar/object.h>

enum {
    DEFAULT_MAX_OBJECTS = 1000000,
};

static const double default_interpolation_delay = 0.1;
/* Without a new command to carry them, acknowledgements still go out this often. */
static const double idle_seconds = 0.015;

bool client_fail(instar_client *client, const reason *why) {
    if (!client_has_failed(client)) {
        client->failure = *why;
    }
    return false;
}

bool client_out_of_memory(instar_client *client) {
    return client_fail(client,
                       &(reason){INSTAR_ERROR_OUT_OF_MEMORY, "the client is out of memory"});
}

static bool is_open(const instar_client *client) {
    return client->state == INSTAR_CLIENT_CONNECTING || client->state == INSTAR_CLIENT_JOINED;
}

static void take_arrival(instar_client *client, const instar_arrival *arrival) {
    reason why;
    if (arrival->kind == INSTAR_ARRIVAL_CONNECTED) {
        client->is_connected = true;
        client->wire.peer = arrival->peer;
    } else if (arrival->kind == INSTAR_ARRIVAL_DISCONNECTED) {
        client->is_connected = false;
        refuse(&why, INSTAR_ERROR_REFUSED, "%s",
               arrival->reason ? arrival->reason : "the connection was closed");
        client_fail(client, &why);
    } else if (client->is_connected &&
               !channel_receive(&client->wire, arrival->bytes, arrival->size, client_read_section,
                                client, &why)) {
        client_fail(client, &why);
    }
}

static void take_arrivals(instar_client *client) {
    const instar_transport *transport = &client->desc.transport;
    instar_arrival arrival = {0};
    for (size_t i = 0; i < MOST_ARRIVALS_AT_ONCE && !client_has_failed(client) &&
                       transport->receive(transport->user, &arrival);
         i++) {
        take_arrival(client, &arrival);
    }
    while (channel_settle(&client->wire)) {
    }
    if (client->wire.now - client->wire.heard_at > client->desc.timeout) {
        reason why;
        refuse(&why, INSTAR_ERROR_REFUSED, "%s",
               client->wire.stats.packets_received > 0 ? "the connection timed out"
                                                       : "no server answers");
        client_fail(client, &why);
    }
}

/* After a reload or a restore on this side, no row and no prediction can be relied on. */
static void follow_engine(instar_client *client) {
    instar_engine *engine = client->engine;
    if (client->types_version == engine->types.version &&
        client->restore_count == engine->restore_count) {
        return;
    }
    reason why;
    side_settle(engine);
    if (!wire_types_rebind(engine, &client->types, &why)) {
        client_fail(client, &why);
    }
    client->types_version = engine->types.version;
    prediction_forget(client);
    for (size_t i = 0; i < client->replicas.all.count; i++) {
        replica *copy = client->replicas.all.items[i];
        const object_record *record = object_lookup(&engine->objects, copy->object);
        if (record && !instar_uuid_equal(instar_object_id(engine, copy->object), copy->shape.id)) {
            client->locals.items[handle_index(copy->object.id)].copy = NULL;
            copy->object.id = 0;
        }
        for (uint32_t j = 0;
             client->restore_count != engine->restore_count && j < copy->shape.part_count; j++) {
            copy->shape.parts[j].component.id = 0;
        }
        copy->is_misshapen = client->has_misshapen = true;
    }
    client->restore_count = engine->restore_count;
}

static void follow_server(instar_client *client, double seconds) {
    prediction_check_writes(client);
    upkeep_notice(client, 0);
    follow_engine(client);
    take_arrivals(client);
    smoothing_advance(client, seconds);
    client_read_messages(client);
    if (client_has_failed(client)) {
        return;
    }
    follow_engine(client);
    for (size_t i = 0; client->is_ending && i < client->owned.count; i++) {
        prediction_remove_added(client, client->owned.items[i]);
        replica_mark_stale(client, client->owned.items[i]);
    }
    upkeep_build(client);
    upkeep_write(client);
    if (!client->is_ending) {
        prediction_update(client);
    }
    upkeep_judge(client);
    sibling_order_restore(client);
    upkeep_write(client);
}

static void send_packets(instar_client *client) {
    channel *wire = &client->wire;
    if (client->sent_command == client->newest_command &&
        wire->now - client->sent_at < idle_seconds) {
        return;
    }
    client->sent_command = client->newest_command;
    client->sent_at = wire->now;
    channel_write_acks(wire);
    client_send_commands(client);
    channel_write_segments(wire, INSTAR_MAX_PACKET_BYTES * 2);
    channel_flush(wire);
}

static void leave(instar_client *client, instar_client_state state, const char *why) {
    if (client->is_connected) {
        channel_close(&client->wire, why);
    }
    client->is_connected = false;
    client->is_ending = true;
    client->state = state;
}

bool instar_client_update(instar_client *client, double seconds) {
    if (!client ||
        !side_begin_update(client->engine, &client->desc.transport, seconds, "update the client")) {
        return false;
    }
    if (is_open(client)) {
        client->wire.now += seconds;
        follow_server(client, seconds);
        if (client_has_failed(client)) {
            engine_fail(client->engine, client->failure.code, "%s the server: %s",
                        client->state == INSTAR_CLIENT_JOINED ? "lost" : "cannot join",
                        client->failure.text);
            leave(client, INSTAR_CLIENT_FAILED, client->failure.text);
        } else if (client->is_ending) {
            leave(client, INSTAR_CLIENT_FINISHED, "the client is up to date");
        } else if (client->is_connected) {
            send_packets(client);
        }
    }
    transport_flush(&client->desc.transport);
    return true;
}

static void before_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                        void *user) {
    (void)engine, (void)tick;
    instar_client *client = user;
    client->is_in_tick = client->lead.is_running && !client->is_ending && !frame->is_replayed;
    if (client->is_in_tick) {
        prediction_before_tick(client);
    }
}

static void after_tick(instar_engine *engine, const frame_record *frame, uint32_t tick,
                       void *user) {
    (void)engine, (void)frame, (void)tick;
    instar_client *client = user;
    if (client->is_in_tick) {
        prediction_after_tick(client);
    }
}

static bool forward(void *user, const instar_message *message, uint32_t recipient) {
    (void)recipient;
    instar_client *client = user;
    stream *messages = &client->wire.messages;
    if (client->state != INSTAR_CLIENT_JOINED) {
        return engine_fail(client->engine, INSTAR_ERROR_REFUSED,
                           "cannot send \"%s\": the client is not joined to a server",
                           message->schema->name);
    }
    if (stream_end(messages) - messages->acked > MOST_BYTES_AHEAD) {
        return engine_fail(client->engine, INSTAR_ERROR_LIMIT,
                           "cannot send \"%s\": the server takes events more slowly than they are "
                           "sent, and %d bytes of them are waiting",
                           message->schema->name, MOST_BYTES_AHEAD);
    }
    if (!remote_event_write(client->engine, &client->message, message, MOST_CLIENT_MESSAGE_BYTES)) {
        return false;
    }
    byte_writer_clear(&client->batch);
    message_append(&client->batch, &client->message);
    if (client->batch.failed || !stream_push(messages, client->batch.data, client->batch.length)) {
        client_out_of_memory(client);
        return engine_out_of_memory(client->engine, "send an event");
    }
    return true;
}

static void mark(void *user) {
    const instar_client *client = user;
    wire_types_mark(client->engine, &client->types);
    replicas_mark(client->engine, &client->replicas);
}

/* Without memory for the list, the next client still takes over those that the server has. */
static void destroy(void *user) {
    instar_client *client = user;
    instar_engine *engine = client->engine;
    const instar_allocator *allocator = &engine->allocator;
    leave(client, client->state, "the client has stopped");
    for (size_t i = 0; i < client->replicas.all.count; i++) {
        (void)ARRAY_PUSH(allocator, &players_of(engine)->left_behind,
                         client->replicas.all.items[i]->object);
    }
    for (size_t i = 0; i < client->made.count; i++) {
        (void)ARRAY_PUSH(allocator, &players_of(engine)->left_behind, client->made.items[i]);
    }
    side_detach(engine, &client->desc.transport);
    predicted_clear(client);
    replicas_free(allocator, &client->replicas);
    wire_types_free(engine, &client->types);
    channel_free(&client->wire);
    compressor_free(&client->unpacker);
    byte_writer_free(&client->message);
    byte_writer_free(&client->batch);
    byte_writer_free(&client->row);
    ARRAY_FREE(allocator, &client->locals);
    ARRAY_FREE(allocator, &client->stale);
    ARRAY_FREE(allocator, &client->unsorted);
    ARRAY_FREE(allocator, &client->made);
    ARRAY_FREE(allocator, &client->owned);
    memory_free(allocator, client);
}

static void init(instar_client *client, instar_engine *engine, instar_client_desc desc) {
    desc.timeout = desc.timeout != 0 ? desc.timeout : DEFAULT_TIMEOUT_SECONDS;
    desc.interpolation_delay =
        desc.interpolation_delay != 0 ? desc.interpolation_delay : default_interpolation_delay;
    desc.max_objects = desc.max_objects != 0 ? desc.max_objects : DEFAULT_MAX_OBJECTS;
    desc.max_objects =
        desc.max_objects < INSTAR_MAX_OBJECTS ? desc.max_objects : INSTAR_MAX_OBJECTS;
    client->engine = engine;
    client->desc = desc;
    client->transform =
        registry_find(&engine->types, instar_value_string(INSTAR_TRANSFORM).as.text);
    client->networked =
        registry_find(&engine->types, instar_value_string(INSTAR_NETWORKED).as.text);
    client->message = client->batch = client->row = (byte_writer){.allocator = &engine->allocator};
    client->unpacker.allocator = &engine->allocator;
    client->sent_at = -idle_seconds;
    /* With the server's seed, the client's own objects would get the ids of the server's. */
    id_source_stir(&engine->objects.id_source, "client", sizeof "client");
    players_of(engine)->role = (network_role){.is_client = true,
                                              .simulates = prediction_simulates,
                                              .forward = forward,
                                              .mark = mark,
                                              .destroy = destroy,
                                              .user = client};
    frames_listen(
        engine, LISTENER_NET,
        (frame_listener){.before_tick = before_tick, .after_tick = after_tick, .user = client});
}

instar_client *instar_client_create(instar_engine *engine, const instar_client_desc *desc) {
    static const char action[] = "create a client";
    if (!desc) {
        engine_check_pointer(engine, desc, action, "desc");
        return NULL;
    }
    bool is_valid =
        side_check(engine, &desc->transport, action) && ENGINE_CHECK_DESC(engine, desc, action) &&
        side_check_number(engine, desc->timeout, "timeout", action) &&
        side_check_number(engine, desc->interpolation_delay, "interpolation_delay", action);
    instar_client *client = is_valid ? side_allocate(engine, sizeof *client, action) : NULL;
    if (!client) {
        transport_destroy(&desc->transport);
        return NULL;
    }
    init(client, engine, *desc);
    if (!channel_init(&client->wire, &engine->allocator, &client->desc.transport, false)) {
        destroy(client);
        engine_out_of_memory(engine, action);
        return NULL;
    }
    /* What is there already is the client's own, wherever earlier readers have left the marks. */
    for (size_t block = 0; block < engine->objects.dirty.count; block++) {
        engine->objects.dirty.items[block] |= DIRTY_FOR_NET;
    }
    return client;
}

void instar_client_destroy(instar_client *client) {
    if (client && engine_check_no_callback(client->engine, "destroy the client")) {
        destroy(client);
    }
}

instar_client_state instar_client_get_state(const instar_client *client) {
    return client ? client->state : INSTAR_CLIENT_FAILED;
}

const char *instar_client_failure(const instar_client *client) {
    return client && client->state == INSTAR_CLIENT_FAILED ? client->failure.text : "";
}

uint32_t instar_client_player(const instar_client *client) {
    return client ? players_of(client->engine)->role.local_player : 0;
}

instar_net_stats instar_client_stats(const instar_client *client) {
    instar_net_stats stats = client ? client->wire.stats : (instar_net_stats){0};
    stats.objects = client ? client->replicas.all.count : 0;
    return stats;
}
