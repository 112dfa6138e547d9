#include "cli/profile.h"

#include "script/diagnosis.h"
#include "sim/sim.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MILLISECONDS = 1000,
    PERCENT = 100,
};

/* They run in the same order each time, so the search starts where the last one ended. */
static profile_entry *find_entry(profile *measured, const char *name, bool is_class) {
    size_t count = measured->entries.count;
    for (size_t i = 0; i < count; i++) {
        profile_entry *entry = &measured->entries.items[++measured->latest % count];
        if (entry->is_class == is_class && strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    if (!ARRAY_EXTEND(engine_allocator(measured->opened->engine), &measured->entries, count + 1)) {
        return NULL;
    }
    profile_entry *added = &measured->entries.items[count];
    (void)snprintf(added->name, sizeof added->name, "%s", name);
    added->is_class = is_class;
    return added;
}

static void note_time(void *user, const char *name, bool is_class, double seconds) {
    profile_entry *entry = find_entry(user, name, is_class);
    if (entry) {
        entry->seconds += seconds;
        entry->slowest_seconds = fmax(entry->slowest_seconds, seconds);
    }
}

void profile_start(profile *measured, const game *opened, const arguments *given) {
    if (given->profile) {
        *measured = (profile){opened, .first_frame = instar_engine_time(opened->engine).frame};
        sim_of(opened->engine)->note_time = note_time;
        sim_of(opened->engine)->note_time_user = measured;
        diagnosis_watch(opened->engine, DIAGNOSIS_UNCOMPILED);
    }
}

static int slowest_first(const void *first, const void *second) {
    double difference =
        ((const profile_entry *)second)->seconds - ((const profile_entry *)first)->seconds;
    return (difference > 0) - (difference < 0);
}

static void print_times(profile *measured) {
    console *output = measured->opened->output;
    uint64_t frames = instar_engine_time(measured->opened->engine).frame - measured->first_frame;
    double total = 0;
    for (size_t i = 0; i < measured->entries.count; i++) {
        total += measured->entries.items[i].seconds;
    }
    if (frames == 0 || total == 0) {
        console_print(output, "no class or system has run");
        return;
    }
    qsort(measured->entries.items, measured->entries.count, sizeof(profile_entry), slowest_first);
    console_print(output, "ms a frame  share  slowest call");
    for (size_t i = 0; i < measured->entries.count; i++) {
        const profile_entry *entry = &measured->entries.items[i];
        console_print(output, "%10.4f %5.1f%% %10.3f ms  %s %s",
                      entry->seconds * MILLISECONDS / (double)frames,
                      entry->seconds * PERCENT / total, entry->slowest_seconds * MILLISECONDS,
                      entry->is_class ? "class " : "system", entry->name);
    }
}

void profile_finish(profile *measured, const arguments *given) {
    if (!measured->opened) {
        return;
    }
    instar_engine *engine = measured->opened->engine;
    console *output = measured->opened->output;
    sim_of(engine)->note_time = NULL;
    print_times(measured);
    text_buffer lines = {.allocator = engine_allocator(engine)};
    diagnosis_list(engine, DIAGNOSIS_UNCOMPILED, &lines);
    console_print(output, "%s",
                  lines.length > 0 ? "The JIT could not compile these lines:"
                  : given->no_jit  ? "The JIT was off."
                                   : "The JIT gave up on no line of a script.");
    game_print_indented(measured->opened, text_buffer_text(&lines));
    text_buffer_free(&lines);
    ARRAY_FREE(engine_allocator(engine), &measured->entries);
}
