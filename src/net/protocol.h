/* What servers and clients say to each other. docs/network-protocol.md gives each layout.
 *
 * A packet is a header and then sections, and may be lost. Among them are the segments of the
 * stream, which carries messages reliably and in order.
 *
 * A moment is one look that the server has taken at its world. Moments count like ticks, but also
 * go on while it is paused, and never go back. A slot is an object's index on the server. */
#ifndef INSTAR_NET_PROTOCOL_H
#define INSTAR_NET_PROTOCOL_H

#include <instar/transport.h>

enum {
    PROTOCOL_VERSION = 1,
    MOST_SERVER_MESSAGE_BYTES = 64 << 20,
    MOST_CLIENT_MESSAGE_BYTES = 64 << 10,
    MOST_QUEUED_BYTES = 128 << 20,
    MOST_RECORD_BYTES = 800,    /* a larger change goes in the stream */
    MOST_PACKING_RATIO = 32,    /* so that few bytes cannot make much work */
    MOST_TYPE_BYTES = 32 << 20, /* of one row of each type that a client is told of */
    MOST_REASON_BYTES = 600,
    TICKS_REMEMBERED = 256, /* of commands and of predictions */
};

#define MOST_TICK ((uint64_t)1 << 53)

typedef enum section_kind {
    SECTION_ACKS,
    SECTION_SEGMENT,
    SECTION_BYE,
    SECTION_COMMANDS, /* from a client */
    SECTION_CLOCK,    /* from a server, as are the rest */
    SECTION_OWNED,
    SECTION_CHANGES,
} section_kind;

typedef enum message_kind {
    MESSAGE_EVENT,
    MESSAGE_READY,   /* from a client */
    MESSAGE_WELCOME, /* from a server, as are the rest */
    MESSAGE_INPUTS,
    MESSAGE_TYPE,
    MESSAGE_INVITATION,
    MESSAGE_PLAYERS,
    MESSAGE_OBJECT,
    MESSAGE_CHANGE,
    MESSAGE_REMOVAL,
    MESSAGE_PACKED,
    MESSAGE_FINISH,
} message_kind;

/* Of MESSAGE_OBJECT. */
enum {
    HEADER_ACTIVE_SELF = 1 << 0,
    HEADER_ACTIVE = 1 << 1,
    HEADER_HAS_PARENT = 1 << 2,
    HEADER_IS_OWNED = 1 << 3,
};

/* In a section of records, each starts with the distance from the slot before, or with these. */
enum {
    STEP_END,
    STEP_GUARD, /* a guard follows, and then the distance */
    STEP_FIRST_DISTANCE,
};

/* A guard says that a record builds on a message that may not have come yet. It is the age of that
 * message plus one, or this, which no client can match. */
enum {
    GUARD_NEVER = 0,
};

#endif
