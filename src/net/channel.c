#include "net/channel.h"

#include "base/utf8.h"

#include <math.h>

enum {
    SERVER_ACK_DEPTH = 32,
    CLIENT_ACK_DEPTH = 1024,
    MOST_ACK_RUNS = 96,
    BYE_COPIES = 4,
    ROUND_TRIP_SMOOTHING = 8,
};

/* A packet is lost when one sent this much later has been acknowledged, or after the second time.
 */
static const double least_reordering_seconds = 0.03;
static const double silence_seconds = 1;

bool channel_init(channel *wire, const instar_allocator *allocator,
                  const instar_transport *transport, bool is_server) {
    wire->transport = transport;
    wire->next_number = wire->first_unsettled = 1;
    wire->ack_depth = is_server ? SERVER_ACK_DEPTH : CLIENT_ACK_DEPTH;
    wire->packet.allocator = allocator;
    stream_init(&wire->messages, allocator,
                is_server ? MOST_CLIENT_MESSAGE_BYTES : MOST_SERVER_MESSAGE_BYTES);
    return byte_writer_reserve(&wire->packet, INSTAR_MAX_PACKET_BYTES + SECTION_OVERHEAD);
}

void channel_free(channel *wire) {
    byte_writer_free(&wire->packet);
    stream_free(&wire->messages);
}

void channel_flush(channel *wire) {
    if (wire->packet.length > 0) {
        wire->transport->send(wire->transport->user, wire->peer, wire->packet.data,
                              wire->packet.length);
        wire->stats.packets_sent++;
        wire->stats.bytes_sent += wire->packet.length;
        wire->packet.length = 0;
    }
}

void channel_begin_section(channel *wire, section_kind kind, size_t size) {
    if (channel_room(wire) < size + SECTION_OVERHEAD) {
        channel_flush(wire);
        *channel_packet(wire, wire->next_number) =
            (sent_packet){.sent_at = wire->now, .moment = wire->moment};
        write_u8(&wire->packet, PROTOCOL_VERSION);
        write_varint(&wire->packet, wire->next_number++);
    }
    write_u8(&wire->packet, (uint8_t)kind);
}

/* From the newest down: the lengths of runs that came and that did not, by turns. */
void channel_write_acks(channel *wire) {
    channel_flush(wire);
    channel_begin_section(wire, SECTION_ACKS, MOST_ACK_RUNS * 2 + STREAM_WINDOW / CHAR_BIT);
    uint64_t number = wire->newest_received;
    uint64_t lowest = number > wire->ack_depth ? number - wire->ack_depth : 0;
    write_varint(&wire->packet, number);
    for (size_t run = 0; run < MOST_ACK_RUNS && number > lowest; run++) {
        uint64_t start = number;
        while (number > lowest &&
               wire->is_received[number % PACKETS_REMEMBERED] == (run % 2 == 0)) {
            number--;
        }
        write_varint(&wire->packet, start - number);
    }
    write_u8(&wire->packet, 0);
    stream_write_acks(&wire->messages, &wire->packet);
}

void channel_write_segments(channel *wire, double most_bytes) {
    double limit = (double)channel_bytes(wire) + most_bytes;
    double patience = stream_patience(&wire->messages, wire->stats.round_trip, most_bytes);
    byte_reader bytes;
    for (uint64_t number = 0; (double)channel_bytes(wire) < limit; number++) {
        size_t room = channel_room(wire);
        if (!stream_next_segment(&wire->messages, &number,
                                 room > SECTION_OVERHEAD ? room - SECTION_OVERHEAD : 0, wire->now,
                                 patience, &bytes)) {
            break;
        }
        channel_begin_section(wire, SECTION_SEGMENT, bytes_left(&bytes));
        write_varint(&wire->packet, number);
        write_text(&wire->packet, (instar_text){(const char *)bytes.at, bytes_left(&bytes)});
    }
}

void channel_close(channel *wire, const char *reason_text) {
    size_t length = strlen(reason_text);
    length =
        utf8_valid_length(reason_text, length < MOST_REASON_BYTES ? length : MOST_REASON_BYTES);
    wire->packet.length = 0;
    for (int i = 0; i < BYE_COPIES; i++) {
        channel_begin_section(wire, SECTION_BYE, length);
        write_text(&wire->packet, (instar_text){reason_text, length});
        channel_flush(wire);
    }
    wire->transport->disconnect(wire->transport->user, wire->peer);
}

static void note_newest_ack(channel *wire, uint64_t number) {
    wire->newest_acked = number;
    wire->newest_acked_sent_at = channel_packet(wire, number)->sent_at;
    double sample = wire->now - wire->newest_acked_sent_at;
    double *smoothed = &wire->stats.round_trip;
    *smoothed += *smoothed > 0 ? (sample - *smoothed) / ROUND_TRIP_SMOOTHING : sample;
}

static void read_acks(channel *wire, byte_reader *packet) {
    uint64_t number = read_varint(packet);
    if (number >= wire->next_number) {
        byte_reader_fail(packet);
        return;
    }
    if (number > wire->newest_acked && wire->next_number - number <= PACKETS_REMEMBERED) {
        note_newest_ack(wire, number);
    }
    bool has_come = true;
    for (uint64_t length; (length = read_varint(packet)) != 0; has_come = !has_come) {
        if (length > number) {
            byte_reader_fail(packet);
            return;
        }
        uint64_t below = number - length;
        for (; has_come && number > below && number >= wire->first_unsettled; number--) {
            channel_packet(wire, number)->is_acked = true;
        }
        number = below;
    }
    stream_read_acks(&wire->messages, packet);
}

/* It goes into the log, so it is kept to one line of text. */
static bool read_bye(byte_reader *packet, reason *why) {
    instar_text text = read_text(packet);
    refuse(why, INSTAR_ERROR_REFUSED, "%.*s", (int)text.length, text.length > 0 ? text.data : "");
    why->text[utf8_valid_length(why->text, strlen(why->text))] = 0;
    for (char *at = why->text; *at != 0; at++) {
        bool is_high_control = at[0] == '\xC2' && (uint8_t)at[1] < 0xA0;
        if (is_high_control) {
            at[1] = ' ';
        }
        if (is_high_control || (uint8_t)*at < ' ' || *at == '\x7F') {
            *at = ' ';
        }
    }
    return false;
}

/* False if it has come before, or is too old to tell. */
static bool note_received(channel *wire, uint64_t number) {
    if (number + PACKETS_REMEMBERED <= wire->newest_received) {
        return false;
    }
    for (uint64_t i = 1; i <= PACKETS_REMEMBERED && wire->newest_received + i <= number; i++) {
        wire->is_received[(wire->newest_received + i) % PACKETS_REMEMBERED] = false;
    }
    wire->newest_received = number > wire->newest_received ? number : wire->newest_received;
    bool is_new = !wire->is_received[number % PACKETS_REMEMBERED];
    wire->is_received[number % PACKETS_REMEMBERED] = true;
    return is_new;
}

bool channel_receive(channel *wire, const void *bytes, size_t size, section_reader *read_section,
                     void *user, reason *why) {
    byte_reader packet = byte_reader_of(bytes, size);
    unsigned version = read_u8(&packet);
    if (!packet.failed && version != PROTOCOL_VERSION) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "one side speaks version %d of the protocol, and the other version %u",
                      PROTOCOL_VERSION, version);
    }
    uint64_t number = read_varint(&packet);
    if (number == 0 || number > MOST_TICK || size > INSTAR_MAX_PACKET_BYTES) {
        byte_reader_fail(&packet);
    } else if (!note_received(wire, number)) {
        return true;
    }
    wire->heard_at = wire->now;
    wire->stats.packets_received++;
    wire->stats.bytes_received += size;
    for (bool is_first = true; bytes_left(&packet) > 0; is_first = false) {
        section_kind kind = (section_kind)read_at_most(&packet, SECTION_CHANGES);
        if (kind == SECTION_ACKS && !is_first) {
            byte_reader_fail(&packet); /* a few bytes of them can cost a thousand steps */
        } else if (kind == SECTION_ACKS) {
            read_acks(wire, &packet);
        } else if (kind == SECTION_SEGMENT) {
            stream_read_segment(&wire->messages, &packet);
        } else if (kind == SECTION_BYE) {
            return read_bye(&packet, why);
        } else {
            read_section(user, kind, &packet, number == wire->newest_received);
        }
    }
    return !packet.failed || refuse(why, INSTAR_ERROR_VALUE, "a packet was malformed");
}

const sent_packet *channel_settle(channel *wire) {
    uint64_t waiting = wire->next_number - wire->first_unsettled;
    const sent_packet *oldest = channel_packet(wire, wire->first_unsettled);
    double round_trip = wire->stats.round_trip;
    double reordering = fmax(round_trip / ROUND_TRIP_SMOOTHING, least_reordering_seconds);
    bool is_settled = oldest->is_acked ||
                      wire->newest_acked_sent_at - oldest->sent_at > reordering ||
                      wire->now - oldest->sent_at > round_trip * 2 + silence_seconds ||
                      waiting > PACKETS_REMEMBERED - MOST_PACKETS_AT_ONCE * 2;
    if (waiting == 0 || !is_settled) {
        return NULL;
    }
    wire->first_unsettled++;
    wire->stats.packets_lost += !oldest->is_acked;
    return oldest;
}
