/* Hashes that are the same in every process. */
#ifndef INSTAR_BASE_HASH_H
#define INSTAR_BASE_HASH_H

#include <instar/base.h>

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

static inline uint64_t hash_uuid(instar_uuid id) {
    return hash_bytes(&id, sizeof id, 0);
}

/* Scrambles a number; no two inputs give the same output. These are SplitMix64's constants. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

/* Folds `value` into a running hash. The order of the values matters. */
static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
    return hash_mix(hash + 0x9E3779B97F4A7C15U) ^ hash_mix(value ^ hash);
}

#endif
