#include "cli/frame_meter.h"

#include <instar/object.h>
#include <instar/sim.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define FIGURES_INTERVAL_SECONDS 0.2
#define MILLISECONDS_PER_SECOND 1000.0

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static double milliseconds_each(double seconds, uint64_t ticks) {
    return ticks > 0 ? seconds * MILLISECONDS_PER_SECOND / (double)ticks : 0;
}

void frame_meter_add(frame_meter *meter, const instar_engine *engine, double seconds) {
    size_t objects = instar_object_count(engine);
    meter->busy_seconds += seconds;
    meter->slowest_seconds = fmax(meter->slowest_seconds, seconds);
    meter->peak_objects = objects > meter->peak_objects ? objects : meter->peak_objects;
}

const char *frame_meter_figures(frame_meter *meter, const instar_engine *engine, double now) {
    uint64_t tick = instar_engine_time(engine).tick;
    uint64_t since = meter->figures_tick > 0 ? meter->figures_tick : meter->first_tick;
    if (now - meter->figures_at >= FIGURES_INTERVAL_SECONDS && tick != meter->figures_tick) {
        size_t objects = instar_object_count(engine);
        (void)snprintf(meter->figures, sizeof meter->figures,
                       "tick %" PRIu64 " | %zu object%s | %.2f ms a tick", tick, objects,
                       plural(objects),
                       milliseconds_each(meter->busy_seconds - meter->figures_busy_seconds,
                                         tick > since ? tick - since : 0));
        meter->figures_at = now;
        meter->figures_busy_seconds = meter->busy_seconds;
        meter->figures_tick = tick;
    }
    return meter->figures_tick > 0 ? meter->figures : "tick 0";
}

void frame_meter_summarise(const frame_meter *meter, const instar_engine *engine, console *output) {
    uint64_t tick = instar_engine_time(engine).tick;
    uint64_t ticks = tick > meter->first_tick ? tick - meter->first_tick : 0;
    char end[sizeof ", to tick 18446744073709551615"] = "";
    if (ticks != tick) {
        (void)snprintf(end, sizeof end, ", to tick %" PRIu64, tick);
    }
    size_t objects = instar_object_count(engine);
    console_print(output,
                  "ran %" PRIu64 " tick%s%s: %zu object%s, %zu at the peak, checksum %016" PRIx64,
                  ticks, plural(ticks), end, objects, plural(objects),
                  objects > meter->peak_objects ? objects : meter->peak_objects,
                  instar_engine_checksum(engine));
    if (ticks > 0) {
        console_log(output, INSTAR_LOG_INFO, "%.2f ms a tick; the slowest frame took %.2f ms",
                    milliseconds_each(meter->busy_seconds, ticks),
                    milliseconds_each(meter->slowest_seconds, 1));
    }
}
