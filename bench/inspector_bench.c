/* A game of 100,000 moving objects with a page open on it, beside the same game without. Both run
 * in real time, frame by frame in turn, and the page is a client that asks as the real one does. */
#include "report.h"

#include "base/platform.h"
#include "page_client.h"

#include <instar/inspector.h>
#include <instar/instar.h>

#include <time.h>

#define FRAME_SECONDS (1.0 / 60)
#define SPACING 2.0F

enum {
    OBJECTS = 100000,
    COLUMNS = 400,
    HISTORY_TICKS = 600, /* until it is full, the history also pays for fresh memory */
    WARM_FRAMES = 60,
    FRAMES = 300,
};

static const char script[] =
    "local fields = { velocity = Field.vec3(vector.create(0.5, 0.25, 0)) }\n"
    "local Drifter = Component.define('drifter', fields, { requires = { Shape } })\n"
    "function Drifter:FixedUpdate(dt)\n"
    "    self.gameObject:get(Transform).position += self.velocity * dt\n"
    "end";

typedef struct game {
    instar_engine *engine;
    instar_inspector *inspector; /* NULL for the baseline */
    double seconds;
} game;

/* The inspector's work comes in bursts, so the figure is a sum, and must not count other programs.
 */
static double thread_seconds(void) {
    struct timespec now;
    bench_require(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0, "reading the clock");
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static instar_engine *make_world(void) {
    instar_engine *engine = instar_engine_create(NULL);
    bench_require(instar_script_load(engine, "drifter", script, sizeof script - 1), "the script");
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type drifter = instar_engine_component_type(engine, "drifter");
    for (int i = 0; i < OBJECTS; i++) {
        int row = i / COLUMNS;
        instar_vec3 position = {(float)(i % COLUMNS) * SPACING, (float)row * SPACING, 0};
        instar_object object = instar_object_spawn(engine, scene, "drifter", &drifter, 1);
        bench_require(instar_transform_set_world_position(engine, object, position), "spawning");
    }
    return engine;
}

static void run_frame(game *running) {
    double began = thread_seconds();
    bench_require(instar_inspector_poll(running->inspector) && instar_engine_step(running->engine),
                  "a frame");
    running->seconds += thread_seconds() - began;
}

static void run_side_by_side(game *plain, game *watched, page_client *page) {
    for (int frame = -WARM_FRAMES; frame < FRAMES; frame++) {
        double began = platform_clock();
        if (frame == 0) {
            plain->seconds = watched->seconds = 0;
        }
        page_client_run(page, frame * FRAME_SECONDS);
        run_frame(frame % 2 ? plain : watched);
        run_frame(frame % 2 ? watched : plain);
        platform_sleep(began + FRAME_SECONDS - platform_clock());
    }
}

static void watch(game *watched, game *plain, bool no_history, const char *window) {
    instar_engine *engine = watched->engine;
    instar_editor *editor =
        instar_editor_create(engine, &(instar_editor_desc){.no_history = no_history});
    watched->inspector = instar_inspector_start(engine, &(instar_inspector_desc){.editor = editor});
    bench_require(watched->inspector, "starting the inspector");
    for (int tick = 0; !no_history && tick < HISTORY_TICKS; tick++) {
        run_frame(watched);
    }
    instar_uuid selected = instar_object_id(engine, instar_object_find(engine, "drifter"));
    page_client *page =
        page_client_open(instar_inspector_link(watched->inspector), selected, window);
    run_side_by_side(plain, watched, page);
    page_client_close(page);
    instar_inspector_stop(watched->inspector);
    instar_editor_destroy(editor);
    watched->inspector = NULL;
}

/* Two engines differ by a few percent in what the compiler made of the script, so each is watched
 * in turn. */
static void compare(bench_report *report, const char *work, bool no_history, const char *window) {
    game games[] = {{.engine = make_world()}, {.engine = make_world()}};
    bench_figure figure = {
        .work = work, .unit = "ms", .baseline = "no inspector", .within_times = 1.05};
    for (int turn = 0; turn < 2; turn++) {
        watch(&games[turn], &games[1 - turn], no_history, window);
        figure.cost += games[turn].seconds * 1e3 / (2 * FRAMES);
        figure.baseline_cost += games[1 - turn].seconds * 1e3 / (2 * FRAMES);
    }
    bench_record(report, figure);
    instar_engine_destroy(games[0].engine);
    instar_engine_destroy(games[1].engine);
}

void bench_inspector(bench_report *report) {
    static const char near[] = "\"left\": 100, \"right\": 175, \"bottom\": 100, \"top\": 155";
    static const char far[] = "\"left\": -10, \"right\": 810, \"bottom\": -10, \"top\": 510";
    compare(report, "frame of 100k, inspector open", false, near);
    compare(report, "the same, all in sight", false, far);
    compare(report, "the same, no timeline", true, near);
}
