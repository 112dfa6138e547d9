/* What observers, events and singletons cost, each beside the plainest way to do without it. */
#include "report.h"

#include <instar/instar.h>

#include <string.h>

enum {
    COUNT = 100000,
    FEW = 1000,
    WRITES = 10,
    TICKS = 500,
    ROUNDS = 15,
};

typedef struct world {
    instar_engine *engine;
    instar_component written[WRITES];
    size_t changes;
} world;

static void count_change(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component;
    ((world *)user)->changes++;
}

static void make_observed(world *game, size_t count) {
    instar_engine *engine = game->engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    const instar_field_desc field = {.name = "value", .kind = INSTAR_F64};
    instar_type type = instar_engine_register_component_schema(
        engine, &(instar_schema_desc){.name = "level", .fields = &field, .field_count = 1});
    for (size_t i = 0; i < count; i++) {
        game->written[i * WRITES / count] =
            instar_component_add(engine, instar_object_create(engine, scene, NULL), type);
    }
    instar_observer_add(engine,
                        &(instar_observer_desc){
                            .name = "count", .type = type, .changed = count_change, .user = game});
}

static void run_writes(void *user) {
    world *game = user;
    game->changes = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (int i = 0; i < WRITES; i++) {
            *(double *)instar_component_data(game->engine, game->written[i]) += 1;
        }
        instar_engine_step(game->engine);
    }
    bench_require(game->changes == (size_t)TICKS * WRITES, "reporting every change");
}

static void compare_observers(bench_report *report) {
    world many = {0};
    world few = {0};
    make_observed(&many, COUNT);
    make_observed(&few, FEW);
    bench_side sides[] = {{.run = run_writes, .user = &many}, {.run = run_writes, .user = &few}};
    bench_time(sides, 2, ROUNDS);
    bench_record(report, (bench_figure){.work = "a tick with 10 changes among 100,000 observed",
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / TICKS,
                                        .baseline = "among 1,000",
                                        .baseline_cost = sides[1].best * 1e9 / TICKS});
    instar_engine_destroy(many.engine);
    instar_engine_destroy(few.engine);
}

#define SCRIPT(body)                                                                               \
    "local Score = Component.define('score', { points = 0 })\n"                                    \
    "local Coin = Component.define('coin', { score = Field.component() })\n"                       \
    "local Ping = Event.define('ping', { points = 1 })\n"                                          \
    "function Score:OnPing(ping) self.points += ping.points end\n"                                 \
    "function Coin:Awake() self.score = World.singleton(Score) end\n"                              \
    "function Coin:FixedUpdate() " body " end"

static instar_engine *make_scripted(const char *source) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    bench_require(instar_script_load(engine, "coin.luau", source, strlen(source)), "loading");
    instar_type coin = instar_engine_component_type(engine, "coin");
    for (int i = 0; i < COUNT; i++) {
        instar_object_spawn(engine, scene, NULL, &coin, 1);
    }
    return engine;
}

static void run_tick(void *user) {
    instar_engine_step(user);
}

static void check_and_destroy(instar_engine *engine) {
    instar_value points;
    instar_type score = instar_engine_component_type(engine, "score");
    bench_require(
        instar_component_get(engine, instar_engine_singleton(engine, score), "points", &points) &&
            points.as.number == (double)instar_engine_time(engine).tick * COUNT,
        "scoring every point");
    instar_engine_destroy(engine);
}

static void compare_scripts(bench_report *report) {
    static const char *const works[] = {"adding to a score by World.singleton",
                                        "adding to a score by sending an event"};
    bench_side sides[] = {
        {.run = run_tick, .user = make_scripted(SCRIPT("World.singleton(Score).points += 1"))},
        {.run = run_tick,
         .user = make_scripted(SCRIPT("Ping:send(self.score.gameObject, { points = 1 })"))},
        {.run = run_tick, .user = make_scripted(SCRIPT("self.score.points += 1"))},
    };
    bench_time(sides, 3, ROUNDS);
    for (int i = 0; i < 2; i++) {
        bench_record(report, (bench_figure){.work = works[i],
                                            .unit = "ns",
                                            .cost = sides[i].best * 1e9 / COUNT,
                                            .baseline = "by a reference field",
                                            .baseline_cost = sides[2].best * 1e9 / COUNT});
    }
    for (int i = 0; i < 3; i++) {
        check_and_destroy(sides[i].user);
    }
}

void bench_event(bench_report *report) {
    compare_observers(report);
    compare_scripts(report);
}
