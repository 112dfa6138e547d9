/* What carries a server's and a client's packets. A host may bring its own.
 * Present when the library is built with INSTAR_NET. */
#ifndef INSTAR_TRANSPORT_H
#define INSTAR_TRANSPORT_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* No packet is larger, which leaves a transport 100 bytes of its own in a safe datagram. */
    INSTAR_MAX_PACKET_BYTES = 1100,
};

typedef enum instar_arrival_kind {
    INSTAR_ARRIVAL_CONNECTED,
    INSTAR_ARRIVAL_PACKET,
    INSTAR_ARRIVAL_DISCONNECTED, /* also of a client's peer that never connected */
} instar_arrival_kind;

/* What it points to is the transport's, and is valid until the next call of `receive`. */
typedef struct instar_arrival {
    instar_arrival_kind kind;
    uint32_t peer; /* any number; it may be used again after a disconnection */
    const void *bytes;
    size_t size;
    const char *reason; /* of a disconnection; may be NULL */
    uint64_t reserved[4];
} instar_arrival;

/* It may lose, repeat, delay and reorder packets, and may not change or split them. A client's
 * transport has one peer. `receive`, `send` and `disconnect` are needed, and the rest may be NULL.
 * None of them may call the engine. */
typedef struct instar_transport {
    /* Comes first in each update, with the real time since the one before. */
    void (*begin)(void *user, double seconds);
    /* False when nothing more has arrived. It does not wait. */
    bool (*receive)(void *user, instar_arrival *arrival);
    /* `bytes` is valid during the call. A packet that cannot be sent counts as lost. */
    void (*send)(void *user, uint32_t peer, const void *bytes, size_t size);
    /* Ends a connection, after what has been sent. No arrival has to follow. */
    void (*disconnect)(void *user, uint32_t peer);
    /* Comes last in each update. */
    void (*flush)(void *user);
    void (*destroy)(void *user);
    void *user;
    uint64_t reserved[8];
} instar_transport;

/* A network inside the process, for tests. The same seed and calls give the same arrivals. */
typedef struct instar_link instar_link;

/* Each applies to each direction. Zeroed members mean a perfect link. */
typedef struct instar_link_conditions {
    double loss;        /* the share of packets that is lost */
    double duplication; /* the share that arrives twice */
    double delay;       /* seconds */
    double jitter;      /* up to this many seconds more, which reorders packets */
    uint64_t reserved[4];
} instar_link_conditions;

typedef struct instar_link_desc {
    instar_allocator allocator;
    uint64_t seed;
    instar_link_conditions conditions;
    uint64_t reserved[4];
} instar_link_desc;

/* `desc` may be NULL. NULL if there was no memory, or `reserved` is not zero. */
INSTAR_API instar_link *instar_link_create(const instar_link_desc *desc);

/* Destroy the servers and clients that use it first. NULL is allowed. */
INSTAR_API void instar_link_destroy(instar_link *link);

INSTAR_API void instar_link_set_conditions(instar_link *link, instar_link_conditions conditions);

/* The link's own clock: packets arrive only as it moves. */
INSTAR_API void instar_link_advance(instar_link *link, double seconds);

/* The one end for a server, and a new end for a client. On failure the transport is zeroed. */
INSTAR_API instar_transport instar_link_listen(instar_link *link);
INSTAR_API instar_transport instar_link_connect(instar_link *link);

#ifdef __cplusplus
}
#endif

#endif
