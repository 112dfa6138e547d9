/* Whether an engine stays as small and as fast as it began, over 10,000 reloads and over 1,000,000
 * ticks of the arena. Memory in the last tenth is set against the second, since the first warms up.
 * A shared machine's speed drifts over minutes, so for time the old engine then takes turns with
 * one that has run only a tenth. */
#include "report.h"

#if INSTAR_WITH_SCRIPT

#include "base/platform.h"

#include <instar/instar.h>

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PARTS = 10,
    RELOADS = 10000,
    INSTANCES = 200,
    TICKS_AFTER_A_RELOAD = 4,
    TICKS = 1000000,
    TICKS_IN_A_STEP = 100,
    LINE_SIZE = 4096,
    MOST_SOURCE_BYTES = 1 << 16,
};

typedef enum work_kind {
    RELOADING,
    TICKING,
    WORK_KINDS,
} work_kind;

typedef struct soak {
    instar_engine *engine;
    instar_project *project;
    text_buffer source;
    size_t allocated, version;
    double seconds[WORK_KINDS], counts[WORK_KINDS];
} soak;

typedef struct soak_plan {
    const char *name;
    const char *work[WORK_KINDS]; /* NULL for what it does not do */
    size_t steps;
    void (*begin)(soak *run);
    void (*step)(soak *run);
} soak_plan;

static void *meter_bytes(void *user, void *block, size_t size) {
    size_t *bytes = user;
    *bytes -= malloc_usable_size(block);
    if (size == 0) {
        free(block);
        return NULL;
    }
    void *resized = realloc(block, size);
    bench_require(resized != NULL, "allocating");
    *bytes += malloc_usable_size(resized);
    return resized;
}

static void require_no_error(void *user, instar_log_level level, const char *message) {
    (void)user;
    bench_require(level != INSTAR_LOG_ERROR, message);
}

static double thread_seconds(void) {
    struct timespec now;
    bench_require(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0, "reading the clock");
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The compiler maps its own memory, which no allocator sees: executable, and of no file. */
static size_t machine_code_bytes(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    bench_require(maps != NULL, "reading /proc/self/maps");
    size_t bytes = 0;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, maps);) {
        if (strstr(line, "xp ") && !strpbrk(line, "/[")) {
            char *end = NULL;
            size_t first = strtoull(line, &end, 16);
            bytes += strtoull(end + 1, NULL, 16) - first;
        }
    }
    (void)fclose(maps);
    return bytes;
}

static void load_next_version(soak *run) {
    char source[MOST_SOURCE_BYTES + 1];
    char digits[sizeof "00000"];
    memcpy(source, run->source.data, run->source.length + 1);
    (void)snprintf(digits, sizeof digits, "%05zu", run->version++ % 100000);
    for (char *at = source; (at = strstr(at, "00000")) != NULL; at += sizeof digits - 1) {
        memcpy(at, digits, sizeof digits - 1);
    }
    bench_require(instar_script_load(run->engine, "changing.luau", source, run->source.length),
                  "a load");
}

/* Waves come and go, so the time is that of a tick for each object in it. */
static void run_ticks(soak *run, size_t ticks) {
    double start = thread_seconds();
    for (size_t tick = 0; tick < ticks; tick++) {
        instar_engine_step(run->engine);
        run->counts[TICKING] += (double)instar_object_count(run->engine);
    }
    run->seconds[TICKING] += thread_seconds() - start;
}

static void begin_reloads(soak *run) {
    bench_require(platform_read_file(SOURCE_ROOT "/bench/changing.luau", MOST_SOURCE_BYTES,
                                     &run->source, NULL),
                  "reading changing.luau");
    load_next_version(run);
    instar_scene scene = instar_scene_create(run->engine, "main");
    instar_type changing = instar_engine_component_type(run->engine, "soak.changing");
    for (size_t i = 0; i < INSTANCES; i++) {
        instar_object_spawn(run->engine, scene, NULL, &changing, 1);
    }
    instar_history_start(run->engine, NULL);
}

static void step_reloads(soak *run) {
    double start = thread_seconds();
    load_next_version(run);
    run->seconds[RELOADING] += thread_seconds() - start;
    run->counts[RELOADING]++;
    run_ticks(run, TICKS_AFTER_A_RELOAD);
}

static const char *play_no_sound(instar_engine *engine, const instar_value *arguments,
                                 instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static void begin_arena(soak *run) {
    const instar_field_desc arguments[] = {
        {.name = "sound", .kind = INSTAR_STRING},
        {.name = "volume", .kind = INSTAR_F64, .default_value = instar_value_number(1)},
    };
    instar_function_register(run->engine,
                             &(instar_function_desc){.name = "playSound",
                                                     .arguments = arguments,
                                                     .argument_count = COUNT_OF(arguments),
                                                     .flags = INSTAR_FUNCTION_LEAF,
                                                     .call = play_no_sound});
    run->project = instar_project_open(
        run->engine, &(instar_project_desc){.folder = SOURCE_ROOT "/examples/arena"});
}

static void step_arena(soak *run) {
    run_ticks(run, TICKS_IN_A_STEP);
}

static void open_soak(soak *run, const soak_plan *plan) {
    static const instar_allocator c_library = {0};
    *run = (soak){.source = {.allocator = &c_library}};
    run->engine =
        instar_engine_create(&(instar_engine_desc){.allocator = {meter_bytes, &run->allocated},
                                                   .logger = {require_no_error, NULL},
                                                   .seed = 1});
    plan->begin(run);
}

static void close_soak(soak *run) {
    instar_project_close(run->project);
    instar_engine_destroy(run->engine);
    text_buffer_free(&run->source);
    bench_require(run->allocated == 0, "freeing everything");
}

/* Returns the mean of its megabytes, and forgets how long it took. */
static double run_part(soak *run, const soak_plan *plan) {
    size_t steps = plan->steps / PARTS;
    double byte_sum = 0;
    for (size_t i = 0; i < steps; i++) {
        plan->step(run);
        byte_sum += (double)(run->allocated + machine_code_bytes());
    }
    memset(run->seconds, 0, sizeof run->seconds);
    memset(run->counts, 0, sizeof run->counts);
    return byte_sum / (double)steps / 1e6;
}

static void record(bench_report *report, const soak_plan *plan, bench_figure figure) {
    char work[LINE_SIZE];
    (void)snprintf(work, sizeof work, "%s: %s", plan->name, figure.work);
    figure.work = work;
    figure.within_times = 1.1;
    bench_record(report, figure);
}

static void compare_with_young(bench_report *report, const soak_plan *plan, soak *old) {
    soak young;
    open_soak(&young, plan);
    run_part(&young, plan);
    for (size_t i = 0; i < plan->steps / PARTS; i++) {
        plan->step(old);
        plan->step(&young);
    }
    for (size_t kind = 0; kind < WORK_KINDS; kind++) {
        if (plan->work[kind]) {
            record(report, plan,
                   (bench_figure){.work = plan->work[kind],
                                  .unit = "us",
                                  .cost = old->seconds[kind] / old->counts[kind] * 1e6,
                                  .baseline = "after a tenth of them",
                                  .baseline_cost = young.seconds[kind] / young.counts[kind] * 1e6});
        }
    }
    close_soak(&young);
}

static void run_soak(bench_report *report, const soak_plan *plan) {
    soak old;
    open_soak(&old, plan);
    double megabytes[PARTS];
    for (size_t part = 0; part < PARTS; part++) {
        megabytes[part] = run_part(&old, plan);
    }
    record(report, plan,
           (bench_figure){.work = "memory in the last tenth",
                          .unit = "MB",
                          .cost = megabytes[PARTS - 1],
                          .baseline = "the second tenth",
                          .baseline_cost = megabytes[1]});
    compare_with_young(report, plan, &old);
    close_soak(&old);
}

void bench_long_soak(bench_report *report) {
    run_soak(report, &(soak_plan){"10,000 reloads",
                                  {"a reload after them", "an object's tick after them"},
                                  RELOADS,
                                  begin_reloads,
                                  step_reloads});
    run_soak(report, &(soak_plan){"1,000,000 ticks",
                                  {NULL, "an object's tick after them"},
                                  TICKS / TICKS_IN_A_STEP,
                                  begin_arena,
                                  step_arena});
}

#else

void bench_long_soak(bench_report *report) {
    (void)report;
}

#endif
