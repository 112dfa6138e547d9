/* Loading and saving a scene, beside a yajl parse of the same text that only converts numbers, and
 * how time and memory grow with its size and depth. */
#include "report.h"

#include "base/array.h"
#include "base/hash.h"

#include <instar/instar.h>

#include <malloc.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum {
    OBJECT_COUNT = 100000,
    LARGE_COUNT = 1000000,
    TYPE_COUNT = 3,
    ROUNDS = 5,
    GROWTH_ROUNDS = 2,
};

/* Leaves room for caches, and for the line that names a parent. */
#define LINEAR_WITHIN 1.5

typedef struct memory_meter {
    size_t bytes, peak;
} memory_meter;

typedef struct scene_work {
    size_t count;
    bool is_deep;               /* the objects form one chain of parents */
    bool migrates;              /* the target's fields have other names, and each type one more */
    instar_allocator allocator; /* the target's */
    instar_engine *source, *target;
    instar_scene source_scene, target_scene;
    char *text, *saved;
    size_t length;
    double sum;
} scene_work;

static void log_errors(void *user, instar_log_level level, const char *message) {
    (void)user;
    bench_require(level == INSTAR_LOG_INFO, message);
}

static instar_engine *create_engine(instar_type types[TYPE_COUNT], instar_allocator allocator,
                                    bool is_changed) {
    static const char *const names[TYPE_COUNT] = {"position", "velocity", "size"};
    static const instar_kind kinds[TYPE_COUNT] = {INSTAR_VEC3, INSTAR_VEC3, INSTAR_VEC2};
    instar_engine *engine = instar_engine_create(
        &(instar_engine_desc){.allocator = allocator, .logger.write = log_errors});
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        instar_field_desc fields[] = {
            {.name = is_changed ? "amount" : "value", .kind = kinds[i], .was = "value"},
            {.name = "added", .kind = INSTAR_F32}};
        instar_schema_desc desc = {
            .name = names[i], .fields = fields, .field_count = 1 + is_changed};
        types[i] = instar_engine_register_component_schema(engine, &desc);
        bench_require(types[i].id != 0, "registering a schema");
    }
    return engine;
}

static void fill_source(scene_work *work) {
    instar_type types[TYPE_COUNT];
    instar_engine *engine = work->source = create_engine(types, (instar_allocator){0}, false);
    work->source_scene = instar_scene_create(engine, "source");
    uint64_t step = 0;
    instar_object child = {0};
    for (size_t i = 0; i < work->count; i++) {
        instar_object object = instar_object_create(engine, work->source_scene, "thing");
        bench_require(!work->is_deep || i == 0 || instar_object_set_parent(engine, child, object),
                      "nesting");
        child = object;
        for (size_t type = 0; type < TYPE_COUNT; type++) {
            float *parts =
                instar_component_data(engine, instar_component_add(engine, object, types[type]));
            bench_require(parts != NULL, "adding a component");
            for (size_t part = 0; part < instar_schema(engine, types[type])->size / sizeof(float);
                 part++) {
                parts[part] = (float)hash_mix(++step) / (float)UINT64_MAX * 1000;
            }
        }
    }
    work->text = instar_scene_save_text(engine, work->source_scene, &work->length);
    bench_require(work->text != NULL, "saving");
}

/* The text goes on after each number, so strtod needs no copy. */
static int add_number(void *user, const char *text, size_t length) {
    (void)length;
    scene_work *work = user;
    work->sum += strtod(text, NULL);
    return 1;
}

static void parse(void *user) {
    const scene_work *work = user;
    const yajl_callbacks callbacks = {.yajl_number = add_number};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, user);
    yajl_status status = yajl_parse(parser, (const unsigned char *)work->text, work->length);
    bench_require(status == yajl_status_ok, "parsing");
    yajl_free(parser);
}

static void create_target(void *user) {
    scene_work *work = user;
    instar_type types[TYPE_COUNT];
    work->target = create_engine(types, work->allocator, work->migrates);
    work->target_scene = instar_scene_create(work->target, "target");
}

static void load(void *user) {
    const scene_work *work = user;
    bench_require(
        instar_scene_load_text(work->target, work->target_scene, "scene", work->text, work->length),
        "loading");
}

static void destroy_target(void *user) {
    const scene_work *work = user;
    bench_require(instar_object_count(work->target) == work->count, "loading everything");
    instar_engine_destroy(work->target);
}

static void save(void *user) {
    scene_work *work = user;
    work->saved = instar_scene_save_text(work->source, work->source_scene, NULL);
    bench_require(work->saved != NULL, "saving");
}

static void free_saved(void *user) {
    const scene_work *work = user;
    instar_free(work->source, work->saved);
}

static void free_source(const scene_work *work) {
    instar_free(work->source, work->text);
    instar_engine_destroy(work->source);
}

static bench_side loading(scene_work *work) {
    return (bench_side){
        .prepare = create_target, .run = load, .finish = destroy_target, .user = work};
}

static bench_side saving(scene_work *work) {
    return (bench_side){.run = save, .finish = free_saved, .user = work};
}

static void *resize_metered(void *user, void *block, size_t size) {
    memory_meter *meter = user;
    meter->bytes -= malloc_usable_size(block);
    if (size == 0) {
        free(block);
        return NULL;
    }
    void *resized = realloc(block, size);
    bench_require(resized != NULL, "allocating");
    meter->bytes += malloc_usable_size(resized);
    meter->peak = meter->bytes > meter->peak ? meter->bytes : meter->peak;
    return resized;
}

/* The peak counts the text, as a load from a file would hold it. */
static void measure_memory(bench_report *report, scene_work work, const char *name) {
    memory_meter meter = {0};
    work.allocator = (instar_allocator){.reallocate = resize_metered, .user = &meter};
    create_target(&work);
    size_t empty = meter.peak = meter.bytes;
    load(&work);
    bench_record(report, (bench_figure){.work = name,
                                        .unit = "MB",
                                        .cost = (double)(work.length + meter.peak - empty) / 1e6,
                                        .baseline = "the file and twice the world",
                                        .baseline_cost =
                                            (double)(work.length + 2 * (meter.bytes - empty)) / 1e6,
                                        .within_times = 1});
    destroy_target(&work);
}

static void record_times(bench_report *report, const char *name, double seconds,
                         const char *baseline, double baseline_seconds, double within_times) {
    bench_record(report, (bench_figure){.work = name,
                                        .unit = "ms",
                                        .cost = seconds * 1e3,
                                        .baseline = baseline,
                                        .baseline_cost = baseline_seconds * 1e3,
                                        .within_times = within_times});
}

static void measure_usual(bench_report *report, scene_work *work) {
    scene_work old = *work;
    old.migrates = true;
    bench_side sides[] = {{.run = parse, .user = work}, loading(work), saving(work), loading(&old)};
    bench_time(sides, COUNT_OF(sides), ROUNDS);
    record_times(report, "load 100,000 objects of three components", sides[1].best,
                 "yajl with strtod", sides[0].best, 2);
    record_times(report, "save them, with random floats", sides[2].best, "loading them",
                 sides[1].best, 1);
    record_times(report, "load them with every component migrating", sides[3].best, "loading them",
                 sides[1].best, 0);
    measure_memory(report, *work, "peak memory of that load");
}

/* Several copies of one job, whose results are all kept until the end. They need as much fresh
 * memory as one large job, and getting that is much of the cost. */
typedef struct repetition {
    bench_side step;
    scene_work copies[LARGE_COUNT / OBJECT_COUNT];
    size_t count;
} repetition;

static void for_copies(repetition *all, void (*step)(void *user)) {
    for (size_t i = 0; step && i < all->count; i++) {
        step(&all->copies[i]);
    }
}

static void prepare_all(void *user) {
    for_copies(user, ((repetition *)user)->step.prepare);
}

static void run_all(void *user) {
    for_copies(user, ((repetition *)user)->step.run);
}

static void finish_all(void *user) {
    for_copies(user, ((repetition *)user)->step.finish);
}

static bench_side repeated(repetition *all, bench_side step, size_t count) {
    *all = (repetition){.step = step, .count = count};
    for (size_t i = 0; i < count; i++) {
        all->copies[i] = *(const scene_work *)step.user;
    }
    return (bench_side){.prepare = prepare_all, .run = run_all, .finish = finish_all, .user = all};
}

/* `names` are for the load, the save and the memory. */
static void measure_growth(bench_report *report, scene_work *usual, scene_work work,
                           const char *const names[3], const char *baseline) {
    fill_source(&work);
    repetition loads;
    repetition saves;
    size_t count = work.count / usual->count;
    bench_side sides[] = {loading(&work), repeated(&loads, loading(usual), count), saving(&work),
                          repeated(&saves, saving(usual), count)};
    bench_time(sides, COUNT_OF(sides), GROWTH_ROUNDS);
    record_times(report, names[0], sides[0].best, baseline, sides[1].best, LINEAR_WITHIN);
    record_times(report, names[1], sides[2].best, baseline, sides[3].best, LINEAR_WITHIN);
    measure_memory(report, work, names[2]);
    free_source(&work);
}

void bench_scene(bench_report *report) {
    scene_work usual = {.count = OBJECT_COUNT};
    fill_source(&usual);
    measure_usual(report, &usual);
    measure_growth(report, &usual, (scene_work){.count = LARGE_COUNT},
                   (const char *[]){"load 1,000,000 objects", "save 1,000,000 objects",
                                    "peak memory, 1,000,000 objects"},
                   "ten scenes of 100,000");
    measure_growth(report, &usual, (scene_work){.count = OBJECT_COUNT, .is_deep = true},
                   (const char *[]){"load a hierarchy 100,000 deep",
                                    "save a hierarchy 100,000 deep", "peak memory, 100,000 deep"},
                   "100,000 roots");
    free_source(&usual);
}
