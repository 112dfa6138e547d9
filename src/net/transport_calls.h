/* Calling a transport, some of whose functions may be missing. */
#ifndef INSTAR_NET_TRANSPORT_CALLS_H
#define INSTAR_NET_TRANSPORT_CALLS_H

#include <instar/transport.h>

static inline bool transport_is_complete(const instar_transport *transport) {
    return transport->receive && transport->send && transport->disconnect;
}

static inline void transport_begin(const instar_transport *transport, double seconds) {
    if (transport->begin) {
        transport->begin(transport->user, seconds);
    }
}

static inline void transport_flush(const instar_transport *transport) {
    if (transport->flush) {
        transport->flush(transport->user);
    }
}

static inline void transport_destroy(const instar_transport *transport) {
    if (transport->destroy) {
        transport->destroy(transport->user);
    }
}

#endif
