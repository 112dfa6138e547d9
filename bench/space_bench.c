/* One `near` for each of many moving objects, beside the same for a tenth as many at the same
 * density; and what interpolation costs. */
#include "report.h"

#include "base/hash.h"

#include <instar/instar.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEW = 10000,
    MANY = 100000,
    ROUNDS = 9,
    MOST_FOUND = 64,
    TARGET_TIMES = 20,
};

/* There is one object to a unit of area, so that a search finds about eight. */
static const double radius = 1.5;
static const float top_speed = 0.1F; /* a tick */

typedef struct mover {
    instar_component transform;
    instar_vec2 velocity;
} mover;

/* Objects are scattered at random, so their order in memory says nothing of where they are. */
typedef struct crowd {
    instar_engine *engine;
    instar_query query;
    mover *movers;
    size_t count, found;
    float side;
    instar_drawn_list drawn;
} crowd;

static float scatter(size_t object, size_t part) {
    return (float)(hash_mix(object * 4 + part + 1) >> 40) / (1 << 24);
}

static crowd make_crowd(size_t count) {
    crowd made = {.engine = instar_engine_create(NULL),
                  .movers = calloc(count, sizeof(mover)),
                  .count = count,
                  .side = sqrtf((float)count)};
    bench_require(made.engine && made.movers, "setup");
    instar_scene scene = instar_scene_create(made.engine, "main");
    instar_type type = instar_engine_component_type(made.engine, INSTAR_TRANSFORM);
    for (size_t i = 0; i < count; i++) {
        instar_object object = instar_object_create(made.engine, scene, NULL);
        made.movers[i] =
            (mover){instar_component_add(made.engine, object, type),
                    {(scatter(i, 0) * 2 - 1) * top_speed, (scatter(i, 1) * 2 - 1) * top_speed}};
        instar_transform *local = instar_component_data(made.engine, made.movers[i].transform);
        bench_require(local != NULL, "spawning");
        local->position = (instar_vec3){scatter(i, 2) * made.side, scatter(i, 3) * made.side, 0};
    }
    made.query = instar_query_create(made.engine, &(instar_query_desc){.terms = {{.type = type}}});
    return made;
}

static void free_crowd(crowd *game) {
    instar_engine_destroy(game->engine);
    free(game->movers);
}

static void move(const crowd *game, size_t index, instar_transform *local) {
    instar_vec2 velocity = game->movers[index].velocity;
    local->position.x = fmodf(local->position.x + velocity.x + game->side, game->side);
    local->position.y = fmodf(local->position.y + velocity.y + game->side, game->side);
}

static void ask(crowd *game, const instar_transform *local) {
    instar_object objects[MOST_FOUND];
    instar_found found = {.objects = objects, .capacity = MOST_FOUND};
    instar_space_near(game->engine, local->position, radius, (instar_space_filter){0}, &found);
    game->found += found.count;
}

static void move_all_then_ask(void *user) {
    crowd *game = user;
    for (size_t i = 0; i < game->count; i++) {
        move(game, i, instar_component_data(game->engine, game->movers[i].transform));
    }
    for (size_t i = 0; i < game->count; i++) {
        ask(game, instar_component_read(game->engine, game->movers[i].transform));
    }
}

static void move_then_ask_each(void *user) {
    crowd *game = user;
    for (size_t i = 0; i < game->count; i++) {
        instar_transform *local = instar_component_data(game->engine, game->movers[i].transform);
        move(game, i, local);
        ask(game, local);
    }
}

static void move_then_ask_in_a_loop(void *user) {
    crowd *game = user;
    size_t index = 0;
    for (instar_loop loop = instar_query_begin(game->engine, game->query);
         instar_loop_next(&loop);) {
        instar_transform *locals = loop.columns[0].data;
        for (size_t i = 0; i < loop.count; i++) {
            move(game, index++, &locals[i]);
            ask(game, &locals[i]);
        }
    }
}

static void record_growth(bench_report *report, const char *work, const bench_side *sides) {
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ms",
                                        .cost = sides[0].median * 1e3,
                                        .baseline = "the same for 10,000",
                                        .baseline_cost = sides[1].median * 1e3,
                                        .within_times = TARGET_TIMES});
}

static void compare(bench_report *report, const char *work, void (*run)(void *user)) {
    crowd many = make_crowd(MANY);
    crowd few = make_crowd(FEW);
    bench_side sides[] = {{.run = run, .user = &many}, {.run = run, .user = &few}};
    bench_time(sides, 2, ROUNDS);
    bench_require(many.found / MANY / ROUNDS >= 7 && few.found / FEW / ROUNDS >= 7,
                  "finding the neighbours");
    record_growth(report, work, sides);
    free_crowd(&many);
    free_crowd(&few);
}

static void step(void *user) {
    const crowd *game = user;
    bench_require(instar_engine_step(game->engine), "stepping");
}

#if INSTAR_WITH_SCRIPT
static crowd make_scripted_crowd(size_t count) {
    crowd made = make_crowd(count);
    bench_load_script(made.engine, "space_walker.luau");
    instar_type type = instar_engine_component_type(made.engine, "walker");
    for (const mover *each = made.movers; each < made.movers + count; each++) {
        instar_object object = instar_component_object(made.engine, each->transform);
        instar_value velocity = instar_value_vec3(each->velocity.x, each->velocity.y, 0);
        bench_require(instar_component_set(made.engine,
                                           instar_component_add(made.engine, object, type),
                                           "velocity", velocity),
                      "adding a walker");
    }
    return made;
}

static void compare_scripts(bench_report *report) {
    crowd many = make_scripted_crowd(MANY);
    crowd few = make_scripted_crowd(FEW);
    bench_side sides[] = {{.run = step, .user = &many}, {.run = step, .user = &few}};
    bench_time(sides, 2, ROUNDS);
    bench_require(
        instar_script_failure_count(many.engine) + instar_script_failure_count(few.engine) == 0,
        "running the script");
    record_growth(report, "near, 100,000: the same in a script", sides);
    free_crowd(&many);
    free_crowd(&few);
}
#endif

static void step_and_draw(void *user) {
    crowd *game = user;
    step(game);
    bench_require(instar_transform_drawn_all(game->engine, &game->drawn) &&
                      game->drawn.count == game->count,
                  "listing every object");
}

static void compare_drawing(bench_report *report) {
    crowd blended = make_crowd(MANY);
    crowd plain = make_crowd(MANY);
    blended.drawn = plain.drawn =
        (instar_drawn_list){.items = calloc(MANY, sizeof(instar_drawn)), .capacity = MANY};
    bench_require(instar_engine_set_interpolation(blended.engine, true), "setup");
    bench_side sides[] = {{.run = step_and_draw, .user = &blended},
                          {.run = step_and_draw, .user = &plain}};
    bench_time(sides, 2, ROUNDS);
    bench_record(report, (bench_figure){.work = "a tick and drawn transforms, 100,000",
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / MANY,
                                        .baseline = "without interpolation",
                                        .baseline_cost = sides[1].best * 1e9 / MANY});
    free(plain.drawn.items);
    free_crowd(&blended);
    free_crowd(&plain);
}

void bench_space(bench_report *report) {
    compare(report, "near, 100,000: all move, then all ask", move_all_then_ask);
    compare(report, "near, 100,000: each moves and asks", move_then_ask_each);
    compare(report, "near, 100,000: the same in a query loop", move_then_ask_in_a_loop);
#if INSTAR_WITH_SCRIPT
    compare_scripts(report);
#endif
    compare_drawing(report);
}
