#include "cli/profile.h"

#include "edit/editor_state.h"
#include "script/diagnosis.h"

#include <stdlib.h>

enum {
    MILLISECONDS = 1000,
    PERCENT = 100,
};

void profile_start(profile *measured, const game *opened, const arguments *given) {
    if (given->profile) {
        *measured = (profile){opened, .own.engine = opened->engine};
        measured->times = opened->editor ? &opened->editor->timings : &measured->own;
        measured->times->keeps_idle = true;
        timings_set(measured->times, true);
        diagnosis_watch(opened->engine, DIAGNOSIS_UNCOMPILED);
    }
}

static int slowest_first(const void *first, const void *second) {
    double difference = ((const timing_series *)second)->total_seconds -
                        ((const timing_series *)first)->total_seconds;
    return (difference > 0) - (difference < 0);
}

static void print_times(profile *measured) {
    console *output = measured->opened->output;
    uint64_t frames = measured->times->frames;
    double total = 0;
    for (size_t i = 0; i < measured->times->series.count; i++) {
        total += measured->times->series.items[i].total_seconds;
    }
    if (frames == 0 || total == 0) {
        console_print(output, "no class or system has run");
        return;
    }
    qsort(measured->times->series.items, measured->times->series.count, sizeof(timing_series),
          slowest_first);
    console_print(output, "ms a frame  share  slowest call");
    for (size_t i = 0; i < measured->times->series.count; i++) {
        const timing_series *entry = &measured->times->series.items[i];
        console_print(output, "%10.4f %5.1f%% %10.3f ms  %s %s",
                      entry->total_seconds * MILLISECONDS / (double)frames,
                      entry->total_seconds * PERCENT / total,
                      entry->slowest_call_seconds * MILLISECONDS,
                      entry->is_class ? "class " : "system", entry->name);
    }
}

void profile_finish(profile *measured, const arguments *given) {
    if (!measured->opened) {
        return;
    }
    instar_engine *engine = measured->opened->engine;
    console *output = measured->opened->output;
    print_times(measured);
    text_buffer lines = {.allocator = engine_allocator(engine)};
    diagnosis_list(engine, DIAGNOSIS_UNCOMPILED, &lines);
    console_print(output, "%s",
                  lines.length > 0 ? "The JIT could not compile these lines:"
                  : given->no_jit  ? "The JIT was off."
                                   : "The JIT gave up on no line of a script.");
    game_print_indented(measured->opened, text_buffer_text(&lines));
    text_buffer_free(&lines);
    timings_set(measured->times, false);
}
