/* What a server and a client do alike towards their engine and their transport. */
#ifndef INSTAR_NET_SIDE_H
#define INSTAR_NET_SIDE_H

#include "core/engine.h"
#include "net/transport_calls.h"

enum {
    DEFAULT_TIMEOUT_SECONDS = 10,
    MOST_ARRIVALS_AT_ONCE = 1 << 14, /* so that a flood cannot hold up a frame */
};

/* These fail as "cannot <action>". */
bool side_check(instar_engine *engine, const instar_transport *transport, const char *action);
bool side_check_number(instar_engine *engine, double number, const char *name, const char *action);
void *side_allocate(instar_engine *engine, size_t size, const char *action);
bool side_begin_update(instar_engine *engine, const instar_transport *transport, double seconds,
                       const char *action);

/* After callbacks have run: brings the rows up to date and in order. */
void side_settle(instar_engine *engine);

/* Destroys the transport, too. */
void side_detach(instar_engine *engine, const instar_transport *transport);

#endif
