/* A tick with many timers waiting, beside a tick of the same world without them. */
#include "report.h"

#include <instar/instar.h>

enum {
    COUNT = 100000,
    TICKS = 20000,
    ROUNDS = 15,
    SECONDS_TO_WAIT = 100000, /* longer than all the rounds */
};

static const char script[] = "local Bomb = Component.define('bomb', {}) function Bomb:Go() end";

typedef struct world {
    instar_engine *engine;
    instar_timer last;
} world;

static world make_world(bool has_timers) {
    world game = {.engine = instar_engine_create(NULL)};
    instar_scene scene = instar_scene_create(game.engine, "main");
    bench_require(instar_script_load(game.engine, "bomb.luau", script, sizeof script - 1), "load");
    instar_type type = instar_engine_component_type(game.engine, "bomb");
    for (int i = 0; i < COUNT; i++) {
        instar_component bomb =
            instar_component_add(game.engine, instar_object_create(game.engine, scene, NULL), type);
        if (has_timers) {
            game.last = instar_timer_after(game.engine, bomb, SECONDS_TO_WAIT + i, "Go");
        }
    }
    return game;
}

static void run_ticks(void *user) {
    const world *game = user;
    for (int i = 0; i < TICKS; i++) {
        instar_engine_step(game->engine);
    }
}

void bench_timer(bench_report *report) {
    world with = make_world(true);
    world without = make_world(false);
    bench_side sides[] = {{.run = run_ticks, .user = &with}, {.run = run_ticks, .user = &without}};
    bench_time(sides, 2, ROUNDS);
    bench_require(with.last.id == COUNT && instar_timer_is_waiting(with.engine, with.last),
                  "keeping every timer waiting");
    bench_record(report, (bench_figure){.work = "a tick with 100,000 timers waiting",
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / TICKS,
                                        .baseline = "the same with no timers",
                                        .baseline_cost = sides[1].best * 1e9 / TICKS,
                                        .within_times = 1.2});
    instar_engine_destroy(with.engine);
    instar_engine_destroy(without.engine);
}
