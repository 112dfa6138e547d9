#include "files/blocks.h"

#include "base/hash.h"

#include <instar/save.h>

#include <float.h>

enum {
    MAGIC_SIZE = 8,
    CHECKED_HEADER_SIZE = BLOCK_FILE_HEADER_SIZE - sizeof(uint32_t),
    BLOCK_HEADER_SIZE = 2 * sizeof(uint32_t),
    FLAG_GROWING = 1 << 0,
};

/* The first byte and the line ending show whether something has treated the file as text. */
static const struct {
    char magic[MAGIC_SIZE + 1];
    const char *noun;
    uint16_t version;
} formats[] = {
    [FORMAT_SAVE_GAME] = {"\x89SAVE\r\n\n", "a save game", 1},
    [FORMAT_RECORDING] = {"\x89PLAY\r\n\n", "a recording", 1},
};

typedef struct stored_block {
    const uint8_t *start;
    size_t stored_size;
    size_t unpacked_size; /* zero if it is not packed */
    uint64_t checksum;
} stored_block;

static uint32_t header_checksum(const uint8_t *header) {
    return (uint32_t)hash_bytes(header, CHECKED_HEADER_SIZE, 0);
}

static uint64_t block_checksum(const uint8_t *start, size_t stored_size, uint64_t previous) {
    return hash_bytes(start, BLOCK_HEADER_SIZE + stored_size, previous);
}

void block_writer_start(block_writer *writer, const instar_allocator *allocator,
                        block_format format, block_style style) {
    *writer = (block_writer){.file.allocator = allocator,
                             .block.allocator = allocator,
                             .packer.allocator = allocator,
                             .style = style};
    write_bytes(&writer->file, formats[format].magic, MAGIC_SIZE);
    write_u16(&writer->file, formats[format].version);
    write_u16(&writer->file, style == BLOCKS_GROWING ? FLAG_GROWING : 0);
    writer->checksum = writer->file.failed ? 0 : header_checksum(writer->file.data);
    write_u32(&writer->file, (uint32_t)writer->checksum);
}

static void store_block(block_writer *writer) {
    byte_writer *file = &writer->file;
    size_t size = writer->block.length;
    size_t start = file->length;
    size_t content = start + BLOCK_HEADER_SIZE;
    bool is_packed = write_space(file, BLOCK_HEADER_SIZE) && writer->style == BLOCKS_PACKED;
    if (is_packed) {
        compressor_pack(&writer->packer, file, writer->block.data, size);
        is_packed = file->length - content < size;
        file->length = is_packed ? file->length : content;
    }
    if (!is_packed) {
        write_bytes(file, writer->block.data, size);
    }
    if (!file->failed) {
        size_t stored_size = file->length - content;
        bytes_store(file->data + start, stored_size, sizeof(uint32_t));
        bytes_store(file->data + start + sizeof(uint32_t), is_packed ? size : 0, sizeof(uint32_t));
        writer->checksum = block_checksum(file->data + start, stored_size, writer->checksum);
        write_u64(file, writer->checksum);
    }
}

void block_writer_end_block(block_writer *writer) {
    writer->file.failed |= writer->block.failed;
    writer->has_oversized_block |= writer->block.length > LARGEST_BLOCK_SIZE;
    if (writer->block.length > 0 && !writer->has_oversized_block) {
        store_block(writer);
    }
    byte_writer_clear(&writer->block);
}

bool block_writer_flush(block_writer *writer, reason *why) {
    block_writer_end_block(writer);
    if (writer->has_oversized_block) {
        return refuse(why, INSTAR_ERROR_LIMIT, "one part of it is larger than the limit, %d bytes",
                      LARGEST_BLOCK_SIZE);
    }
    if (writer->file.length > INSTAR_MAX_SAVE_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT, "it would be larger than the limit, %d bytes",
                      INSTAR_MAX_SAVE_BYTES);
    }
    return !writer->file.failed || refuse_out_of_memory(why);
}

void block_writer_free(block_writer *writer) {
    byte_writer_free(&writer->file);
    byte_writer_free(&writer->block);
    compressor_free(&writer->packer);
}

static bool take_block(byte_reader *file, stored_block *block) {
    block->start = file->at;
    block->stored_size = read_u32(file);
    block->unpacked_size = read_u32(file);
    read_bytes(file, block->stored_size);
    block->checksum = read_u64(file);
    return !file->failed;
}

static bool begins_like(const char *magic, const uint8_t *bytes, size_t size) {
    return memcmp(bytes, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) == 0;
}

static bool looks_like_json(const uint8_t *bytes, size_t size) {
    static const char blank[] = "\xEF\xBB\xBF \t\r\n";
    size_t first = 0;
    while (first < size && memchr(blank, bytes[first], sizeof blank - 1)) {
        first++;
    }
    return first < size && bytes[first] == '{';
}

static bool refuse_foreign(block_format format, const uint8_t *bytes, size_t size, reason *why) {
    const char *noun = formats[format].noun;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (begins_like(formats[i].magic, bytes, size)) {
            return refuse(why, INSTAR_ERROR_FILE, "it is %s, not %s", formats[i].noun, noun);
        }
    }
    const char *word = formats[format].magic + 1;
    for (size_t at = 0; at + strcspn(word, "\r") <= size && at < MAGIC_SIZE; at++) {
        if (memcmp(bytes + at, word, strcspn(word, "\r")) == 0) {
            return refuse(why, INSTAR_ERROR_FILE,
                          "it is damaged, as by a program that copied or saved it as text");
        }
    }
    return refuse(why, INSTAR_ERROR_FILE,
                  looks_like_json(bytes, size) ? "it is JSON, perhaps a scene, and not %s"
                                               : "it is not %s, or its first bytes are damaged",
                  noun);
}

static bool read_header(block_reader *reader, block_format format, reason *why) {
    const uint8_t *header = reader->file.at;
    size_t size = bytes_left(&reader->file);
    if (size == 0) {
        return refuse(why, INSTAR_ERROR_FILE, "it is empty");
    }
    if (!begins_like(formats[format].magic, header, size)) {
        return refuse_foreign(format, header, size, why);
    }
    read_bytes(&reader->file, MAGIC_SIZE);
    unsigned version = read_u16(&reader->file);
    unsigned flags = read_u16(&reader->file);
    reader->checksum = read_u32(&reader->file);
    if (reader->file.failed) {
        return refuse(why, INSTAR_ERROR_FILE, "it is truncated: it ends within its header");
    }
    if (reader->checksum != header_checksum(header)) {
        return refuse(why, INSTAR_ERROR_FILE, "it is damaged: its header fails its checksum");
    }
    reader->is_growing = format == FORMAT_RECORDING && flags == FLAG_GROWING;
    return (version == formats[format].version && (flags == 0 || reader->is_growing)) ||
           refuse(why, INSTAR_ERROR_FILE,
                  "it is in format version %u with flags %u, and this build reads version %u; use "
                  "a newer Instar",
                  version, flags, formats[format].version);
}

static bool measure_blocks(block_reader *reader, size_t size, reason *why) {
    stored_block block;
    for (byte_reader rest = reader->file; bytes_left(&rest) > 0;) {
        if (take_block(&rest, &block)) {
            reader->content_size += block.unpacked_size ? block.unpacked_size : block.stored_size;
        } else if (reader->is_growing) {
            reader->file.end = block.start;
        } else {
            return refuse(why, INSTAR_ERROR_FILE,
                          "it is truncated or damaged: it ends within a block, after %zu bytes",
                          size);
        }
    }
    return true;
}

bool block_reader_open(block_reader *reader, const instar_allocator *allocator, block_format format,
                       const void *bytes, size_t size, reason *why) {
    *reader = (block_reader){.file = byte_reader_of(bytes, size),
                             .block = byte_reader_of(NULL, 0),
                             .unpacked.allocator = allocator,
                             .unpacker.allocator = allocator};
    if (size > INSTAR_MAX_SAVE_BYTES) {
        return refuse(why, INSTAR_ERROR_LIMIT, "it is larger than the limit, %d bytes",
                      INSTAR_MAX_SAVE_BYTES);
    }
    return read_header(reader, format, why) && measure_blocks(reader, size, why);
}

static bool open_block(block_reader *reader, reason *why) {
    stored_block block;
    if (!take_block(&reader->file, &block)) {
        return refuse(why, INSTAR_ERROR_FILE, "it is truncated: it ends after block %zu",
                      reader->blocks_read);
    }
    reader->blocks_read++;
    reader->checksum = block_checksum(block.start, block.stored_size, reader->checksum);
    if (reader->checksum != block.checksum) {
        return refuse(why, INSTAR_ERROR_FILE, "it is damaged: block %zu fails its checksum",
                      reader->blocks_read);
    }
    reader->block = byte_reader_of(block.start + BLOCK_HEADER_SIZE, block.stored_size);
    if (block.unpacked_size == 0) {
        return true;
    }
    byte_writer_clear(&reader->unpacked);
    unpack_result result =
        block.unpacked_size > LARGEST_BLOCK_SIZE
            ? UNPACK_DAMAGED
            : compressor_unpack(&reader->unpacker, &reader->unpacked, block.unpacked_size,
                                reader->block.at, block.stored_size);
    reader->block = byte_reader_of(reader->unpacked.data, reader->unpacked.length);
    if (result == UNPACK_OUT_OF_MEMORY) {
        return refuse_out_of_memory(why);
    }
    return result == UNPACKED ||
           refuse(why, INSTAR_ERROR_FILE, "it is damaged: block %zu cannot be unpacked",
                  reader->blocks_read);
}

void block_reader_next_block(block_reader *reader) {
    if (!reader->block.failed && !open_block(reader, &reader->problem)) {
        byte_reader_fail(&reader->block);
    }
}

void block_reader_free(block_reader *reader) {
    byte_writer_free(&reader->unpacked);
    compressor_free(&reader->unpacker);
}

bool block_reader_check(const block_reader *reader, reason *why) {
    if (reader->problem.code != INSTAR_OK) {
        *why = reader->problem;
        return false;
    }
    return !reader->block.failed ||
           refuse(why, INSTAR_ERROR_FILE, "it is malformed: block %zu breaks the format's rules",
                  reader->blocks_read);
}

double read_seconds(byte_reader *bytes) {
    double seconds = read_f64(bytes);
    return seconds >= 0 && seconds <= DBL_MAX ? seconds : byte_reader_fail(bytes);
}

void block_file_reseal(uint8_t *bytes, size_t size) {
    byte_reader file = byte_reader_of(bytes, size);
    if (!read_bytes(&file, BLOCK_FILE_HEADER_SIZE)) {
        return;
    }
    uint64_t checksum = header_checksum(bytes);
    bytes_store(bytes + CHECKED_HEADER_SIZE, checksum, sizeof(uint32_t));
    for (stored_block block; take_block(&file, &block);) {
        checksum = block_checksum(block.start, block.stored_size, checksum);
        bytes_store(bytes + (file.at - bytes) - sizeof checksum, checksum, sizeof checksum);
    }
}

bool refuse_for_disk(reason *why, const platform_error *error) {
    static const instar_error codes[] = {
        [PLATFORM_FAULT_OTHER] = INSTAR_ERROR_FILE,
        [PLATFORM_FAULT_MISSING] = INSTAR_ERROR_FILE,
        [PLATFORM_FAULT_TOO_LARGE] = INSTAR_ERROR_LIMIT,
        [PLATFORM_FAULT_OUT_OF_MEMORY] = INSTAR_ERROR_OUT_OF_MEMORY,
    };
    return refuse(why, codes[error->fault], "%s", error->text);
}
