/* `position += velocity * dt` from a script, beside the same work in a C loop. */
#include "report.h"

#include <instar/instar.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 61,
    WARM_FRAMES = 200,
    TEXT_SIZE = 1024,
};

#define MOVER                                                                                      \
    "local Mover = Component.define('mover', { velocity = Field.vec3(vector.create(1, 2, 3)) })\n"

static const char query_script[] =
    MOVER "System.define({ name = 'move', run = function(dt)\n"
          "    for _, transform, mover in World.query(Transform, Mover) do\n"
          "        transform.position += mover.velocity * dt\n"
          "    end\n"
          "end })";

static const char sibling_script[] =
    MOVER "function Mover:FixedUpdate(dt)\n"
          "    self.gameObject:get(Transform).position += self.velocity * dt\n"
          "end";

/* Compiling a rare path takes memory too, so it waits for a stretch without any. */
static const char garbage_check[] = "for _ = 1, 100 do\n"
                                    "    local before = collectgarbage('count')\n"
                                    "    Host.step(32)\n"
                                    "    if collectgarbage('count') == before then return end\n"
                                    "end\n"
                                    "error('the frames keep making garbage')";

typedef struct world {
    instar_engine *engine;
    instar_query query;
    instar_component last;
} world;

static void move_in_c(instar_engine *engine, double seconds, void *user) {
    const world *game = user;
    const float step = (float)seconds;
    for (instar_loop loop = instar_query_begin(engine, game->query); instar_loop_next(&loop);) {
        instar_transform *restrict transforms = loop.columns[0].data;
        const instar_vec3 *restrict velocities = loop.columns[1].data;
        for (size_t i = 0, count = loop.count; i < count; i++) {
            transforms[i].position.x += velocities[i].x * step;
            transforms[i].position.y += velocities[i].y * step;
            transforms[i].position.z += velocities[i].z * step;
        }
    }
}

static void run_frame(void *user) {
    bench_require(instar_engine_step(((world *)user)->engine), "a frame");
}

static void fill(world *game, const char *script, size_t count) {
    instar_engine *engine = game->engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    bench_require(instar_script_load(engine, "mover.luau", script, strlen(script)), "loading");
    instar_type types[] = {instar_engine_component_type(engine, INSTAR_TRANSFORM),
                           instar_engine_component_type(engine, "mover")};
    for (size_t i = 0; i < count; i++) {
        instar_object object = instar_object_spawn(engine, scene, NULL, types, 2);
        game->last = instar_object_component(engine, object, types[0]);
    }
    instar_query_desc desc = {.terms = {{.type = types[0]}, {.type = types[1], .read_only = true}}};
    game->query = instar_query_create(engine, &desc);
}

static float distance_moved(const world *game) {
    return ((const instar_transform *)instar_component_read(game->engine, game->last))->position.z;
}

static void compare(bench_report *report, const char *title, const char *script, size_t count,
                    double within_times) {
    world scripted;
    world native;
    fill(&scripted, script, count);
    fill(&native, MOVER, count);
    instar_system_add(native.engine,
                      &(instar_system_desc){.name = "move", .run = move_in_c, .user = &native});
    for (int frame = 0; frame < WARM_FRAMES; frame++) {
        run_frame(&scripted);
        run_frame(&native);
    }
    bench_side sides[] = {{.run = run_frame, .user = &scripted},
                          {.run = run_frame, .user = &native}};
    bench_time(sides, 2, ROUNDS);
    bench_require(distance_moved(&native) > 0 &&
                      distance_moved(&scripted) == distance_moved(&native),
                  "moving as far as the C loop");
    bench_require(
        instar_script_exec(scripted.engine, "garbage.luau", garbage_check, strlen(garbage_check)),
        "32 frames without garbage");
    char work[TEXT_SIZE];
    (void)snprintf(work, sizeof work, "%s, %zuk, no garbage", title, count / 1000);
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / (double)count,
                                        .baseline = "the C loop",
                                        .baseline_cost = sides[1].best * 1e9 / (double)count,
                                        .within_times = within_times});
    instar_engine_destroy(scripted.engine);
    instar_engine_destroy(native.engine);
}

void bench_script_query(bench_report *report) {
    static const size_t counts[] = {10000, 100000};
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        compare(report, "script query", query_script, counts[i], 10);
        compare(report, "sibling through get", sibling_script, counts[i], 20);
    }
}
