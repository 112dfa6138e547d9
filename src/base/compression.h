/* zstd, through the host's allocator. */
#ifndef INSTAR_BASE_COMPRESSION_H
#define INSTAR_BASE_COMPRESSION_H

#include "base/bytes.h"

/* Start one as `{.allocator = allocator}`. It keeps zstd's tables from one call to the next. */
typedef struct compressor {
    const instar_allocator *allocator;
    void *packing, *unpacking;
} compressor;

typedef enum unpack_result {
    UNPACKED,
    UNPACK_DAMAGED,
    UNPACK_OUT_OF_MEMORY,
} unpack_result;

/* Appends the packed bytes, without either size. Without memory, the writer fails. */
void compressor_pack(compressor *tool, byte_writer *packed, const void *bytes, size_t size);

/* Appends exactly `size` bytes, or nothing. The caller puts a limit on `size`. */
unpack_result compressor_unpack(compressor *tool, byte_writer *unpacked, size_t size,
                                const void *packed, size_t packed_size);

void compressor_free(compressor *tool);

#endif
