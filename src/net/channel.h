/* One connection's packets: numbering, acknowledging and filling them, and learning their fate. */
#ifndef INSTAR_NET_CHANNEL_H
#define INSTAR_NET_CHANNEL_H

#include "core/errors.h"
#include "net/protocol.h"
#include "net/stream.h"

#include <instar/net.h>

enum {
    PACKETS_REMEMBERED = 2048,
    MOST_PACKETS_AT_ONCE = 512, /* in one update */
    SECTION_OVERHEAD = 32,      /* the most that a section takes beside its content */
};

typedef struct sent_packet {
    double sent_at;
    bool is_acked;

    /* For the server's ledger. */
    bool has_debts;
    uint16_t slot_count;
    uint32_t moment;
} sent_packet;

typedef struct channel {
    const instar_transport *transport;
    uint32_t peer;
    double now, heard_at;
    instar_net_stats stats;
    stream messages;

    byte_writer packet; /* the one being filled; empty if there is none */
    uint32_t moment;    /* noted with each packet */
    uint32_t ack_depth; /* how many of the latest packets are acknowledged */

    /* Packets count from one. */
    uint64_t next_number, first_unsettled, newest_acked, newest_received;
    double newest_acked_sent_at;
    sent_packet sent[PACKETS_REMEMBERED];
    bool is_received[PACKETS_REMEMBERED];
} channel;

/* The channel starts out zeroed. Free it even if this fails. */
bool channel_init(channel *wire, const instar_allocator *allocator,
                  const instar_transport *transport, bool is_server);
void channel_free(channel *wire);

/* What is left in the packet being filled. */
static inline size_t channel_room(const channel *wire) {
    return wire->packet.length > 0 ? INSTAR_MAX_PACKET_BYTES - wire->packet.length : 0;
}

static inline sent_packet *channel_packet(channel *wire, uint64_t number) {
    return &wire->sent[number % PACKETS_REMEMBERED];
}

/* The bytes sent, with those of the packet being filled. */
static inline uint64_t channel_bytes(const channel *wire) {
    return wire->stats.bytes_sent + wire->packet.length;
}

/* Starts a section in a packet that has room for `size` bytes of content. Writing those into
 * `wire->packet` cannot fail. */
void channel_begin_section(channel *wire, section_kind kind, size_t size);

/* Starts a new packet. */
void channel_write_acks(channel *wire);

/* Sends the stream's due segments, until about `most_bytes` have gone. */
void channel_write_segments(channel *wire, double most_bytes);
void channel_flush(channel *wire);

/* Tells the peer why, as well as can be done without waiting, and disconnects. */
void channel_close(channel *wire, const char *reason_text);

/* Handles one of the sections that only one side knows. It fails the reader if that is malformed.
 */
typedef void section_reader(void *user, section_kind kind, byte_reader *packet, bool is_newest);

/* False if the connection has to end, because the packet is malformed or says so. */
bool channel_receive(channel *wire, const void *bytes, size_t size, section_reader *read_section,
                     void *user, reason *why);

/* Takes the oldest packet off the list, if it is acknowledged or can be given up. */
const sent_packet *channel_settle(channel *wire);

#endif
