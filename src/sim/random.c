/* The generator is xoshiro256**, seeded through SplitMix64. */
#include "sim/sim.h"

#include "base/hash.h"

static uint64_t rotate_left(uint64_t value, int bits) {
    return value << bits | value >> (64 - bits);
}

void instar_random_seed(instar_engine *engine, uint64_t seed) {
    for (size_t i = 0; engine && i < COUNT_OF(sim_of(engine)->state.random.words); i++) {
        seed += 0x9E3779B97F4A7C15U;
        sim_of(engine)->state.random.words[i] = hash_mix(seed);
    }
}

uint64_t instar_random_bits(instar_engine *engine) {
    if (!engine) {
        return 0;
    }
    uint64_t *words = sim_of(engine)->state.random.words;
    uint64_t result = rotate_left(words[1] * 5, 7) * 9;
    uint64_t shifted = words[1] << 17;
    words[2] ^= words[0];
    words[3] ^= words[1];
    words[1] ^= words[2];
    words[0] ^= words[3];
    words[2] ^= shifted;
    words[3] = rotate_left(words[3], 45);
    return result;
}

double instar_random_unit(instar_engine *engine) {
    return (double)(instar_random_bits(engine) >> 11) * 0x1p-53;
}

int64_t instar_random_between(instar_engine *engine, int64_t low, int64_t high) {
    if (!engine || low > high) {
        engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot draw a number: `low` is above `high`");
        return low;
    }
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1;
    uint64_t bits = instar_random_bits(engine);
    if (choices == 0) {
        return (int64_t)bits;
    }
    /* The smallest draws would favour the first choices, so they are drawn again. */
    while (bits < (0 - choices) % choices) {
        bits = instar_random_bits(engine);
    }
    return (int64_t)((uint64_t)low + bits % choices);
}
