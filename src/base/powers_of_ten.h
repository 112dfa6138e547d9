/* Powers of ten in binary, and what else printing and reading numbers share. */
#ifndef INSTAR_BASE_POWERS_OF_TEN_H
#define INSTAR_BASE_POWERS_OF_TEN_H

#include <stdint.h>

enum {
    POWER_OF_TEN_FIRST = -326,
    POWER_OF_TEN_LAST = 324,
    POWER_OF_TEN_LAST_EXACT = 55, /* from zero up to here, 128 bits hold the whole power */
    MAX_WORD_DIGITS = 19,         /* so many decimal digits always fit 64 bits */
};

typedef struct binary_format {
    int fraction_bits;
    int bias;
} binary_format;

static const binary_format double_format = {52, 1023};
static const binary_format float_format = {23, 127};

typedef struct wide_integer {
    uint64_t high, low;
} wide_integer;

/* The leading 128 bits of each power, rounded down. */
extern const wide_integer powers_of_ten[POWER_OF_TEN_LAST - POWER_OF_TEN_FIRST + 1];

/* floor(log2(10^exponent)), for the exponents of the table. */
static inline int power_of_ten_log2(int exponent) {
    return (exponent * 1741647) >> 19;
}

static inline wide_integer wide_multiply(uint64_t first, uint64_t second) {
#if defined(__SIZEOF_INT128__)
    __extension__ unsigned __int128 product = (unsigned __int128)first * second;
    return (wide_integer){(uint64_t)(product >> 64), (uint64_t)product};
#else
    uint64_t lowest = (first & UINT32_MAX) * (second & UINT32_MAX);
    uint64_t cross = (first >> 32) * (second & UINT32_MAX) + (lowest >> 32);
    uint64_t middle = (first & UINT32_MAX) * (second >> 32) + (cross & UINT32_MAX);
    uint64_t high = (first >> 32) * (second >> 32) + (cross >> 32) + (middle >> 32);
    return (wide_integer){high, first * second};
#endif
}

/* The upper 128 bits of the 192-bit product. */
static inline wide_integer wide_scale(wide_integer power, uint64_t factor) {
    wide_integer product = wide_multiply(power.high, factor);
    uint64_t carried = wide_multiply(power.low, factor).high;
    product.low += carried;
    product.high += product.low < carried;
    return product;
}

#endif
