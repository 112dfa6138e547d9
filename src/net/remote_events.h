/* Events on the wire. Each names itself and its fields, so the two sides need not agree on any
 * order, and either may reload while one is on its way. */
#ifndef INSTAR_NET_REMOTE_EVENTS_H
#define INSTAR_NET_REMOTE_EVENTS_H

#include "base/bytes.h"
#include "core/engine.h"

#include <instar/event.h>

/* Writes a whole MESSAGE_EVENT. False, with the engine's last error, if it cannot be sent. */
bool remote_event_write(instar_engine *engine, byte_writer *writer, const instar_message *message,
                        size_t most_bytes);

typedef struct event_origin {
    uint32_t sender; /* zero for the server */
    /* Whether the sender may name this object. NULL allows all. */
    bool (*knows)(void *user, uint32_t object);
    void *user;
} event_origin;

/* Checks an event and runs its handlers. One whose target is gone is dropped, and that is no
 * failure. The reader has failed if the message is malformed, and not merely unacceptable. */
bool remote_event_run(instar_engine *engine, byte_reader *reader, const event_origin *origin,
                      reason *why);

#endif
