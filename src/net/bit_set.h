/* A set of small numbers, with a bit for each. */
#ifndef INSTAR_NET_BIT_SET_H
#define INSTAR_NET_BIT_SET_H

#include "base/array.h"
#include "net/bits.h"

enum {
    SET_WORD_BITS = 64,
};

typedef ARRAY(uint64_t) bit_set;

/* Makes room for the numbers below `total`. The other calls take only such numbers. */
static inline bool bit_set_reserve(const instar_allocator *allocator, bit_set *set, size_t total) {
    size_t words = total / SET_WORD_BITS + 1;
    return ARRAY_EXTEND(allocator, set, words);
}

static inline bool bit_set_has(const bit_set *set, uint32_t number) {
    return (set->items[number / SET_WORD_BITS] >> number % SET_WORD_BITS & 1) != 0;
}

static inline void bit_set_add(const bit_set *set, uint32_t number) {
    set->items[number / SET_WORD_BITS] |= (uint64_t)1 << number % SET_WORD_BITS;
}

static inline void bit_set_remove(const bit_set *set, uint32_t number) {
    set->items[number / SET_WORD_BITS] &= ~((uint64_t)1 << number % SET_WORD_BITS);
}

/* Takes out the lowest number. Start `*number` at zero, and leave it alone between calls. */
static inline bool bit_set_take(const bit_set *set, uint32_t *number) {
    for (size_t place = *number / SET_WORD_BITS; place < set->count; place++) {
        uint64_t word = set->items[place];
        if (word != 0) {
            set->items[place] = word & (word - 1);
            *number = (uint32_t)place * SET_WORD_BITS + bit_length(word & (~word + 1)) - 1;
            return true;
        }
    }
    return false;
}

#endif
