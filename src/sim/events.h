/* The events that an engine knows. They are code and not state, so no snapshot holds them. */
#ifndef INSTAR_SIM_EVENTS_H
#define INSTAR_SIM_EVENTS_H

#include "core/schema.h"

#include <instar/event.h>

enum {
    /* Room for "On" before the longest name. */
    EVENT_METHOD_SIZE = INSTAR_MAX_NAME_BYTES + 3,
    SMALL_PAYLOAD_BYTES = 256,
};

/* Spares most sendings an allocation. */
typedef struct small_payload {
    _Alignas(max_align_t) char bytes[SMALL_PAYLOAD_BYTES];
} small_payload;

typedef struct listener_record {
    instar_listener handle;
    instar_listener_desc desc; /* with a name of its own */
} listener_record;

typedef struct event_type {
    schema *layout;
    bool is_defined; /* false once its script has let go of it; it keeps its id for its return */
    char method[EVENT_METHOD_SIZE];
    instar_event_route route;
    ARRAY(listener_record) listeners; /* in the order that they run */
} event_type;

/* A zeroed one is empty. */
typedef struct event_table {
    ARRAY(event_type) types; /* the one with number 1 comes first */
    ARRAY(uint32_t) by_name; /* the numbers of those that are defined */
    uint32_t listeners_added;

    /* event_delivery.c */
    const struct delivery *current;
    bool has_overrun;
} event_table;

typedef struct event_change {
    const char *name;
    schema *layout;     /* NULL takes the event away */
    const char *method; /* NULL for the one that follows from the name */
    instar_event_route route;
} event_change;

/* Changing several at once, while the engine is idle. Preparing changes nothing, and on failure
 * `*failed` is the position of the change to blame. Committing cannot fail, and retains the
 * schemas. */
bool events_prepare(instar_engine *engine, const event_change *changes, size_t count,
                    size_t *failed, reason *why);
void events_commit(instar_engine *engine, const event_change *changes, size_t count);

/* NULL unless the event is this engine's. It need not be defined any more. */
event_type *event_lookup(const instar_engine *engine, instar_event event);

/* Fails, as "cannot <action>", unless the event is defined. */
event_type *event_resolve(instar_engine *engine, instar_event event, const char *action);

/* Runs the handlers, wherever the event's route has them. `row` is checked already, `target` is
 * NULL for every object, and `recipient` is zero for every player. */
bool event_deliver(instar_engine *engine, instar_event event, const instar_object *target,
                   const void *row, uint32_t recipient);

/* Runs the handlers here, of an event that the other side has sent. */
bool event_receive(instar_engine *engine, const instar_message *message, uint32_t sender);

/* Marks the strings in the events' defaults and in a client's replicas, for a collection. */
void events_mark(instar_engine *engine);

void event_table_free(const instar_allocator *allocator, event_table *events);

#endif
