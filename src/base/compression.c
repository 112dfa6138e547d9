#include "base/compression.h"

#include "base/memory.h"

#define ZSTD_STATIC_LINKING_ONLY /* for an allocator of one's own */
#include <zstd.h>

enum {
    LEVEL = 1,
    /* zstd spends at least four bytes on each of its blocks. */
    BEST_RATIO = ZSTD_BLOCKSIZE_MAX / 4,
};

static void *allocate(void *allocator, size_t size) {
    return memory_allocate(allocator, size);
}

/* NOLINTNEXTLINE(bugprone-easily-swappable-parameters): zstd fixes them */
static void release(void *allocator, void *block) {
    memory_free(allocator, block);
}

static ZSTD_customMem memory_of(const compressor *tool) {
    return (ZSTD_customMem){allocate, release, (void *)tool->allocator};
}

void compressor_pack(compressor *tool, byte_writer *packed, const void *bytes, size_t size) {
    if (!tool->packing) {
        tool->packing = ZSTD_createCCtx_advanced(memory_of(tool));
    }
    size_t room = ZSTD_compressBound(size);
    if (!tool->packing || !byte_writer_reserve(packed, room)) {
        packed->failed = true;
        return;
    }
    size_t written =
        ZSTD_compressCCtx(tool->packing, packed->data + packed->length, room, bytes, size, LEVEL);
    packed->failed = ZSTD_isError(written);
    packed->length += packed->failed ? 0 : written;
}

unpack_result compressor_unpack(compressor *tool, byte_writer *unpacked, size_t size,
                                const void *packed, size_t packed_size) {
    if (size / BEST_RATIO > packed_size || ZSTD_getFrameContentSize(packed, packed_size) != size) {
        return UNPACK_DAMAGED;
    }
    if (!tool->unpacking) {
        tool->unpacking = ZSTD_createDCtx_advanced(memory_of(tool));
    }
    if (!tool->unpacking || !byte_writer_reserve(unpacked, size)) {
        return UNPACK_OUT_OF_MEMORY;
    }
    if (ZSTD_decompressDCtx(tool->unpacking, unpacked->data + unpacked->length, size, packed,
                            packed_size) != size) {
        return UNPACK_DAMAGED;
    }
    unpacked->length += size;
    return UNPACKED;
}

void compressor_free(compressor *tool) {
    ZSTD_freeCCtx(tool->packing);
    ZSTD_freeDCtx(tool->unpacking);
    *tool = (compressor){.allocator = tool->allocator};
}
