/* Sending an event: who gets it, in what order, and where a chain of events ends. */
#include "core/field.h"
#include "core/relationship.h"
#include "sim/players.h"
#include "sim/sim.h"

/* One event on its way. They nest as the calls do. */
typedef struct delivery {
    instar_message message;
    const event_type *type;
    const struct delivery *cause;
    uint32_t depth; /* from one */
} delivery;

/* Once a chain has hit the limit, whatever else it sends is refused, or one whose handlers each
 * send twice would never end. Each handler of the first event begins a chain of its own. */
static void begin_handler(instar_engine *engine) {
    event_table *events = &sim_of(engine)->events;
    events->has_overrun &= events->current->depth > 1;
}

static bool is_listening(row_link link, unsigned needed) {
    return (link.state & (needed | ROW_FAILED | ROW_LEAVING)) == needed;
}

static bool call_instance(instar_engine *engine, const component_type *type,
                          instar_component component) {
    const delivery *sending = sim_of(engine)->events.current;
    begin_handler(engine);
    return type->behaviour.call_method(type->behaviour.user, component, sending->type->method,
                                       &sending->message);
}

static void call_if_awake(instar_engine *engine, instar_component component) {
    component_place place = component_lookup(engine, component);
    if (place.type && is_listening(*component_link(place), ROW_AWAKE)) {
        call_instance(engine, place.type, component);
    }
}

static void deliver_to_object(instar_engine *engine, const component_type *type,
                              instar_object target) {
    const object_record *record = object_lookup(&engine->objects, target);
    if (!record || !object_may_have(record, type->tag)) {
        return;
    }
    if (type_is_relationship(type)) {
        edges_for_each(engine, type, EDGE_OWNER, target, call_if_awake);
    } else {
        call_if_awake(engine, component_of_owner(type, handle_index(target.id)));
    }
}

/* The first instance tells whether the class has the method at all. */
static void deliver_to_all(instar_engine *engine, const component_type *type) {
    const pool *components = &type->pool;
    size_t end = components->links.count;
    storage_hold(engine);
    for (uint32_t row = 0; row < end; row++) {
        if (is_listening(components->links.items[row], ROW_ENABLED) &&
            !call_instance(engine, type, pool_handle_at(components, row))) {
            break;
        }
    }
    storage_release(engine);
}

static void deliver_to_class(instar_engine *engine, const component_type *type,
                             instar_object target) {
    if (!type->behaviour.call || engine->mode != INSTAR_MODE_PLAY) {
        return;
    }
    if (target.id != 0) {
        deliver_to_object(engine, type, target);
    } else {
        deliver_to_all(engine, type);
    }
}

static void run_handlers(instar_engine *engine, const delivery *sending) {
    const type_list *classes = &engine->types.with_callbacks;
    size_t next_class = 0;
    for (size_t i = 0; i <= sending->type->listeners.count; i++) {
        const instar_listener_desc *listener =
            i < sending->type->listeners.count ? &sending->type->listeners.items[i].desc : NULL;
        while (next_class < classes->count &&
               (!listener || classes->items[next_class]->behaviour.order <= listener->order)) {
            deliver_to_class(engine, classes->items[next_class++], sending->message.target);
        }
        if (listener) {
            begin_handler(engine);
            listener->run(engine, &sending->message, listener->user);
        }
    }
}

static bool check_chain(instar_engine *engine, const delivery *sending) {
    event_table *events = &sim_of(engine)->events;
    const delivery *cause = sending->cause;
    if (!cause || (sending->depth <= INSTAR_MAX_EVENT_DEPTH && !events->has_overrun)) {
        return true;
    }
    events->has_overrun = true;
    return engine_fail(engine, INSTAR_ERROR_LIMIT,
                       "cannot send \"%s\" from a handler of \"%s\": events have caused events %d "
                       "deep, which is the limit; end the loop, or send the next from a timer",
                       sending->message.schema->name, cause->message.schema->name,
                       INSTAR_MAX_EVENT_DEPTH);
}

bool event_receive(instar_engine *engine, const instar_message *message, uint32_t sender) {
    event_table *events = &sim_of(engine)->events;
    delivery sending = {
        .message = *message,
        .type = &events->types.items[numbered_id_number(message->event.id) - 1],
        .cause = events->current,
        .depth = events->current ? events->current->depth + 1 : 1,
    };
    if (!check_chain(engine, &sending)) {
        return false;
    }
    player_table *players = sender != 0 ? players_of(engine) : NULL;
    uint32_t outer_sender = players ? players->sender : 0;
    if (players) {
        players->sender = sender;
    }
    events->current = &sending;
    engine->callback_depth++;
    run_handlers(engine, &sending);
    engine->callback_depth--;
    events->current = sending.cause;
    if (players) {
        players->sender = outer_sender;
    }
    return true;
}

static bool send_to_server(instar_engine *engine, const instar_message *message) {
    const network_role *role = &players_of(engine)->role;
    if (!role->is_client) {
        return event_receive(engine, message, instar_net_local_player(engine));
    }
    return engine->functions.is_resimulating || role->forward(role->user, message, 0);
}

/* A client that predicts such a sending leaves it to the server's, which will arrive. */
static bool send_to_clients(instar_engine *engine, const instar_message *message,
                            uint32_t recipient) {
    const network_role *role = &players_of(engine)->role;
    if (role->is_client) {
        return true;
    }
    if (role->forward && !engine->functions.is_resimulating &&
        !role->forward(role->user, message, recipient)) {
        return false;
    }
    bool is_for_here = recipient == 0 || !role->user || recipient == role->local_player;
    return !is_for_here || event_receive(engine, message, 0);
}

static bool check_recipient(instar_engine *engine, const event_type *type, uint32_t recipient) {
    return recipient == 0 || type->route == INSTAR_EVENT_TO_CLIENTS ||
           engine_fail(engine, INSTAR_ERROR_REFUSED,
                       "cannot send \"%s\" to a player: it is not defined as an event for clients",
                       type->layout->info.name);
}

bool event_deliver(instar_engine *engine, instar_event event, const instar_object *target,
                   const void *row, uint32_t recipient) {
    static const char action[] = "send an event";
    const event_type *type = event_resolve(engine, event, action);
    if (!type || !engine_check_open(engine, action) ||
        (target && !object_resolve(engine, *target, action)) ||
        !check_recipient(engine, type, recipient)) {
        return false;
    }
    const instar_message message = {event, target ? *target : (instar_object){0},
                                    &type->layout->info, row};
    switch (type->route) {
    case INSTAR_EVENT_TO_SERVER:
        return send_to_server(engine, &message);
    case INSTAR_EVENT_TO_CLIENTS:
        return send_to_clients(engine, &message, recipient);
    case INSTAR_EVENT_LOCAL:
        break;
    }
    return event_receive(engine, &message, 0);
}

static const instar_field_info *find_element(const instar_schema_info *info, const char *name,
                                             size_t element, reason *why) {
    const instar_field_info *field = field_find(info, instar_value_string(name).as.text, why);
    return field && field_check_element(field, element, why) ? field : NULL;
}

static bool fill_payload(instar_engine *engine, const instar_schema_info *info, char *row,
                         const instar_event_value *values, size_t count) {
    memcpy(row, info->defaults, info->size);
    for (size_t i = 0; i < count; i++) {
        reason why;
        const instar_field_info *field =
            find_element(info, values[i].field, values[i].element, &why);
        if (!field) {
            return engine_fail(engine, why.code, "cannot send \"%s\": %s", info->name, why.text);
        }
        if (!field_encode(engine, field, &values[i].value,
                          row + field_element_offset(field, values[i].element), &why)) {
            return engine_fail(engine, why.code, "cannot send \"%s\": %s: %s", info->name,
                               field->name, why.text);
        }
    }
    return true;
}

static bool send(instar_engine *engine, instar_event event, const instar_object *target,
                 const instar_event_value *values, size_t count, uint32_t recipient) {
    static const char action[] = "send an event";
    const event_type *type = event_resolve(engine, event, action);
    if (!type || (count > 0 && !engine_check_pointer(engine, values, action, "values"))) {
        return false;
    }
    const instar_schema_info *info = &type->layout->info;
    small_payload small;
    char *large = NULL;
    if (info->size > sizeof small && !(large = memory_allocate(&engine->allocator, info->size))) {
        return engine_out_of_memory(engine, action);
    }
    char *row = large ? large : small.bytes;
    bool is_sent = fill_payload(engine, info, row, values, count) &&
                   event_deliver(engine, event, target, row, recipient);
    memory_free(&engine->allocator, large);
    return is_sent;
}

bool instar_event_send(instar_engine *engine, instar_event event, instar_object target,
                       const instar_event_value *values, size_t count) {
    return send(engine, event, &target, values, count, 0);
}

bool instar_event_broadcast(instar_engine *engine, instar_event event,
                            const instar_event_value *values, size_t count) {
    return send(engine, event, NULL, values, count, 0);
}

bool instar_event_send_to_player(instar_engine *engine, instar_event event, uint32_t player,
                                 instar_object target, const instar_event_value *values,
                                 size_t count) {
    if (player < 1 || player > INSTAR_MAX_PLAYERS) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot send an event to player %u: players count from 1 to %d", player,
                           INSTAR_MAX_PLAYERS);
    }
    return send(engine, event, target.id != 0 ? &target : NULL, values, count, player);
}

bool instar_message_get(instar_engine *engine, const instar_message *message, const char *field,
                        size_t element, instar_value *value) {
    static const char action[] = "read an event's field";
    if (!engine_check_pointer(engine, message, action, "message") ||
        !engine_check_pointer(engine, message->schema, action, "message->schema") ||
        !engine_check_pointer(engine, message->data, action, "message->data") ||
        !engine_check_pointer(engine, value, action, "value")) {
        return false;
    }
    reason why;
    const instar_field_info *found = find_element(message->schema, field, element, &why);
    if (!found) {
        return engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
    }
    *value = field_decode(engine, found,
                          (const char *)message->data + field_element_offset(found, element));
    return true;
}
