/* Loading and writing a save game, beside the scene text of the same objects. */
#include "report.h"

#include "base/array.h"

#include <instar/instar.h>

#include <stdio.h>

enum {
    OBJECT_COUNT = 100000,
    ROUNDS = 7,
};

typedef struct health {
    int32_t current, maximum;
} health;

typedef struct game {
    instar_engine *engine;
    instar_scene scene;
    instar_type types[3];
} game;

typedef struct save_work {
    game source, target;
    char *text;
    void *bytes;
    size_t length, size;
} save_work;

static game create_game(void) {
    const instar_field_desc velocity = {.name = "value", .kind = INSTAR_VEC3};
    const instar_field_desc points[] = {
        {INSTAR_FIELD(health, current), .min = instar_value_integer(0)},
        {INSTAR_FIELD(health, maximum), .min = instar_value_integer(0)},
    };
    instar_engine *engine = instar_engine_create(NULL);
    game made = {engine, instar_scene_create(engine, "main"), {{0}}};
    made.types[0] = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    made.types[1] = instar_engine_register_component_schema(
        engine, &(instar_schema_desc){.name = "velocity", .fields = &velocity, .field_count = 1});
    made.types[2] = instar_engine_register_component_schema(
        engine,
        &(instar_schema_desc){.name = "health", .fields = points, .field_count = COUNT_OF(points)});
    return made;
}

static instar_vec3 random_vector(instar_engine *engine) {
    float parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = (float)instar_random_unit(engine) * 1000;
    }
    return (instar_vec3){parts[0], parts[1], parts[2]};
}

static void *add(const game *world, instar_object object, size_t type) {
    void *data = instar_component_data(
        world->engine, instar_component_add(world->engine, object, world->types[type]));
    bench_require(data != NULL, "adding a component");
    return data;
}

static void fill(const game *world, bool has_own_names) {
    for (size_t i = 0; i < OBJECT_COUNT; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "thing %zu", has_own_names ? i : i % 10);
        instar_object object = instar_object_create(world->engine, world->scene, name);
        ((instar_transform *)add(world, object, 0))->position = random_vector(world->engine);
        *(instar_vec3 *)add(world, object, 1) = random_vector(world->engine);
        *(health *)add(world, object, 2) =
            (health){(int32_t)instar_random_between(world->engine, 0, 100), 100};
    }
}

static void begin_load(void *user) {
    ((save_work *)user)->target = create_game();
}

static void load_text(void *user) {
    const save_work *work = user;
    bench_require(instar_scene_load_text(work->target.engine, work->target.scene, "scene",
                                         work->text, work->length),
                  "loading the scene");
}

static void load_bytes(void *user) {
    const save_work *work = user;
    bench_require(instar_game_load_bytes(work->target.engine, "save", work->bytes, work->size),
                  "loading the save game");
}

static void end_load(void *user) {
    const game *loaded = &((save_work *)user)->target;
    for (size_t i = 0; i < COUNT_OF(loaded->types); i++) {
        bench_require(instar_component_count(loaded->engine, loaded->types[i]) == OBJECT_COUNT,
                      "loading everything");
    }
    instar_engine_destroy(loaded->engine);
}

static void write_text(void *user) {
    save_work *work = user;
    instar_free(work->source.engine, work->text);
    work->text = instar_scene_save_text(work->source.engine, work->source.scene, &work->length);
    bench_require(work->text != NULL, "saving the scene");
}

static void write_bytes(void *user) {
    save_work *work = user;
    instar_free(work->source.engine, work->bytes);
    work->bytes = instar_game_save_bytes(work->source.engine, &work->size);
    bench_require(work->bytes != NULL, "saving the game");
}

static void record(bench_report *report, const char *what, const bench_side sides[2],
                   double times_faster) {
    bench_record(report, (bench_figure){.work = what,
                                        .unit = "ms",
                                        .cost = sides[1].best * 1e3,
                                        .baseline = "the scene text",
                                        .baseline_cost = sides[0].best * 1e3,
                                        .times_faster = times_faster});
}

static void measure(bench_report *report, bool has_own_names) {
    save_work work = {.source = create_game()};
    fill(&work.source, has_own_names);
    bench_side writing[] = {{.run = write_text, .user = &work},
                            {.run = write_bytes, .user = &work}};
    bench_side loading[] = {
        {.prepare = begin_load, .run = load_text, .finish = end_load, .user = &work},
        {.prepare = begin_load, .run = load_bytes, .finish = end_load, .user = &work},
    };
    bench_time(writing, COUNT_OF(writing), has_own_names ? 1 : ROUNDS);
    bench_time(loading, COUNT_OF(loading), ROUNDS);
    if (has_own_names) {
        record(report, "load it, if each object has a name of its own", loading, 10);
    } else {
        record(report, "load a save game of 100,000 objects with three components", loading, 10);
        record(report, "write it", writing, 0);
        bench_record(report, (bench_figure){.work = "its size, with random floats",
                                            .unit = "MB",
                                            .cost = (double)work.size / 1e6,
                                            .baseline = "the scene text",
                                            .baseline_cost = (double)work.length / 1e6});
    }
    instar_free(work.source.engine, work.text);
    instar_free(work.source.engine, work.bytes);
    instar_engine_destroy(work.source.engine);
}

void bench_save(bench_report *report) {
    measure(report, false);
    measure(report, true);
}
