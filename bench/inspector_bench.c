/* A game of 100,000 moving objects with a page open on it, beside the same game without. Both run
 * in real time, frame by frame in turn, and the page is a client that asks as the real one does. */
#include "report.h"

#include "base/platform.h"
#include "page_client.h"

#include <instar/inspector.h>
#include <instar/instar.h>

#include <stdlib.h>
#include <time.h>

#define FRAME_SECONDS (1.0 / 60)
#define SPACING 2.0F

enum {
    OBJECTS = 100000,
    COLUMNS = 400,
    WARM_FRAMES = 120,
    FRAMES = 360,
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

static void compare(bench_report *report, const char *work, bool no_history, const char *window) {
    game plain = {.engine = make_world()};
    game watched = {.engine = make_world()};
    instar_editor *editor =
        instar_editor_create(watched.engine, &(instar_editor_desc){.no_history = no_history});
    watched.inspector =
        instar_inspector_start(watched.engine, &(instar_inspector_desc){.editor = editor});
    bench_require(watched.inspector, "starting the inspector");
    instar_uuid selected =
        instar_object_id(watched.engine, instar_object_find(watched.engine, "drifter"));
    page_client *page =
        page_client_open(instar_inspector_link(watched.inspector), selected, window);
    for (int frame = -WARM_FRAMES; frame < FRAMES; frame++) {
        double began = platform_clock();
        if (frame == 0) {
            plain.seconds = watched.seconds = 0;
        }
        page_client_run(page, frame * FRAME_SECONDS);
        run_frame(frame % 2 ? &plain : &watched);
        run_frame(frame % 2 ? &watched : &plain);
        platform_sleep(began + FRAME_SECONDS - platform_clock());
    }
    page_client_close(page);
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ms",
                                        .cost = watched.seconds * 1e3 / FRAMES,
                                        .baseline = "no inspector",
                                        .baseline_cost = plain.seconds * 1e3 / FRAMES,
                                        .within_times = 1.05});
    instar_inspector_stop(watched.inspector);
    instar_editor_destroy(editor);
    instar_engine_destroy(watched.engine);
    instar_engine_destroy(plain.engine);
}

void bench_inspector(bench_report *report) {
    static const char near[] = "\"left\": 100, \"right\": 175, \"bottom\": 100, \"top\": 155";
    static const char far[] = "\"left\": -10, \"right\": 810, \"bottom\": -10, \"top\": 510";
    compare(report, "frame of 100k, inspector open", false, near);
    compare(report, "the same, all in sight", false, far);
    compare(report, "the same, no timeline", true, near);
}
