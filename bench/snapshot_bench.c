/* Rollback of 100,000 objects with three components, beside EnTT's snapshot and loader. A round
 * moves, takes a snapshot, moves again and restores. The taking includes freeing the last one. */
#include "entt_snapshot.h"
#include "report.h"

#include "base/hash.h"

#include <instar/instar.h>

#include <stdlib.h>

enum {
    COUNT = 100000,
    FEW = COUNT / 100,
    ROUNDS = 41,
    HISTORY_TICKS = 120,
    STEADY_TICKS = 1500,
};

typedef struct worlds {
    instar_engine *engine;
    instar_query transforms;
    instar_component components[COUNT];
    instar_snapshot *snapshot;
    entt_world *peer;
    uint32_t moving[COUNT];
    size_t moving_count;
    size_t allocations;
} worlds;

static void *count_and_resize(void *user, void *block, size_t size) {
    ((worlds *)user)->allocations += size > 0;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, size);
}

static void create_engine(worlds *both) {
    instar_engine *engine = both->engine =
        instar_engine_create(&(instar_engine_desc){.allocator = {count_and_resize, both}});
    const instar_field_desc velocity = {.name = "value", .kind = INSTAR_VEC3};
    const instar_field_desc health[] = {{.name = "current", .kind = INSTAR_I32},
                                        {.name = "maximum", .kind = INSTAR_I32}};
    const instar_type types[] = {
        instar_engine_component_type(engine, INSTAR_TRANSFORM),
        instar_engine_register_component_schema(
            engine,
            &(instar_schema_desc){.name = "velocity", .fields = &velocity, .field_count = 1}),
        instar_engine_register_component_schema(
            engine, &(instar_schema_desc){.name = "health", .fields = health, .field_count = 2}),
    };
    instar_scene scene = instar_scene_create(engine, "main");
    for (size_t i = 0; i < COUNT; i++) {
        instar_object object = instar_object_spawn(engine, scene, "thing", types, 3);
        both->components[i] = instar_object_component(engine, object, types[0]);
        bench_require(both->components[i].id != 0, "spawning");
    }
    both->transforms =
        instar_query_create(engine, &(instar_query_desc){.terms = {{types[0], .read_only = true}}});
}

static void move(void *user) {
    worlds *both = user;
    for (size_t i = 0; i < both->moving_count; i++) {
        instar_component moved = both->components[both->moving[i]];
        ((instar_transform *)instar_component_data(both->engine, moved))->position.x += 1;
    }
}

static void take(void *user) {
    worlds *both = user;
    instar_snapshot_destroy(both->engine, both->snapshot);
    both->snapshot = instar_snapshot_take(both->engine);
}

static void restore(void *user) {
    worlds *both = user;
    bench_require(instar_snapshot_restore(both->engine, both->snapshot), "restoring");
}

static void peer_move(void *user) {
    worlds *both = user;
    entt_world_move(both->peer, both->moving, both->moving_count);
}

static void peer_take(void *user) {
    entt_world_save(((worlds *)user)->peer);
}

static void peer_restore(void *user) {
    entt_world_load(((worlds *)user)->peer);
}

static double sum_of_x(const worlds *both) {
    double sum = 0;
    for (instar_loop loop = instar_query_begin(both->engine, both->transforms);
         instar_loop_next(&loop);) {
        for (size_t i = 0; i < loop.count; i++) {
            sum += ((const instar_transform *)loop.columns[0].data)[i].position.x;
        }
    }
    return sum;
}

static void choose_moving(worlds *both, size_t count, bool is_scattered) {
    both->moving_count = count;
    for (uint32_t i = 0; i < count; i++) {
        both->moving[i] =
            is_scattered ? (uint32_t)(hash_mix(i + 1) % COUNT) : (uint32_t)(COUNT - count) / 2 + i;
    }
}

static void compare(bench_report *report, worlds *both, const char *work, double times_faster) {
    double before = sum_of_x(both);
    bench_side sides[] = {{.prepare = move, .run = take, .user = both},
                          {.prepare = move, .run = restore, .user = both},
                          {.prepare = peer_move, .run = peer_take, .user = both},
                          {.prepare = peer_move, .run = peer_restore, .user = both}};
    bench_time(sides, 4, ROUNDS);
    bench_require(sum_of_x(both) == before + (double)both->moving_count * (ROUNDS + 1) &&
                      sum_of_x(both) == entt_world_sum_of_x(both->peer),
                  "both sides keep the first move of each round, and undo the second");
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "us",
                                        .cost = (sides[0].best + sides[1].best) * 1e6,
                                        .baseline = "EnTT's snapshot and loader",
                                        .baseline_cost = (sides[2].best + sides[3].best) * 1e6,
                                        .times_faster = times_faster});
}

static void checksum(void *user) {
    bench_require(instar_engine_checksum(((worlds *)user)->engine) != 0, "a checksum");
}

static void measure_checksum(bench_report *report, worlds *both) {
    bench_side sides[] = {{.run = checksum, .user = both}, {.run = peer_take, .user = both}};
    bench_time(sides, 2, ROUNDS);
    bench_record(report, (bench_figure){.work = "a checksum of the world",
                                        .unit = "us",
                                        .cost = sides[0].best * 1e6,
                                        .baseline = "EnTT's snapshot alone",
                                        .baseline_cost = sides[1].best * 1e6});
}

static void move_system(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds;
    move(user);
}

static size_t allocations_in(worlds *both, size_t ticks) {
    size_t before = both->allocations;
    for (size_t i = 0; i < ticks; i++) {
        bench_require(instar_engine_step(both->engine), "a step");
    }
    return both->allocations - before;
}

/* The default budget of memory ends the ring before its ticks do when every object moves. */
static void measure_history(bench_report *report, worlds *both, const char *work) {
    bench_require(
        instar_history_start(both->engine, &(instar_history_desc){.ticks = HISTORY_TICKS}),
        "starting the history");
    size_t filling = allocations_in(both, (size_t)HISTORY_TICKS * 3);
    size_t steady = allocations_in(both, STEADY_TICKS);
    instar_history_range range = instar_history_get_range(both->engine);
    bench_require(range.last_tick > range.first_tick, "the history holds ticks");
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "allocations",
                                        .cost = (double)steady,
                                        .baseline = "while the ring fills",
                                        .baseline_cost = (double)filling});
    bench_require(steady == 0, "a steady tick with history on allocates nothing");
    bench_require(instar_history_stop(both->engine), "stopping the history");
}

void bench_snapshot(bench_report *report) {
    worlds *both = calloc(1, sizeof *both);
    bench_require(both != NULL, "memory");
    create_engine(both);
    both->peer = entt_world_create(COUNT);
    choose_moving(both, COUNT, false);
    compare(report, both, "snapshot and restore of 100,000, all moving", 5);
    choose_moving(both, FEW, false);
    compare(report, both, "the same with a block of 1% moving", 25);
    choose_moving(both, FEW, true);
    compare(report, both, "the same with 1% scattered", 0);
    measure_checksum(report, both);

    instar_snapshot_destroy(both->engine, both->snapshot);
    instar_system_add(both->engine,
                      &(instar_system_desc){.name = "move", .run = move_system, .user = both});
    measure_history(report, both, "1,500 steady ticks with history on, 1% scattered");
    choose_moving(both, COUNT, false);
    measure_history(report, both, "the same with all moving");
    entt_world_destroy(both->peer);
    instar_engine_destroy(both->engine);
    free(both);
}
