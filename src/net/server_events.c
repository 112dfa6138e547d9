/* Events to and from clients. */
#include "net/server.h"

#include "core/field.h"
#include "core/kind.h"
#include "net/remote_events.h"

static bool list_objects(instar_server *server, const instar_message *message) {
    instar_engine *engine = server->engine;
    bool is_listed = true;
    for (size_t i = 0; i < message->schema->field_count; i++) {
        const instar_field_info *field = &message->schema->fields[i];
        bool is_reference = kind_family_of(field->kind) == FAMILY_REFERENCE;
        for (size_t element = 0; is_reference && element < field_element_count(field); element++) {
            instar_value value = field_decode(
                engine, field, (const char *)message->data + field_element_offset(field, element));
            component_place place = component_lookup(engine, value.as.component);
            uint32_t slot =
                place.type ? component_link(place)->owner : handle_index(value.as.object.id);
            is_listed &= value.as.object.id == 0 ||
                         ARRAY_PUSH(&engine->allocator, &server->event_objects, slot);
        }
    }
    return is_listed;
}

bool server_queue_event(void *user, const instar_message *message, uint32_t recipient) {
    instar_server *server = user;
    instar_engine *engine = server->engine;
    byte_writer *bytes = &server->event_bytes;
    if (!remote_event_write(engine, &server->message, message, MOST_SERVER_MESSAGE_BYTES)) {
        return false;
    }
    if (bytes->length + server->message.length > MOST_QUEUED_BYTES) {
        return engine_fail(engine, INSTAR_ERROR_LIMIT,
                           "cannot send \"%s\": %d bytes of events are waiting, which is the limit",
                           message->schema->name, MOST_QUEUED_BYTES);
    }
    queued_event event = {.start = bytes->length,
                          .first_object = server->event_objects.count,
                          .recipient = recipient,
                          .target = message->target};
    message_append(bytes, &server->message);
    bool is_ready = list_objects(server, message) && !bytes->failed;
    event.size = bytes->length - event.start;
    event.object_count = server->event_objects.count - event.first_object;
    bytes->failed = false;
    return (is_ready && ARRAY_PUSH(&engine->allocator, &server->events, event)) ||
           engine_out_of_memory(engine, "send an event");
}

static void send_ahead(connection *peer, uint32_t slot) {
    debt *owed = ledger_debt(&peer->book, slot);
    if (owed && owed->needs_whole) {
        server_send_whole(peer, owed);
    }
}

/* A target that has gone since is still on the client, whose removals follow the events. */
static bool reaches_target(connection *peer, instar_object target) {
    const mirror *world = &peer->server->world;
    uint32_t slot = handle_index(target.id);
    if (slot >= world->entries.count) {
        return false;
    }
    if (mirror_at(world, slot)->stamp != handle_stamp(target.id)) {
        return bit_set_has(&peer->book.held, slot);
    }
    send_ahead(peer, slot);
    return ledger_shows(&peer->book, slot);
}

void server_send_events(connection *peer) {
    instar_server *server = peer->server;
    for (size_t i = 0; i < server->events.count; i++) {
        const queued_event *event = &server->events.items[i];
        if ((event->recipient != 0 && event->recipient != peer->player) ||
            (event->target.id != 0 && !reaches_target(peer, event->target))) {
            continue;
        }
        for (size_t j = 0; j < event->object_count; j++) {
            send_ahead(peer, server->event_objects.items[event->first_object + j]);
        }
        write_bytes(&server->batch, server->event_bytes.data + event->start, event->size);
    }
}

static bool knows(void *user, uint32_t object) {
    const connection *peer = user;
    return object / SET_WORD_BITS < peer->book.held.count && bit_set_has(&peer->book.held, object);
}

/* One that does not fit may only be from before a reload, so it costs no connection. */
bool server_run_event(connection *peer, byte_reader *message) {
    instar_engine *engine = peer->server->engine;
    reason why;
    if (!remote_event_run(engine, message, &(event_origin){peer->player, knows, peer}, &why) &&
        !message->failed && !peer->has_been_warned) {
        peer->has_been_warned = true;
        engine_log(engine, INSTAR_LOG_WARNING,
                   "an event from player %u is ignored, as later ones like it will be: %s",
                   peer->player, why.text);
    }
    return !message->failed;
}
