/* Asking early for memory that a loop will need. Any address will do, since nothing is read. */
#ifndef INSTAR_BASE_PREFETCH_H
#define INSTAR_BASE_PREFETCH_H

#include <stddef.h>

enum {
    CACHE_LINE_BYTES = 64,
};

#if defined(__GNUC__)
/* Without the empty statement, gcc drops every call of a function that only prefetches. */
#define PREFETCH(address)                                                                          \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#else
#define PREFETCH(address) ((void)(address))
#endif

static inline void prefetch_lines(const void *bytes, size_t lines) {
    for (size_t i = 0; bytes && i < lines; i++) {
        PREFETCH((const char *)bytes + i * CACHE_LINE_BYTES);
    }
}

#endif
