#include "files/recording_compress.h"

#include "core/engine.h"
#include "files/blocks.h"

#include <instar/save.h>

static bool repack(const text_buffer *journal, block_writer *packed, reason *why) {
    block_reader blocks;
    bool is_open = block_reader_open(&blocks, journal->allocator, FORMAT_RECORDING, journal->data,
                                     journal->length, why);
    while (is_open && !block_reader_is_at_end(&blocks) && !blocks.block.failed) {
        byte_reader *block = next_item(&blocks);
        size_t size = bytes_left(block);
        write_bytes(begin_item(packed), read_bytes(block, size), size);
    }
    bool is_packed = is_open && block_reader_check(&blocks, why) && block_writer_flush(packed, why);
    block_reader_free(&blocks);
    return is_packed;
}

void recording_compress(instar_engine *engine, const char *path, uint64_t size) {
    file_status status;
    if (!platform_file_status(path, &status, NULL) || status.kind != FILE_KIND_REGULAR ||
        status.size != size) {
        return;
    }
    text_buffer journal = {.allocator = &engine->allocator};
    block_writer packed;
    block_writer_start(&packed, &engine->allocator, FORMAT_RECORDING, BLOCKS_PACKED);
    platform_error error;
    reason why;
    bool is_compressed =
        (platform_read_file(path, INSTAR_MAX_SAVE_BYTES, &journal, &error) ||
         refuse_for_disk(&why, &error)) &&
        repack(&journal, &packed, &why) &&
        (platform_replace_file(path, packed.file.data, packed.file.length, &error) ||
         refuse_for_disk(&why, &error));
    if (!is_compressed) {
        engine_log(engine, INSTAR_LOG_WARNING, "%s is whole, but stays uncompressed: %s", path,
                   why.text);
    }
    text_buffer_free(&journal);
    block_writer_free(&packed);
}
