/* Writing and reading binary data, always with the lowest byte first.
 *
 * Both keep their first failure, and do nothing after it, so a caller may check once at the end. A
 * reader that has failed gives zeroes and empty text. */
#ifndef INSTAR_BASE_BYTES_H
#define INSTAR_BASE_BYTES_H

#include <instar/base.h>

#include <limits.h>
#include <string.h>

enum {
    VARINT_MAX_BYTES = 10,
    VARINT_MORE = 0x80, /* set in each byte but the last */
    VARINT_BITS = 7,
};

/* Start one as `{.allocator = allocator}`. */
typedef struct byte_writer {
    const instar_allocator *allocator;
    uint8_t *data;
    size_t length, capacity;
    bool failed; /* there was no memory */
} byte_writer;

typedef struct byte_reader {
    const uint8_t *at, *end;
    bool failed; /* the bytes ran out, or a number was beyond its limit */
} byte_reader;

/* Turns `size` bytes of numbers, each `width` bytes, from the host's order to ours, or back. */
void bytes_reorder(void *numbers, size_t size, size_t width);

static inline bool host_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const uint8_t *)&one == 1;
}

/* `width` is from 1 to 8. */
static inline uint64_t bytes_load(const void *bytes, size_t width) {
    uint64_t number = 0;
    memcpy(&number, bytes, width);
    if (!host_is_little_endian()) {
        bytes_reorder(&number, sizeof number, sizeof number);
    }
    return number;
}

static inline void bytes_store(void *bytes, uint64_t number, size_t width) {
    if (!host_is_little_endian()) {
        bytes_reorder(&number, sizeof number, sizeof number);
    }
    memcpy(bytes, &number, width);
}

/* Makes room for `size` more bytes. */
bool byte_writer_reserve(byte_writer *writer, size_t size);

/* Empties the writer, forgets its failure and keeps its memory. */
void byte_writer_clear(byte_writer *writer);
void byte_writer_free(byte_writer *writer);

/* Appends `size` bytes for the caller to fill in. NULL on failure. */
static inline uint8_t *write_space(byte_writer *writer, size_t size) {
    if ((writer->failed || size >= writer->capacity - writer->length) &&
        !byte_writer_reserve(writer, size)) {
        return NULL;
    }
    writer->length += size;
    return writer->data + writer->length - size;
}

static inline void write_fixed(byte_writer *writer, uint64_t number, size_t width) {
    uint8_t *space = write_space(writer, width);
    if (space) {
        bytes_store(space, number, width);
    }
}

static inline void write_u8(byte_writer *writer, uint8_t number) {
    write_fixed(writer, number, sizeof number);
}

static inline void write_u16(byte_writer *writer, uint16_t number) {
    write_fixed(writer, number, sizeof number);
}

static inline void write_u32(byte_writer *writer, uint32_t number) {
    write_fixed(writer, number, sizeof number);
}

static inline void write_u64(byte_writer *writer, uint64_t number) {
    write_fixed(writer, number, sizeof number);
}

void write_f32(byte_writer *writer, float number);
void write_f64(byte_writer *writer, double number);

/* Seven bits a byte. A signed one has its sign in the lowest bit, so that small ones are short. */
void write_varint(byte_writer *writer, uint64_t number);
void write_signed_varint(byte_writer *writer, int64_t number);

void write_bytes(byte_writer *writer, const void *bytes, size_t size);

/* `size` bytes of numbers in the host's order, each `width` bytes. */
void write_numbers(byte_writer *writer, const void *numbers, size_t size, size_t width);

/* The length and then the bytes. A NULL name is written as the empty text. */
void write_text(byte_writer *writer, instar_text text);
void write_name(byte_writer *writer, const char *name);

static inline byte_reader byte_reader_of(const void *bytes, size_t size) {
    const uint8_t *start = bytes ? bytes : (const void *)"";
    return (byte_reader){start, start + (bytes ? size : 0), false};
}

static inline size_t bytes_left(const byte_reader *reader) {
    return (size_t)(reader->end - reader->at);
}

/* For a caller that finds fault with what it read. Returns false. */
static inline bool byte_reader_fail(byte_reader *reader) {
    reader->at = reader->end;
    reader->failed = true;
    return false;
}

/* The next `size` bytes, where they lie. NULL on failure. */
static inline const uint8_t *read_bytes(byte_reader *reader, size_t size) {
    if (reader->failed || size > bytes_left(reader)) {
        byte_reader_fail(reader);
        return NULL;
    }
    reader->at += size;
    return reader->at - size;
}

static inline uint64_t read_fixed(byte_reader *reader, size_t width) {
    const uint8_t *bytes = read_bytes(reader, width);
    return bytes ? bytes_load(bytes, width) : 0;
}

static inline uint8_t read_u8(byte_reader *reader) {
    return (uint8_t)read_fixed(reader, sizeof(uint8_t));
}

static inline uint16_t read_u16(byte_reader *reader) {
    return (uint16_t)read_fixed(reader, sizeof(uint16_t));
}

static inline uint32_t read_u32(byte_reader *reader) {
    return (uint32_t)read_fixed(reader, sizeof(uint32_t));
}

static inline uint64_t read_u64(byte_reader *reader) {
    return read_fixed(reader, sizeof(uint64_t));
}

/* They may be NaN or infinite. */
float read_f32(byte_reader *reader);
double read_f64(byte_reader *reader);

uint64_t read_long_varint(byte_reader *reader);

static inline uint64_t read_varint(byte_reader *reader) {
    return reader->at != reader->end && *reader->at < VARINT_MORE ? *reader->at++
                                                                  : read_long_varint(reader);
}

static inline int64_t read_signed_varint(byte_reader *reader) {
    uint64_t folded = read_varint(reader);
    return (int64_t)(folded >> 1) ^ -(int64_t)(folded & 1);
}

/* A varint that fails the reader if it is above `most`. */
static inline uint32_t read_at_most(byte_reader *reader, uint32_t most) {
    uint64_t number = read_varint(reader);
    return number <= most ? (uint32_t)number : byte_reader_fail(reader);
}

/* The same for a count of items that take a byte or more each, so that it is safe to allocate. */
uint32_t read_count(byte_reader *reader, uint32_t most);

/* The opposite of write_numbers. On failure they are zeroed. */
bool read_numbers(byte_reader *reader, void *numbers, size_t size, size_t width);

/* Points into the reader's bytes: it ends in no zero, and need not be UTF-8. */
instar_text read_text(byte_reader *reader);

/* Copies the text and ends it with a zero. Fails if it does not fit, or holds a zero itself. */
bool read_name(byte_reader *reader, char *name, size_t capacity);

#endif
