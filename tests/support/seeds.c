#include "support/seeds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool next_seed(uint64_t *seed, uint64_t usual) {
    const char *wanted = getenv("INSTAR_SEEDS");
    if (!wanted) {
        return ++*seed <= usual;
    }
    char *rest = NULL;
    uint64_t first = strtoull(wanted, &rest, 10);
    uint64_t last = *rest == '-' ? strtoull(rest + 1, NULL, 10) : first;
    *seed = *seed < first ? first : *seed + 1;
    if (*seed <= last) {
        (void)fprintf(stderr, "seed %" PRIu64 "\n", *seed);
    }
    return *seed <= last;
}
