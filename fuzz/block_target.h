/* What the targets for save games and recordings share. */
#ifndef INSTAR_FUZZ_BLOCK_TARGET_H
#define INSTAR_FUZZ_BLOCK_TARGET_H

#include "checks.h"
#include "target.h"

#include "files/blocks.h"

#include <instar/instar.h>

#include <stdlib.h>

enum {
    LARGEST_ALLOCATION = 16 << 20, /* a few bytes can rightly ask for more than a fuzzer may have */
};

static inline void *reallocate_within_limit(void *user, void *block, size_t size) {
    (void)user;
    if (size == 0) {
        free(block);
    }
    return size > 0 && size <= LARGEST_ALLOCATION ? realloc(block, size) : NULL;
}

static const instar_engine_desc quiet_engine = {.allocator.reallocate = reallocate_within_limit,
                                                .logger.write = ignore_log};

/* A copy of the input with the right checksums, so that mutations reach the reader behind them. */
static inline uint8_t *resealed(const uint8_t *data, size_t size) {
    uint8_t *copy = memory_duplicate(&(instar_allocator){0}, data, size);
    require(copy != NULL);
    block_file_reseal(copy, size);
    return copy;
}

#endif
