/* Numbers as bytes, for buffers and string.pack. Sizes are from 1 to 8; a float's is 4 or 8. */
#ifndef INSTAR_SCRIPT_LIBRARY_BYTES_H
#define INSTAR_SCRIPT_LIBRARY_BYTES_H

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bytes_load(const unsigned char *bytes, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits |= (uint64_t)bytes[i] << (CHAR_BIT * i);
    }
    return bits;
}

static inline void bytes_store(unsigned char *bytes, size_t size, uint64_t bits) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (unsigned char)(bits >> (CHAR_BIT * i));
    }
}

static inline int64_t bits_to_signed(uint64_t bits, size_t size) {
    uint64_t sign = (uint64_t)1 << (CHAR_BIT * size - 1);
    return (int64_t)((bits ^ sign) - sign);
}

/* Every NaN reads as the same one. LuaJIT keeps its pointers inside NaNs, so a script that could
 * choose one could forge them. */
static inline double bits_to_float(uint64_t bits, size_t size) {
    double number = 0;
    if (size == sizeof(float)) {
        float single = 0;
        memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
        number = single;
    } else {
        memcpy(&number, &bits, sizeof number);
    }
    return isnan(number) ? NAN : number;
}

/* Every NaN is written as the same one, since compiled code may give it another sign. */
static inline uint64_t bits_from_float(double number, size_t size) {
    number = isnan(number) ? NAN : number;
    if (size == sizeof(float)) {
        uint32_t bits = 0;
        memcpy(&bits, &(float){(float)number}, sizeof bits);
        return bits;
    }
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

#endif
