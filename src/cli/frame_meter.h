/* Measures the frames of a run, for the status line and the summary. */
#ifndef INSTAR_CLI_FRAME_METER_H
#define INSTAR_CLI_FRAME_METER_H

#include "cli/console.h"

/* A zeroed one is ready. */
typedef struct frame_meter {
    uint64_t first_tick; /* set it if the world does not begin at tick zero */
    double busy_seconds; /* spent in the engine */
    double slowest_seconds;
    size_t peak_objects;

    char figures[CONSOLE_STATUS_SIZE / 2];
    double figures_at, figures_busy_seconds; /* as they stood when `figures` was written */
    uint64_t figures_tick;
} frame_meter;

void frame_meter_add(frame_meter *meter, const instar_engine *engine, double seconds);

/* "tick 600 | 812 objects | 0.41 ms a tick", renewed no faster than it can be read. */
const char *frame_meter_figures(frame_meter *meter, const instar_engine *engine, double now);

/* What every run of the same game gives is a result; the timing goes to the log. */
void frame_meter_summarise(const frame_meter *meter, const instar_engine *engine, console *output);

#endif
