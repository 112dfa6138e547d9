/* The desync finder: checks that ticks give the same state when they are simulated again. */
#ifndef INSTAR_SYNCTEST_H
#define INSTAR_SYNCTEST_H

#include <instar/history.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instar_desync {
    uint64_t tick;     /* the first after which the two runs differ */
    instar_diff *diff; /* the first run against the second; NULL if they never differed */
    uint64_t reserved[4];
} instar_desync;

/* Runs frames of one tick each, and every few ticks goes back and runs them again as a
 * re-simulation. Player 1 gives made-up input for two thirds of the time, and has left at the end.
 * It stops at the first difference, and the caller destroys the diff. False if it could not run.
 * Needs play mode, and is refused inside a callback or a loop. */
INSTAR_API bool instar_engine_synctest(instar_engine *engine, uint64_t ticks, instar_desync *found);

#ifdef __cplusplus
}
#endif

#endif
