/* Keeps real time for a command that runs frames until it is told to stop:
 *
 *     real_time clock = real_time_start(engine);
 *     while (!output->is_stop_requested) {
 *         instar_engine_advance(engine, real_time_begin_frame(&clock));
 *         platform_sleep(real_time_until_next_frame(&clock));
 *     }
 */
#ifndef INSTAR_CLI_REAL_TIME_H
#define INSTAR_CLI_REAL_TIME_H

#include <instar/engine.h>

typedef struct real_time {
    double period;
    double frame_began_at, next_frame_at; /* by platform_clock */
} real_time;

/* A frame is due for each tick, and at least 60 times a second. */
real_time real_time_start(const instar_engine *engine);

/* Returns the seconds since the frame before began. */
double real_time_begin_frame(real_time *clock);

/* Seconds; zero once it is due. For waiting on a socket or a pipe, call it as often as you like. */
double real_time_until_next_frame(const real_time *clock);

#endif
