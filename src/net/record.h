/* A record lists some of an object's words, and can be passed over without knowing the object.
 *
 * A word is sent as its lowest bits: enough of them that it is the nearest match to every value
 * that the client may hold. So a client keeps no old states, and a record that builds on a moment
 * is right for any client that has that moment or a later one. */
#ifndef INSTAR_NET_RECORD_H
#define INSTAR_NET_RECORD_H

#include "net/bits.h"

enum {
    WIDTH_OF_SHARED = 1, /* no bits: the value follows in whole bytes */
    WIDTH_FIELD_BITS = 5,
    MOST_BITS_WASTED = 4, /* to use the width before again */
};

/* Start one as `{.bits.bytes = writer}`, and likewise a reader. */
typedef struct record_writer {
    bit_writer bits;
    uint32_t next_word, width;
} record_writer;

typedef struct record_reader {
    bit_reader bits;
    uint32_t next_word, width;
} record_reader;

typedef struct record_item {
    uint32_t word, width, bits;
    byte_reader shared; /* if the width is WIDTH_OF_SHARED */
} record_item;

/* Words go in rising order. */
static inline void record_put(record_writer *record, uint32_t word, uint32_t value,
                              uint32_t width) {
    uint32_t skipped = word - record->next_word;
    if (skipped == 0) {
        write_bits(&record->bits, 1, 1);
    } else {
        uint32_t length = bit_length(skipped);
        write_bits(&record->bits, 2, 2);
        write_bits(&record->bits, 1U << (length - 1), length);
        write_bits(&record->bits, skipped, length - 1);
    }
    record->next_word = word + 1;
    bool is_same = width == WIDTH_OF_SHARED ? record->width == width
                                            : record->width - width <= MOST_BITS_WASTED;
    if (is_same) {
        write_bits(&record->bits, 0, 1);
    } else {
        write_bits(&record->bits, (width - 1) << 1 | 1, WIDTH_FIELD_BITS + 1);
        record->width = width;
    }
    if (width != WIDTH_OF_SHARED) {
        write_bits(&record->bits, value, record->width);
    }
}

void record_put_shared(record_writer *record, uint32_t word, const byte_writer *value);

static inline void record_end(record_writer *record) {
    write_bits(&record->bits, 0, 2);
    bit_writer_align(&record->bits);
}

/* False at the end of the record, and if the bytes' reader has failed. */
bool record_next(record_reader *record, record_item *item);

/* The value with the item's low bits that is nearest to `held`. */
uint32_t record_item_value(const record_item *item, uint32_t held);

/* The width that tells a value from any other that is less than `distance` away. */
static inline uint32_t width_for_distance(uint32_t distance) {
    uint32_t width = bit_length(distance) + 1;
    return width > WORD_BITS ? WORD_BITS : width;
}

static inline uint32_t word_distance(uint32_t first, uint32_t second) {
    uint32_t difference = first - second;
    return difference <= INT32_MAX ? difference : 0 - difference;
}

#endif
