/* Messages that arrive once and in order. Their bytes are cut into numbered segments, which are
 * sent until they are acknowledged. */
#ifndef INSTAR_NET_STREAM_H
#define INSTAR_NET_STREAM_H

#include "base/bytes.h"

enum {
    STREAM_WINDOW = 256, /* segments on their way at once */
    MOST_SEGMENT_BYTES = 1000,
};

typedef struct sent_segment {
    uint64_t start; /* in the whole stream */
    uint32_t size;
    bool is_acked;
    double sent_at;
} sent_segment;

typedef struct early_segment {
    uint8_t *bytes;
    size_t size;
} early_segment;

typedef struct stream {
    byte_writer outgoing;
    uint64_t dropped, acked, cut; /* bytes: gone from `outgoing`, acknowledged, put in segments */
    uint64_t first_unacked, next_to_cut;
    sent_segment sent[STREAM_WINDOW];

    byte_writer incoming;
    size_t consumed, most_message_bytes;
    uint64_t next_expected;
    size_t early_count;
    early_segment early[STREAM_WINDOW];
} stream;

typedef enum stream_result {
    STREAM_MESSAGE,
    STREAM_EMPTY,
    STREAM_MALFORMED,
} stream_result;

void stream_init(stream *messages, const instar_allocator *allocator, size_t most_message_bytes);
void stream_free(stream *messages);

/* Puts a message, with its length, in a batch. Batches are what a stream takes. */
void message_append(byte_writer *batch, const byte_writer *message);
stream_result message_take(byte_reader *batch, size_t most_bytes, byte_reader *message);

/* False if there was no memory, and then the stream is of no more use. */
bool stream_push(stream *messages, const void *batch, size_t size);

static inline uint64_t stream_end(const stream *messages) {
    return messages->dropped + messages->outgoing.length;
}

/* How long to wait for an acknowledgement, when `spare_bytes` could be sent now. */
double stream_patience(const stream *messages, double round_trip, double spare_bytes);

/* The next segment that is due, from `*number` on, which starts at zero. A new one is cut to fit
 * `room` if that is worth it. It counts as sent. */
bool stream_next_segment(stream *messages, uint64_t *number, size_t room, double now,
                         double patience, byte_reader *bytes);

void stream_write_acks(const stream *messages, byte_writer *packet);

/* These two fail the reader if it is malformed. A segment that there is no room for is not
 * acknowledged, and so comes again. */
void stream_read_acks(stream *messages, byte_reader *packet);
void stream_read_segment(stream *messages, byte_reader *packet);

/* The message is valid until a segment is next read. */
stream_result stream_take(stream *messages, byte_reader *message);

#endif
