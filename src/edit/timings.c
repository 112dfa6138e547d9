#include "edit/timings.h"

#include "sim/sim.h"

#include <math.h>
#include <stdio.h>

/* They run in the same order each time, so the search starts where the last one ended. */
static timing_series *find_series(timings *all, const char *name, bool is_class) {
    for (size_t i = 0; i < all->series.count; i++) {
        all->latest = (all->latest + 1) % all->series.count;
        timing_series *series = &all->series.items[all->latest];
        if (series->is_class == is_class && strcmp(series->name, name) == 0) {
            return series;
        }
    }
    size_t total = all->series.count + 1;
    if (!ARRAY_EXTEND(engine_allocator(all->engine), &all->series, total)) {
        return NULL;
    }
    timing_series *added = &all->series.items[all->latest = total - 1];
    (void)snprintf(added->name, sizeof added->name, "%s", name);
    added->is_class = is_class;
    return added;
}

static void note_time(void *user, const char *name, bool is_class, double seconds) {
    timings *all = user;
    timing_series *series = find_series(all, name, is_class);
    if (series) {
        series->running_seconds += seconds;
        series->total_seconds += seconds;
        series->slowest_call_seconds = fmax(series->slowest_call_seconds, seconds);
        series->last_run = all->frames;
    }
}

/* What has not run in any of the frames that are kept is dropped. */
static void end_frame(instar_engine *engine, const frame_record *frame, void *user) {
    (void)engine, (void)frame;
    timings *all = user;
    size_t place = all->frames % INSTAR_TIMING_FRAMES;
    for (size_t i = all->series.count; i-- > 0;) {
        timing_series *series = &all->series.items[i];
        series->seconds[place] = (float)series->running_seconds;
        series->seconds[place + INSTAR_TIMING_FRAMES] = series->seconds[place];
        series->running_seconds = 0;
        if (!all->keeps_idle && all->frames - series->last_run >= INSTAR_TIMING_FRAMES) {
            memmove(series, series + 1, (--all->series.count - i) * sizeof *series);
        }
    }
    all->frames++;
}

void timings_set(timings *all, bool is_on) {
    sim *simulation = sim_of(all->engine);
    simulation->note_time = is_on ? note_time : NULL;
    simulation->note_time_user = all;
    frames_listen(all->engine, LISTENER_EDITOR,
                  (frame_listener){.after_frame = is_on ? end_frame : NULL, .user = all});
    if (!is_on) {
        ARRAY_FREE(engine_allocator(all->engine), &all->series);
        all->frames = 0;
    }
}

bool timings_at(const timings *all, size_t index, instar_timing *timing) {
    if (index >= all->series.count) {
        return false;
    }
    const timing_series *series = &all->series.items[index];
    size_t count = all->frames < INSTAR_TIMING_FRAMES ? (size_t)all->frames : INSTAR_TIMING_FRAMES;
    *timing = (instar_timing){
        .name = series->name,
        .is_class = series->is_class,
        .seconds = &series->seconds[(all->frames - count) % INSTAR_TIMING_FRAMES],
        .frame_count = count,
        .last_frame = all->frames,
    };
    return true;
}
