/* A C loop over two components, beside the same loop over two plain arrays. */
#include "crowd.h"
#include "report.h"

#include "base/hash.h"

#include <instar/instar.h>

#include <stdlib.h>

enum {
    COUNT = 1000000,
    ROUNDS = 31,
};

typedef struct arrays {
    bench_position *positions;
    bench_velocity *velocities;
} arrays;

typedef struct world {
    instar_engine *engine;
    instar_query query;
    size_t visited;
} world;

static void run_arrays(void *user) {
    const arrays *plain = user;
    crowd_move_rows(plain->positions, plain->velocities, COUNT);
}

static void run_query(void *user) {
    world *game = user;
    game->visited = 0;
    for (instar_loop loop = instar_query_begin(game->engine, game->query);
         instar_loop_next(&loop);) {
        crowd_move_rows(loop.columns[0].data, loop.columns[1].data, loop.count);
        game->visited += loop.count;
    }
}

static instar_type define_vector(instar_engine *engine, const char *name) {
    const instar_field_desc field = {
        .name = "value", .kind = INSTAR_VEC3, .default_value = instar_value_vec3(1, 2, 3)};
    return instar_engine_register_component_schema(
        engine, &(instar_schema_desc){.name = name, .fields = &field, .field_count = 1});
}

/* That many objects, picked at random, then lose their velocity and get it back. */
static world make_world(bool is_grouped, size_t churn) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type types[] = {define_vector(engine, "position"), define_vector(engine, "velocity")};
    instar_object *objects = malloc(COUNT * sizeof *objects);
    bench_require(objects && (!is_grouped || instar_engine_group_types(engine, types, 2)), "setup");
    for (size_t i = 0; i < COUNT; i++) {
        objects[i] = instar_object_spawn(engine, scene, NULL, types, 2);
    }
    for (size_t i = 0; i < churn; i++) {
        instar_object object = objects[hash_mix(i) % COUNT];
        instar_component_remove(engine, instar_object_component(engine, object, types[1]));
        instar_component_add(engine, object, types[1]);
    }
    free(objects);
    instar_query_desc desc = {.terms = {{.type = types[0]}, {.type = types[1], .read_only = true}}};
    return (world){.engine = engine, .query = instar_query_create(engine, &desc)};
}

static void compare(bench_report *report, const char *work, arrays *plain, world game,
                    double within_times) {
    bench_side sides[] = {{.run = run_query, .user = &game}, {.run = run_arrays, .user = plain}};
    bench_time(sides, 2, ROUNDS);
    bench_require(game.visited == COUNT, "visiting every object");
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / COUNT,
                                        .baseline = "two plain arrays",
                                        .baseline_cost = sides[1].best * 1e9 / COUNT,
                                        .within_times = within_times});
    instar_engine_destroy(game.engine);
}

void bench_query(bench_report *report) {
    arrays plain = {malloc(COUNT * sizeof(bench_position)), malloc(COUNT * sizeof(bench_velocity))};
    bench_require(plain.positions && plain.velocities, "allocating the arrays");
    for (size_t i = 0; i < COUNT; i++) {
        plain.positions[i].value = plain.velocities[i].value = (instar_vec3){1, 2, 3};
    }
    compare(report, "C loop, 1M, grouped, 10% churned", &plain, make_world(true, COUNT / 10), 1.2);
    compare(report, "C loop, 1M, ungrouped, as spawned", &plain, make_world(false, 0), 1.2);
    compare(report, "C loop, 1M, ungrouped, 10% churned", &plain, make_world(false, COUNT / 10), 0);
    free(plain.positions);
    free(plain.velocities);
}
