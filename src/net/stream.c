#include "net/stream.h"

#include "base/memory.h"

#include <math.h>

enum {
    LEAST_ROOM_TO_FILL = 100,
    FEW_BYTES = 16 << 10,
};

/* While little is on its way it is repeated this often, so that a loss costs no round trip. */
static const double eager_resend_seconds = 0.1;
static const double resend_allowance_seconds = 0.05;

void stream_init(stream *messages, const instar_allocator *allocator, size_t most_message_bytes) {
    messages->outgoing.allocator = messages->incoming.allocator = allocator;
    messages->most_message_bytes = most_message_bytes;
}

void stream_free(stream *messages) {
    for (size_t i = 0; i < STREAM_WINDOW; i++) {
        memory_free(messages->incoming.allocator, messages->early[i].bytes);
    }
    byte_writer_free(&messages->outgoing);
    byte_writer_free(&messages->incoming);
}

void message_append(byte_writer *batch, const byte_writer *message) {
    write_text(batch, (instar_text){(const char *)message->data, message->length});
    batch->failed |= message->failed;
}

stream_result message_take(byte_reader *batch, size_t most_bytes, byte_reader *message) {
    byte_reader rest = *batch;
    uint64_t size = read_varint(&rest);
    if (rest.failed) {
        return bytes_left(batch) < VARINT_MAX_BYTES ? STREAM_EMPTY : STREAM_MALFORMED;
    }
    if (size == 0 || size > most_bytes) {
        return STREAM_MALFORMED;
    }
    if (size > bytes_left(&rest)) {
        return STREAM_EMPTY;
    }
    *message = byte_reader_of(read_bytes(&rest, size), size);
    *batch = rest;
    return STREAM_MESSAGE;
}

/* Only once it is half of what there is, so that each byte moves once on average. */
static bool drop_front(byte_writer *bytes, size_t size) {
    if (size == 0 || size < bytes->length / 2) {
        return false;
    }
    bytes->length -= size;
    memmove(bytes->data, bytes->data + size, bytes->length);
    return true;
}

bool stream_push(stream *messages, const void *batch, size_t size) {
    if (drop_front(&messages->outgoing, messages->acked - messages->dropped)) {
        messages->dropped = messages->acked;
    }
    write_bytes(&messages->outgoing, batch, size);
    return !messages->outgoing.failed;
}

static bool cut_segment(stream *messages, size_t room) {
    uint64_t left = stream_end(messages) - messages->cut;
    if (left == 0 || messages->next_to_cut - messages->first_unacked == STREAM_WINDOW) {
        return false;
    }
    size_t most =
        room >= LEAST_ROOM_TO_FILL && room < MOST_SEGMENT_BYTES ? room : MOST_SEGMENT_BYTES;
    uint32_t size = (uint32_t)(left < most ? left : most);
    messages->sent[messages->next_to_cut++ % STREAM_WINDOW] =
        (sent_segment){.start = messages->cut, .size = size, .sent_at = -INFINITY};
    messages->cut += size;
    return true;
}

double stream_patience(const stream *messages, double round_trip, double spare_bytes) {
    double patience = round_trip * 1.25 + resend_allowance_seconds;
    double waiting = (double)(stream_end(messages) - messages->cut);
    for (uint64_t number = messages->first_unacked; number < messages->next_to_cut; number++) {
        const sent_segment *segment = &messages->sent[number % STREAM_WINDOW];
        waiting += segment->is_acked ? 0 : segment->size;
    }
    return waiting <= fmin(FEW_BYTES, spare_bytes / 2) ? fmin(patience, eager_resend_seconds)
                                                       : patience;
}

bool stream_next_segment(stream *messages, uint64_t *number, size_t room, double now,
                         double patience, byte_reader *bytes) {
    *number = *number > messages->first_unacked ? *number : messages->first_unacked;
    for (; *number < messages->next_to_cut || cut_segment(messages, room); ++*number) {
        sent_segment *segment = &messages->sent[*number % STREAM_WINDOW];
        if (!segment->is_acked && now - segment->sent_at >= patience) {
            segment->sent_at = now;
            *bytes = byte_reader_of(messages->outgoing.data + (segment->start - messages->dropped),
                                    segment->size);
            return true;
        }
    }
    return false;
}

void stream_write_acks(const stream *messages, byte_writer *packet) {
    uint8_t early[STREAM_WINDOW / CHAR_BIT] = {0};
    size_t size = 0;
    for (size_t i = 0; messages->early_count > 0 && i < STREAM_WINDOW; i++) {
        if (messages->early[(messages->next_expected + i) % STREAM_WINDOW].bytes) {
            early[i / CHAR_BIT] |= (uint8_t)(1U << i % CHAR_BIT);
            size = i / CHAR_BIT + 1;
        }
    }
    write_varint(packet, messages->next_expected);
    write_text(packet, (instar_text){(const char *)early, size});
}

void stream_read_acks(stream *messages, byte_reader *packet) {
    uint64_t expected = read_varint(packet);
    instar_text early = read_text(packet);
    if (expected > messages->next_to_cut || early.length > STREAM_WINDOW / CHAR_BIT) {
        byte_reader_fail(packet);
        return;
    }
    for (; messages->first_unacked < expected; messages->first_unacked++) {
        messages->acked += messages->sent[messages->first_unacked % STREAM_WINDOW].size;
    }
    for (size_t i = 0; i < early.length * CHAR_BIT; i++) {
        uint64_t number = expected + i;
        if (((uint8_t)early.data[i / CHAR_BIT] >> i % CHAR_BIT & 1) &&
            number > messages->first_unacked && number < messages->next_to_cut) {
            messages->sent[number % STREAM_WINDOW].is_acked = true;
        }
    }
}

/* Without memory it stops, and goes on when another segment comes. */
static void move_in_order(stream *messages) {
    byte_writer *incoming = &messages->incoming;
    if (drop_front(incoming, messages->consumed)) {
        messages->consumed = 0;
    }
    for (early_segment *next;
         (next = &messages->early[messages->next_expected % STREAM_WINDOW])->bytes;) {
        write_bytes(incoming, next->bytes, next->size);
        if (incoming->failed) {
            incoming->failed = false;
            return;
        }
        memory_free(incoming->allocator, next->bytes);
        next->bytes = NULL;
        messages->early_count--;
        messages->next_expected++;
    }
}

void stream_read_segment(stream *messages, byte_reader *packet) {
    uint64_t number = read_varint(packet);
    instar_text bytes = read_text(packet);
    if (bytes.length == 0 || number >= messages->next_expected + STREAM_WINDOW) {
        byte_reader_fail(packet);
        return;
    }
    size_t unread = messages->incoming.length - messages->consumed;
    early_segment *place = &messages->early[number % STREAM_WINDOW];
    if (unread > messages->most_message_bytes + VARINT_MAX_BYTES) {
        return;
    }
    if (number >= messages->next_expected && !place->bytes) {
        *place = (early_segment){
            memory_duplicate(messages->incoming.allocator, bytes.data, bytes.length), bytes.length};
        messages->early_count += place->bytes != NULL;
    }
    move_in_order(messages);
}

stream_result stream_take(stream *messages, byte_reader *message) {
    size_t unread = messages->incoming.length - messages->consumed;
    if (unread == 0) {
        return STREAM_EMPTY;
    }
    byte_reader rest = byte_reader_of(messages->incoming.data + messages->consumed, unread);
    stream_result result = message_take(&rest, messages->most_message_bytes, message);
    messages->consumed += unread - bytes_left(&rest);
    return result;
}
