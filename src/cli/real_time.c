#include "cli/real_time.h"

#include "base/platform.h"

#include <instar/sim.h>
#include <math.h>

#define LONGEST_FRAME_SECONDS (1.0 / 60)

real_time real_time_start(const instar_engine *engine) {
    double period = fmin(LONGEST_FRAME_SECONDS, instar_engine_time(engine).tick_seconds);
    double now = platform_clock();
    return (real_time){.period = period, .frame_began_at = now - period, .next_frame_at = now};
}

double real_time_begin_frame(real_time *clock) {
    double now = platform_clock();
    double seconds = now - clock->frame_began_at;
    clock->frame_began_at = now;
    /* A little lateness is made up for, so that frames keep their rate. More is let go. */
    bool is_on_time = now - clock->next_frame_at < clock->period;
    clock->next_frame_at = (is_on_time ? fmin(clock->next_frame_at, now) : now) + clock->period;
    return seconds;
}

double real_time_until_next_frame(const real_time *clock) {
    return fmax(clock->next_frame_at - platform_clock(), 0);
}
