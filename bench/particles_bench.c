/* A tick of the particle system, and its arrays for drawing, beside a hand-written C system. */
#include "plain_particles.h"
#include "report.h"

#include <instar/instar.h>

#include <stdio.h>

enum {
    PARTICLES = 240000,
    LIFE = 2 * PLAIN_TICKS_PER_SECOND,
    ROUNDS = 201, /* many short ones, so that both sides meet a quiet moment */
    TITLE_SIZE = 80,
};

static const plain_effect fire = {
    .speed = 3,
    .spread = 40,
    .life = LIFE,
    .acceleration = {0, -2, 0},
    .color = {{0, 0.3F, 1}, {{1, 1, 0.5F, 1}, {1, 0.4F, 0, 1}, {0.2F, 0.2F, 0.2F, 1}}},
    .size = {{0, 0.2F, 1}, {{0.1F, 0}, {1, 0.3F}, {2, 0.5F}}},
    .transparency = {{0, 0.7F, 1}, {{0, 0}, {0.3F, 0.1F}, {1, 0}}},
    .squash = {{0, 0.5F, 1}, {{1, 0}, {0, 0}, {-0.5F, 0}}},
};

static instar_sequence make_sequence(instar_engine *engine, const plain_curve *curve,
                                     bool is_color) {
    instar_keypoint keypoints[PLAIN_KEYPOINTS];
    for (size_t i = 0; i < PLAIN_KEYPOINTS; i++) {
        const float *value = curve->values[i];
        keypoints[i] = (instar_keypoint){
            curve->times[i], {value[0], value[1], value[2], value[3]}, is_color ? 0 : value[1]};
    }
    const char *type = is_color ? INSTAR_COLOR_SEQUENCE : INSTAR_NUMBER_SEQUENCE;
    instar_sequence sequence = instar_sequence_make(engine, type, keypoints, PLAIN_KEYPOINTS);
    bench_require(sequence.id != 0, "making a sequence");
    return sequence;
}

static instar_engine *make_engine(const plain_effect *effect, size_t emitter_count) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type type = instar_engine_component_type(engine, INSTAR_PARTICLE_EMITTER);
    const instar_particle_emitter settings = {
        .enabled = true,
        .rate = effect->rate,
        .lifetime = (double)effect->life / PLAIN_TICKS_PER_SECOND,
        .speed = effect->speed,
        .spread = effect->spread,
        .acceleration = effect->acceleration,
        .color = make_sequence(engine, &effect->color, true),
        .size = make_sequence(engine, &effect->size, false),
        .transparency = make_sequence(engine, &effect->transparency, false),
        .squash = make_sequence(engine, &effect->squash, false),
    };
    for (size_t i = 0; i < emitter_count; i++) {
        instar_object object = instar_object_create(engine, scene, NULL);
        instar_particle_emitter *emitter =
            instar_component_data(engine, instar_component_add(engine, object, type));
        bench_require(emitter, "adding an emitter");
        *emitter = settings;
        instar_transform_set_world_position(engine, object, (instar_vec3){(float)i, 0, 0});
    }
    return engine;
}

static void tick_engine(void *user) {
    instar_engine_step(user);
}

static void tick_plain(void *user) {
    plain_particles_tick(user);
}

static void draw_engine(void *user) {
    instar_particles particles;
    bench_require(instar_particles_read(user, &particles) && particles.count == PARTICLES,
                  "drawing the engine's particles");
}

static void draw_plain(void *user) {
    bench_require(plain_particles_draw(user) == PARTICLES, "drawing the plain particles");
}

static void record(bench_report *report, const char *work, size_t emitter_count,
                   const bench_side *pair) {
    char title[TITLE_SIZE];
    (void)snprintf(title, sizeof title, "%s, 240k from %zu emitters", work, emitter_count);
    bench_record(report, (bench_figure){.work = title,
                                        .unit = "ns",
                                        .cost = pair[0].best * 1e9 / PARTICLES,
                                        .baseline = "hand-written C",
                                        .baseline_cost = pair[1].best * 1e9 / PARTICLES,
                                        .within_times = 1.2});
}

static void compare(bench_report *report, size_t emitter_count) {
    plain_effect effect = fire;
    effect.rate = (float)PARTICLES / (float)emitter_count * PLAIN_TICKS_PER_SECOND / LIFE;
    instar_engine *engine = make_engine(&effect, emitter_count);
    plain_particles *plain = plain_particles_create(&effect, emitter_count);
    for (int tick = 0; tick < LIFE; tick++) {
        tick_engine(engine);
        tick_plain(plain);
    }
    bench_side ticks[] = {{.run = tick_engine, .user = engine}, {.run = tick_plain, .user = plain}};
    bench_side draws[] = {{.run = draw_engine, .user = engine}, {.run = draw_plain, .user = plain}};
    bench_time(ticks, 2, ROUNDS);
    bench_time(draws, 2, ROUNDS);
    record(report, "particle tick", emitter_count, ticks);
    record(report, "particle arrays", emitter_count, draws);
    plain_particles_destroy(plain);
    instar_engine_destroy(engine);
}

void bench_particles(bench_report *report) {
    compare(report, 100);
    compare(report, 4000);
}
