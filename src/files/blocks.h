/* The container of save games and recordings: a header, and blocks that are compressed and
 * checksummed one by one.
 *
 * The content is a series of items, and no item lies in two blocks. So a reader unpacks a block at
 * a time into the same memory, which stays in the processor's cache. */
#ifndef INSTAR_FILES_BLOCKS_H
#define INSTAR_FILES_BLOCKS_H

#include "base/compression.h"
#include "base/platform.h"
#include "core/errors.h"

enum {
    BLOCK_FILE_HEADER_SIZE = 16,
    FULL_BLOCK_SIZE = 128 << 10,
    LARGEST_BLOCK_SIZE = 1 << 30,
};

typedef enum block_format {
    FORMAT_SAVE_GAME,
    FORMAT_RECORDING,
} block_format;

typedef enum block_style {
    BLOCKS_PACKED,
    BLOCKS_PLAIN,
    BLOCKS_GROWING, /* plain, and the file may break off at any byte */
} block_style;

typedef struct block_writer {
    byte_writer file; /* the header and the ended blocks; its owner may empty it */
    byte_writer block;
    compressor packer;
    block_style style;
    uint64_t checksum; /* of the block before, which seeds the next one's */
    bool has_oversized_block;
} block_writer;

/* Free the writer whatever happens. */
void block_writer_start(block_writer *writer, const instar_allocator *allocator,
                        block_format format, block_style style);
void block_writer_end_block(block_writer *writer);
void block_writer_free(block_writer *writer);

/* Ends the block, and tells of any failure since the start. */
bool block_writer_flush(block_writer *writer, reason *why);

/* Gives the writer that the next item goes to. */
static inline byte_writer *begin_item(block_writer *writer) {
    if (writer->block.length >= FULL_BLOCK_SIZE) {
        block_writer_end_block(writer);
    }
    return &writer->block;
}

typedef struct block_reader {
    byte_reader file, block;
    byte_writer unpacked;
    compressor unpacker;
    uint64_t checksum;
    uint64_t content_size; /* what all the blocks say that they hold */
    size_t blocks_read;
    bool is_growing;
    reason problem; /* with a block as a whole; its code is INSTAR_OK until there is one */
} block_reader;

/* Checks the header, and that the file ends where a block does. A growing file is taken up to its
 * last whole block. Free the reader even if this fails. The bytes have to outlast it. */
bool block_reader_open(block_reader *reader, const instar_allocator *allocator, block_format format,
                       const void *bytes, size_t size, reason *why);
void block_reader_next_block(block_reader *reader);
void block_reader_free(block_reader *reader);

/* Gives the reader that holds the next item. What an earlier item pointed to may be gone. */
static inline byte_reader *next_item(block_reader *reader) {
    if (reader->block.at == reader->block.end) {
        block_reader_next_block(reader);
    }
    return &reader->block;
}

static inline bool block_reader_is_at_end(const block_reader *reader) {
    return bytes_left(&reader->block) == 0 && bytes_left(&reader->file) == 0;
}

/* Once the reader has failed, what its caller made of the zeroes is beside the point: this puts the
 * true cause in `why` and returns false. */
bool block_reader_check(const block_reader *reader, reason *why);

/* A length of time. Fails the reader if it is negative, or not finite. */
double read_seconds(byte_reader *bytes);

/* Makes the checksums agree with whatever the file holds, so that a fuzzer gets past them. */
void block_file_reseal(uint8_t *bytes, size_t size);

/* Returns false. */
bool refuse_for_disk(reason *why, const platform_error *error);

#endif
