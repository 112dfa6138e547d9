/* Dirty marks: one byte for each block of 64 items. A write sets every bit, and each reader clears
 * a bit of its own, so what a reader pays follows what has changed.
 *
 * A mark says where to look, and may be set where nothing differs. Marks never shrink, so a marked
 * block may lie past the end of its table: what was there has gone. A restore marks what it
 * changes. */
#ifndef INSTAR_CORE_MARKS_H
#define INSTAR_CORE_MARKS_H

#include "base/array.h"

enum {
    DIRTY_BLOCK_SHIFT = 6,
    DIRTY_BLOCK_ITEMS = 1 << DIRTY_BLOCK_SHIFT,
};

enum {
    DIRTY_FOR_SNAPSHOTS = 1 << 0,
    DIRTY_FOR_NET = 1 << 1,
    DIRTY_FOR_RECORDING = 1 << 3,
    DIRTY_FOR_HISTORY = 1 << 4,
    DIRTY_FOR_OBSERVERS = 1 << 7,
    DIRTY_FOR_ALL = 0xFF,
};

typedef ARRAY(uint8_t) dirty_marks;

static inline size_t blocks_for(size_t items) {
    return (items + DIRTY_BLOCK_ITEMS - 1) >> DIRTY_BLOCK_SHIFT;
}

typedef struct item_range {
    uint32_t first, end;
} item_range;

/* Those of a block's items that a table of `count` has. */
static inline item_range block_items(size_t block, size_t count) {
    size_t first = block << DIRTY_BLOCK_SHIFT;
    size_t end = first + DIRTY_BLOCK_ITEMS < count ? first + DIRTY_BLOCK_ITEMS : count;
    return (item_range){(uint32_t)first, (uint32_t)(end > first ? end : first)};
}

/* Makes room for the marks of `total` items in all. */
static inline bool marks_reserve(const instar_allocator *allocator, dirty_marks *marks,
                                 size_t total) {
    size_t blocks = blocks_for(total);
    return ARRAY_EXTEND(allocator, marks, blocks);
}

static inline void marks_set(const dirty_marks *marks, uint32_t item) {
    marks->items[item >> DIRTY_BLOCK_SHIFT] = DIRTY_FOR_ALL;
}

static inline void marks_set_range(const dirty_marks *marks, uint32_t item, uint32_t count) {
    size_t first = item >> DIRTY_BLOCK_SHIFT;
    if (count > 0) {
        memset(marks->items + first, DIRTY_FOR_ALL, blocks_for((size_t)item + count) - first);
    }
}

static inline void marks_set_all(const dirty_marks *marks) {
    if (marks->count > 0) {
        memset(marks->items, DIRTY_FOR_ALL, marks->count);
    }
}

/* The first block from `block` on that has the bit, or a number not below `marks->count`. Clean
 * marks are passed a word at a time. */
static inline size_t marks_next(const dirty_marks *marks, size_t block, uint8_t bit) {
    const uint64_t in_each_byte = UINT64_MAX / UINT8_MAX * bit;
    for (uint64_t word = 0; block + sizeof word <= marks->count; block += sizeof word) {
        memcpy(&word, marks->items + block, sizeof word);
        if (word & in_each_byte) {
            break;
        }
    }
    while (block < marks->count && !(marks->items[block] & bit)) {
        block++;
    }
    return block;
}

/* Moves `*block` on to the next one that has the bit. False if there is none:
 *
 *     for (size_t block = 0; marks_find(&marks, &block, DIRTY_FOR_NET); block++) { ... }
 */
static inline bool marks_find(const dirty_marks *marks, size_t *block, uint8_t bit) {
    *block = marks_next(marks, *block, bit);
    return *block < marks->count;
}

/* The same, and it clears the bit. */
static inline bool marks_take(const dirty_marks *marks, size_t *block, uint8_t bit) {
    if (!marks_find(marks, block, bit)) {
        return false;
    }
    marks->items[*block] &= (uint8_t)~bit;
    return true;
}

static inline void marks_clear(const dirty_marks *marks, uint8_t bit) {
    for (size_t block = 0; marks_take(marks, &block, bit); block++) {
    }
}

#endif
