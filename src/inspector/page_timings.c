/* The profile's figures. */
#include "inspector/page_tools.h"

#include <math.h>

enum {
    MOST_SERIES = 8,
};

static double mean_of(const instar_timing *timing) {
    double sum = 0;
    for (size_t i = 0; i < timing->frame_count; i++) {
        sum += timing->seconds[i];
    }
    return sum / fmax((double)timing->frame_count, 1);
}

static void write_series(json_writer *json, const instar_timing *timing, bool is_plotted) {
    json_begin_object(json);
    json_put_string(json, "name", timing->name);
    json_put_string(json, "kind", timing->is_class ? "class" : "system");
    json_put_float(json, "mean", mean_of(timing) * 1e6);
    if (is_plotted) {
        json_put_array(json, "nanoseconds");
        for (size_t i = 0; i < timing->frame_count; i++) {
            json_write_unsigned(json, (uint64_t)(fmax(timing->seconds[i], 0) * 1e9));
        }
        json_end_array(json);
    }
    json_end_object(json);
}

/* The mean that a series needs to be among the dearest few. */
static double plotting_threshold(const instar_editor *editor) {
    double dearest[MOST_SERIES] = {0}; /* descending */
    instar_timing timing;
    for (size_t i = 0; instar_editor_timing_at(editor, i, &timing); i++) {
        double mean = mean_of(&timing);
        for (size_t rank = 0; rank < MOST_SERIES; rank++) {
            double higher = fmax(mean, dearest[rank]);
            mean = fmin(mean, dearest[rank]);
            dearest[rank] = higher;
        }
    }
    return dearest[MOST_SERIES - 1];
}

/* Every mean, in microseconds, and each frame's time for the dearest. The first call starts the
 * clocks. */
bool page_timings(tool_call *call) {
    if (!instar_editor_set_timing(call->editor, true)) {
        return tool_fail_as_engine(call);
    }
    double threshold = plotting_threshold(call->editor);
    instar_timing timing;
    json_put_array(call->result, "series");
    for (size_t i = 0; instar_editor_timing_at(call->editor, i, &timing); i++) {
        double mean = mean_of(&timing);
        if (mean > 0) {
            write_series(call->result, &timing, mean >= threshold);
        }
    }
    json_end_array(call->result);
    return true;
}
