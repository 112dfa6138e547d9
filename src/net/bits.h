/* Runs of bits inside bytes, lowest first. */
#ifndef INSTAR_NET_BITS_H
#define INSTAR_NET_BITS_H

#include "base/bytes.h"

enum {
    WORD_BITS = 32,
};

typedef struct bit_writer {
    byte_writer *bytes;
    uint64_t waiting;
    uint32_t count;
} bit_writer;

typedef struct bit_reader {
    byte_reader *bytes;
    uint64_t waiting;
    uint32_t count;
} bit_reader;

/* How many bits the number needs; none for zero. */
static inline uint32_t bit_length(uint64_t number) {
#if defined(__GNUC__)
    return number != 0 ? (uint32_t)(sizeof number * CHAR_BIT) - (uint32_t)__builtin_clzll(number)
                       : 0;
#else
    uint32_t length = 0;
    for (; number != 0; number >>= 1) {
        length++;
    }
    return length;
#endif
}

static inline uint32_t low_bits(uint64_t number, uint32_t width) {
    return (uint32_t)(number & (((uint64_t)1 << width) - 1));
}

/* `width` is at most 32, here and in reading. */
static inline void write_bits(bit_writer *writer, uint32_t number, uint32_t width) {
    writer->waiting |= (uint64_t)low_bits(number, width) << writer->count;
    writer->count += width;
    if (writer->count >= WORD_BITS) {
        write_u32(writer->bytes, (uint32_t)writer->waiting);
        writer->waiting >>= WORD_BITS;
        writer->count -= WORD_BITS;
    }
}

/* Fills the last byte up, so that whole bytes can follow. */
static inline void bit_writer_align(bit_writer *writer) {
    uint32_t unused = (WORD_BITS - writer->count) / CHAR_BIT;
    write_u32(writer->bytes, (uint32_t)writer->waiting);
    writer->bytes->length -= writer->bytes->failed ? 0 : unused;
    writer->waiting = writer->count = 0;
}

static inline uint32_t read_bits(bit_reader *reader, uint32_t width) {
    for (; reader->count < width; reader->count += CHAR_BIT) {
        reader->waiting |= (uint64_t)read_u8(reader->bytes) << reader->count;
    }
    uint32_t number = low_bits(reader->waiting, width);
    reader->waiting >>= width;
    reader->count -= width;
    return number;
}

static inline void bit_reader_align(bit_reader *reader) {
    reader->waiting = reader->count = 0;
}

#endif
