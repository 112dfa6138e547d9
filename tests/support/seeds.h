#ifndef INSTAR_TESTS_SEEDS_H
#define INSTAR_TESTS_SEEDS_H

#include <stdbool.h>
#include <stdint.h>

/* Steps a seed that starts at zero from 1 to `usual`. With INSTAR_SEEDS=M-N it goes from M to N
 * instead, and prints each. */
bool next_seed(uint64_t *seed, uint64_t usual);

#endif
