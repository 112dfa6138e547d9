/* Whether an engine stays as small and as fast as it began, over 10,000 reloads and over 1,000,000
 * ticks of the arena. Each run has ten parts, and the last is set against the second, since the
 * first one warms up. Time is the thread's own, so that other programs count for little. */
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
    LINE_SIZE = 4096,
    MOST_SOURCE_BYTES = 1 << 16,
};

typedef struct soak_part {
    double seconds[2], counts[2]; /* for each kind of work */
    double byte_sum, samples;
} soak_part;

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

static void sample_memory(soak_part *part, size_t allocated) {
    part->byte_sum += (double)(allocated + machine_code_bytes());
    part->samples++;
}

static void record(bench_report *report, const char *work, const char *unit, double early,
                   double late) {
    bench_record(report,
                 (bench_figure){work, unit, late, "the second tenth", early, .within_times = 1.1});
}

static void record_time(bench_report *report, const char *work, const char *unit, double scale,
                        const soak_part *parts, size_t kind) {
    const soak_part *last = &parts[PARTS - 1];
    record(report, work, unit, parts[1].seconds[kind] / parts[1].counts[kind] * scale,
           last->seconds[kind] / last->counts[kind] * scale);
}

static void record_memory(bench_report *report, const char *work, const soak_part *parts) {
    const soak_part *last = &parts[PARTS - 1];
    record(report, work, "MB", parts[1].byte_sum / parts[1].samples / 1e6,
           last->byte_sum / last->samples / 1e6);
}

static void load_version(instar_engine *engine, const text_buffer *original, size_t version) {
    char source[MOST_SOURCE_BYTES + 1];
    char digits[sizeof "00000"];
    memcpy(source, original->data, original->length + 1);
    (void)snprintf(digits, sizeof digits, "%05zu", version % 100000);
    for (char *at = source; (at = strstr(at, "00000")) != NULL; at += sizeof digits - 1) {
        memcpy(at, digits, sizeof digits - 1);
    }
    bench_require(instar_script_load(engine, "changing.luau", source, original->length), "a load");
}

static void soak_reloads(bench_report *report, instar_engine *engine, const size_t *allocated) {
    text_buffer source = {.allocator = &(instar_allocator){0}};
    bench_require(
        platform_read_file(SOURCE_ROOT "/bench/changing.luau", MOST_SOURCE_BYTES, &source, NULL),
        "reading changing.luau");
    load_version(engine, &source, 0);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type changing = instar_engine_component_type(engine, "soak.changing");
    for (size_t i = 0; i < INSTANCES; i++) {
        instar_object_spawn(engine, scene, NULL, &changing, 1);
    }
    instar_history_start(engine, NULL);
    soak_part parts[PARTS] = {0};
    for (size_t reload = 0; reload < RELOADS; reload++) {
        soak_part *part = &parts[reload / (RELOADS / PARTS)];
        double start = thread_seconds();
        load_version(engine, &source, reload + 1);
        double loaded = thread_seconds();
        for (size_t tick = 0; tick < TICKS_AFTER_A_RELOAD; tick++) {
            instar_engine_step(engine);
        }
        part->seconds[1] += thread_seconds() - loaded;
        part->counts[1] += TICKS_AFTER_A_RELOAD;
        part->seconds[0] += loaded - start;
        part->counts[0]++;
        sample_memory(part, *allocated);
    }
    text_buffer_free(&source);
    record_time(report, "10,000 reloads: a reload in the last tenth", "ms", 1e3, parts, 0);
    record_time(report, "10,000 reloads: a tick in the last tenth", "ms", 1e3, parts, 1);
    record_memory(report, "10,000 reloads: memory in the last tenth", parts);
}

static const char *play_no_sound(instar_engine *engine, const instar_value *arguments,
                                 instar_value *results, void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static instar_project *open_arena(instar_engine *engine) {
    const instar_field_desc arguments[] = {
        {.name = "sound", .kind = INSTAR_STRING},
        {.name = "volume", .kind = INSTAR_F64, .default_value = instar_value_number(1)},
    };
    instar_function_register(engine, &(instar_function_desc){.name = "playSound",
                                                             .arguments = arguments,
                                                             .argument_count = COUNT_OF(arguments),
                                                             .flags = INSTAR_FUNCTION_LEAF,
                                                             .call = play_no_sound});
    return instar_project_open(engine,
                               &(instar_project_desc){.folder = SOURCE_ROOT "/examples/arena"});
}

/* Waves come and go, so the time is that of a tick for each object in it. */
static void soak_ticks(bench_report *report, instar_engine *engine, const size_t *allocated) {
    enum {
        TICKS_FOR_A_SAMPLE = 100,
    };
    instar_project *project = open_arena(engine);
    soak_part parts[PARTS] = {0};
    for (size_t tick = 0; tick < TICKS; tick += TICKS_FOR_A_SAMPLE) {
        soak_part *part = &parts[tick / (TICKS / PARTS)];
        double start = thread_seconds();
        for (size_t i = 0; i < TICKS_FOR_A_SAMPLE; i++) {
            instar_engine_step(engine);
            part->counts[0] += (double)instar_object_count(engine);
        }
        part->seconds[0] += thread_seconds() - start;
        sample_memory(part, *allocated);
    }
    instar_project_close(project);
    record_time(report, "1,000,000 ticks: an object in the last tenth", "ns", 1e9, parts, 0);
    record_memory(report, "1,000,000 ticks: memory in the last tenth", parts);
}

static void run_soak(bench_report *report,
                     void (*soak)(bench_report *, instar_engine *, const size_t *)) {
    size_t allocated = 0;
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){
        .allocator = {meter_bytes, &allocated}, .logger = {require_no_error, NULL}, .seed = 1});
    soak(report, engine, &allocated);
    instar_engine_destroy(engine);
    bench_require(allocated == 0, "freeing everything");
}

void bench_long_soak(bench_report *report) {
    run_soak(report, soak_reloads);
    run_soak(report, soak_ticks);
}

#else

void bench_long_soak(bench_report *report) {
    (void)report;
}

#endif
