/* A script's Update over many instances, beside the same function on Lua 5.4 with a C `__index`. */
#include "report.h"

#include "base/platform.h"
#include "peers/script_update.h"

#include <instar/instar.h>

#include <stdlib.h>

enum {
    FRAMES = 40, /* the first is not timed */
    /* Compiled frames are so short that one busy moment on the machine covers all of those. With
     * these more, both sides are watched for about as long. */
    MORE_COMPILED_FRAMES = 1000,
    TEXT_SIZE = 1024,
};

/* Each class is a script of its own, as in a game. */
static instar_type load_class(instar_engine *engine, int number, const char *update) {
    char name[TEXT_SIZE];
    char source[TEXT_SIZE];
    (void)snprintf(name, sizeof name, "mover%02d", number);
    int length = snprintf(source, sizeof source,
                          "Component.define('mover%02d', { x = 0, y = 0, vx = 1, vy = 2, speed = "
                          "1.5, enabled = true }).Update = (function() %s end)()",
                          number, update);
    bench_require(length < TEXT_SIZE && instar_script_load(engine, name, source, (size_t)length),
                  "loading the script");
    return instar_engine_component_type(engine, name);
}

static void step(void *engine) {
    bench_require(instar_engine_step(engine), "stepping");
}

static bench_outcome run_instar(int classes, bool no_jit, const char *update) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_component *movers = calloc(UPDATE_INSTANCES, sizeof *movers);
    bench_require(movers &&
                      instar_script_configure(engine, &(instar_script_desc){.no_jit = no_jit}),
                  "setup");
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type types[UPDATE_MOST_CLASSES];
    for (int i = 0; i < classes; i++) {
        types[i] = load_class(engine, i, update);
    }
    for (int i = 0; i < UPDATE_INSTANCES; i++) {
        instar_object object = instar_object_create(engine, scene, NULL);
        movers[i] = instar_component_add(engine, object, types[i % classes]);
    }
    bench_side side = {.run = step, .user = engine};
    bench_time(&side, 1, FRAMES - 1);
    bench_outcome result = {.best_seconds = side.best};
    for (int i = 0; i < UPDATE_INSTANCES; i++) {
        instar_value x;
        bench_require(instar_component_get(engine, movers[i], "x", &x), "reading the result");
        result.sum += x.as.number;
    }
    if (!no_jit) {
        bench_time(&side, 1, MORE_COMPILED_FRAMES);
        result.best_seconds = side.best < result.best_seconds ? side.best : result.best_seconds;
    }
    free(movers);
    instar_engine_destroy(engine);
    return result;
}

static void compare(bench_report *report, int classes, const char *update) {
    bench_outcome peer = bench_run_peer("script_update", classes, FRAMES);
    for (int no_jit = 0; no_jit <= 1; no_jit++) {
        bench_outcome ours = run_instar(classes, no_jit, update);
        bench_require(ours.sum == peer.sum, "getting the same result as Lua 5.4");
        char work[TEXT_SIZE];
        (void)snprintf(work, sizeof work, "script Update, 100k in %d class%s%s", classes,
                       classes == 1 ? "" : "es", no_jit ? ", no JIT" : "");
        bench_record(report,
                     (bench_figure){.work = work,
                                    .unit = "ns",
                                    .cost = ours.best_seconds * 1e9 / UPDATE_INSTANCES,
                                    .baseline = "Lua 5.4, C __index",
                                    .baseline_cost = peer.best_seconds * 1e9 / UPDATE_INSTANCES,
                                    .within_times = no_jit ? 1.5 : 0,
                                    .times_faster = no_jit ? 0 : 25});
    }
}

void bench_script_update(bench_report *report) {
    text_buffer update = {.allocator = &(instar_allocator){0}};
    bench_require(platform_read_file(UPDATE_SCRIPT, TEXT_SIZE, &update, NULL),
                  "reading the script");
    compare(report, 1, update.data);
    compare(report, UPDATE_MOST_CLASSES, update.data);
    text_buffer_free(&update);
}
