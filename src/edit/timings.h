/* How long each script class and system ran in the latest frames. */
#ifndef INSTAR_EDIT_TIMINGS_H
#define INSTAR_EDIT_TIMINGS_H

#include "base/array.h"

#include <instar/editor.h>

typedef struct timing_series {
    char name[INSTAR_MAX_NAME_BYTES + 1];
    bool is_class;
    double running_seconds; /* of the frame in hand */
    double total_seconds, slowest_call_seconds;
    uint64_t last_run; /* the frame */
    /* Each time is written twice, so that the latest always lie in a row. */
    float seconds[2 * INSTAR_TIMING_FRAMES];
} timing_series;

/* Start one as `{.engine = engine}`. */
typedef struct timings {
    instar_engine *engine;
    ARRAY(timing_series) series; /* in the order that they first ran */
    size_t latest;
    uint64_t frames;
    bool keeps_idle; /* for the totals: a series stays although it no longer runs */
} timings;

/* An engine has one set that is on. While they are on, they may not move. Turning them off frees
 * them. */
void timings_set(timings *all, bool is_on);

bool timings_at(const timings *all, size_t index, instar_timing *timing);

#endif
