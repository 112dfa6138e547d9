#include "report.h"

#include "base/platform.h"

#include <stdlib.h>

static double time_once(const bench_side *side) {
    if (side->prepare) {
        side->prepare(side->user);
    }
    double start = platform_clock();
    side->run(side->user);
    double seconds = platform_clock() - start;
    if (side->finish) {
        side->finish(side->user);
    }
    return seconds;
}

static int compare_seconds(const void *first, const void *second) {
    double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

void bench_time(bench_side *sides, size_t side_count, size_t rounds) {
    double *seconds = calloc(side_count * rounds, sizeof *seconds);
    bench_require(seconds && rounds > 0, "timing at least one round");
    for (size_t side = 0; side < side_count; side++) {
        time_once(&sides[side]);
    }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t side = 0; side < side_count; side++) {
            seconds[side * rounds + round] = time_once(&sides[side]);
        }
    }
    for (size_t side = 0; side < side_count; side++) {
        double *own = seconds + side * rounds;
        qsort(own, rounds, sizeof *own, compare_seconds);
        sides[side].best = own[0];
        sides[side].median = (own[(rounds - 1) / 2] + own[rounds / 2]) / 2;
    }
    free(seconds);
}
