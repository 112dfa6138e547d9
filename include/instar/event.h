/* Events: named messages with fields, sent to one object or to everyone. Every handler has run when
 * the sending call returns, so no event is ever waiting when a snapshot is taken. */
#ifndef INSTAR_EVENT_H
#define INSTAR_EVENT_H

#include <instar/schema.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_EVENTS = 4000,
    INSTAR_MAX_EVENT_DEPTH = 64, /* events sent by the handlers of events */
};

typedef struct instar_event {
    uint32_t id;
} instar_event;

typedef struct instar_listener {
    uint64_t id;
} instar_listener;

/* Where an event is handled when there is a network. Without one, all are handled at once. */
typedef enum instar_event_route {
    INSTAR_EVENT_LOCAL,
    INSTAR_EVENT_TO_SERVER,  /* a client's sending is handled there, and not on the client */
    INSTAR_EVENT_TO_CLIENTS, /* the server's is handled there and by them; a client's is ignored */
} instar_event_route;

/* Zeroed members mean the default. Registration copies everything. */
typedef struct instar_event_desc {
    const char *name;
    const instar_field_desc *fields;
    size_t field_count;
    const char *description;
    /* The scripts' method that handles it; "OnEnemyDied" for "game.enemy_died". */
    const char *method;
    instar_event_route route;
    uint64_t reserved[8];
} instar_event_desc;

/* What one field of an event is sent with. `element` is zero unless the field is an array. */
typedef struct instar_event_value {
    const char *field;
    size_t element;
    instar_value value;
} instar_event_value;

/* One sending of an event. Valid during the handler's call. */
typedef struct instar_message {
    instar_event event;
    instar_object target; /* none if it is for everyone; an earlier handler may have destroyed it */
    const instar_schema_info *schema;
    const void *data; /* laid out as `schema` says */
} instar_message;

/* A listener gets each sending of its event once, whoever it is for, and in both modes. Script
 * classes and listeners go by `order`, as classes and systems do. */
typedef struct instar_listener_desc {
    const char *name; /* unique among the event's listeners; copied */
    instar_event event;
    int32_t order;
    void (*run)(instar_engine *engine, const instar_message *message, void *user);
    void *user;
    uint64_t reserved[4];
} instar_listener_desc;

/* A name that C has registered already is replaced, and keeps its handle and its listeners. Refused
 * inside a callback or a loop. */
INSTAR_API instar_event instar_event_register(instar_engine *engine, const instar_event_desc *desc);

/* None if no event has the name; that is not an error. The handle of a script's event outlives
 * reloads. */
INSTAR_API instar_event instar_event_find(const instar_engine *engine, const char *name);

/* The event's name and fields, and its method. Valid until it is replaced. */
INSTAR_API const instar_schema_info *instar_event_schema(instar_engine *engine, instar_event event);
INSTAR_API const char *instar_event_method(instar_engine *engine, instar_event event);

/* Lists the events in order of name. None past the last. */
INSTAR_API size_t instar_event_count(const instar_engine *engine);
INSTAR_API instar_event instar_event_at(const instar_engine *engine, size_t index);

/* Sends to the components of one object, active or not, or to those of every active object. Values
 * are checked like any write, and the other fields have their defaults. On failure no handler has
 * run. A script handler's error stops that instance, and is no failure. */
INSTAR_API bool instar_event_send(instar_engine *engine, instar_event event, instar_object target,
                                  const instar_event_value *values, size_t count);
INSTAR_API bool instar_event_broadcast(instar_engine *engine, instar_event event,
                                       const instar_event_value *values, size_t count);

/* Reads a field as instar_component_get does. `element` is zero unless it is an array. */
INSTAR_API bool instar_message_get(instar_engine *engine, const instar_message *message,
                                   const char *field, size_t element, instar_value *value);

/* Both are refused inside a callback. */
INSTAR_API instar_listener instar_listener_add(instar_engine *engine,
                                               const instar_listener_desc *desc);
INSTAR_API bool instar_listener_remove(instar_engine *engine, instar_listener listener);

#ifdef __cplusplus
}
#endif

#endif
