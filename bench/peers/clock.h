/* The clock of the peers, which link nothing of Instar's. */
#ifndef INSTAR_BENCH_PEERS_CLOCK_H
#define INSTAR_BENCH_PEERS_CLOCK_H

#include <time.h>

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif
