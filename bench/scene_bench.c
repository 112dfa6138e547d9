/* Loading and saving a scene, beside a yajl parse of the same text that only converts numbers. */
#include "report.h"

#include "base/array.h"
#include "base/hash.h"

#include <instar/instar.h>

#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum {
    OBJECT_COUNT = 100000,
    TYPE_COUNT = 3,
    ROUNDS = 5,
};

typedef struct scene_work {
    instar_engine *source, *target;
    instar_scene source_scene, target_scene;
    char *text, *saved;
    size_t length;
    double sum;
} scene_work;

static instar_engine *create_engine(instar_type types[TYPE_COUNT]) {
    static const char *const names[TYPE_COUNT] = {"position", "velocity", "size"};
    static const instar_kind kinds[TYPE_COUNT] = {INSTAR_VEC3, INSTAR_VEC3, INSTAR_VEC2};
    instar_engine *engine = instar_engine_create(NULL);
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        instar_field_desc field = {.name = "value", .kind = kinds[i]};
        instar_schema_desc desc = {.name = names[i], .fields = &field, .field_count = 1};
        types[i] = instar_engine_register_component_schema(engine, &desc);
        bench_require(types[i].id != 0, "registering a schema");
    }
    return engine;
}

static void fill_source(scene_work *work) {
    instar_type types[TYPE_COUNT];
    instar_engine *engine = work->source = create_engine(types);
    work->source_scene = instar_scene_create(engine, "source");
    uint64_t step = 0;
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        instar_object object = instar_object_create(engine, work->source_scene, "thing");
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
    work->target = create_engine(types);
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
    bench_require(instar_engine_object_count(work->target) == OBJECT_COUNT, "loading everything");
    instar_engine_destroy(work->target);
}

static void save(void *user) {
    scene_work *work = user;
    work->saved = instar_scene_save_text(work->source, work->source_scene, NULL);
    bench_require(work->saved != NULL, "saving");
}

static void free_saved(void *user) {
    const scene_work *work = user;
    instar_text_free(work->source, work->saved);
}

void bench_scene(bench_report *report) {
    scene_work work = {0};
    fill_source(&work);
    bench_side sides[] = {
        {.run = parse, .user = &work},
        {.prepare = create_target, .run = load, .finish = destroy_target, .user = &work},
        {.run = save, .finish = free_saved, .user = &work},
    };
    bench_time(sides, COUNT_OF(sides), ROUNDS);
    bench_record(report, (bench_figure){.work = "load 100,000 objects of three components",
                                        .unit = "ms",
                                        .cost = sides[1].best * 1e3,
                                        .baseline = "yajl with strtod",
                                        .baseline_cost = sides[0].best * 1e3,
                                        .within_times = 2});
    bench_record(report, (bench_figure){.work = "save them, with random floats",
                                        .unit = "ms",
                                        .cost = sides[2].best * 1e3,
                                        .baseline = "loading them",
                                        .baseline_cost = sides[1].best * 1e3,
                                        .within_times = 1});
    instar_text_free(work.source, work.text);
    instar_engine_destroy(work.source);
}
