/* Events to and from clients. */
#include "net/server.h"

#include "core/any.h"
#include "core/field.h"
#include "core/kind.h"
#include "net/remote_events.h"
#include "net/wire_ids.h"

static bool list_target(instar_server *server, instar_kind kind, uint64_t handle) {
    instar_engine *engine = server->engine;
    uint32_t slot = object_of_target(engine, kind, handle);
    return slot == NO_INDEX || ARRAY_PUSH(&engine->allocator, &server->event_objects,
                                          object_handle(&engine->objects, slot));
}

static bool list_value(instar_server *server, instar_value value) {
    if (kind_family_of(value.kind) == FAMILY_REFERENCE) {
        return list_target(server, value.kind, value.as.object.id);
    }
    const any_item *root = value.kind == INSTAR_ANY ? value.as.any : NULL;
    bool is_listed = true;
    for (const any_item *each = NULL; root && (each = any_next_reference(root, each)) != NULL;) {
        is_listed &= list_target(server, any_kind(each), any_target(server->engine, each));
    }
    return is_listed;
}

static bool list_objects(instar_server *server, const instar_message *message) {
    bool is_listed = true;
    for (size_t i = 0; i < message->schema->field_count; i++) {
        const instar_field_info *field = &message->schema->fields[i];
        for (size_t element = 0; element < field_element_count(field); element++) {
            const char *bytes = (const char *)message->data + field_element_offset(field, element);
            is_listed &= list_value(server, field_decode(server->engine, field, bytes));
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

/* Says whether the client will have the object when the event comes. One that has gone since is
 * still there, until its removal or the next object in its slot, which both follow the event. */
static bool send_ahead(connection *peer, instar_object object) {
    const mirror *world = &peer->server->world;
    uint32_t slot = handle_index(object.id);
    if (slot >= world->entries.count) {
        return false;
    }
    if (mirror_at(world, slot)->stamp != handle_stamp(object.id)) {
        return bit_set_has(&peer->book.held, slot);
    }
    interest_hurry(peer, slot);
    debt *owed = ledger_debt(&peer->book, slot);
    if (owed && owed->needs_whole) {
        server_send_whole(peer, owed);
    }
    return ledger_shows(&peer->book, slot);
}

void server_send_events(connection *peer) {
    instar_server *server = peer->server;
    for (size_t i = 0; i < server->events.count; i++) {
        const queued_event *event = &server->events.items[i];
        if ((event->recipient != 0 && event->recipient != peer->player) ||
            (event->target.id != 0 && !send_ahead(peer, event->target))) {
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
