/* bench/steering.luau beside the same logic in a C system. */
#include "report.h"

#include "base/hash.h"

#include <instar/instar.h>

#include <math.h>
#include <stdio.h>

enum {
    TEXT_SIZE = 64,
    FARTHEST_GOAL = 12,
    ROUNDS = 15,
};

static const float arrived = 1, slowing = 5, top_speed = 8, top_force = 6;

typedef struct steering {
    instar_vec3 velocity, goal;
    int32_t arrivals;
} steering;

typedef struct world {
    instar_engine *engine;
    instar_type type;
    instar_query query;
} world;

static instar_vec3 scaled(instar_vec3 vector, float factor) {
    return (instar_vec3){vector.x * factor, vector.y * factor, vector.z * factor};
}

static instar_vec3 sum(instar_vec3 first, instar_vec3 second) {
    return (instar_vec3){first.x + second.x, first.y + second.y, first.z + second.z};
}

static float magnitude(instar_vec3 vector) {
    return sqrtf(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z);
}

static void steer(steering *self, instar_transform *transform, float seconds) {
    instar_vec3 offset = sum(self->goal, scaled(transform->position, -1));
    float distance = magnitude(offset);
    if (distance < arrived) {
        self->goal = scaled(self->goal, -1);
        self->arrivals++;
        return;
    }
    float speed = distance < slowing ? top_speed * (distance / slowing) : top_speed;
    instar_vec3 force = sum(scaled(offset, speed / distance), scaled(self->velocity, -1));
    float strength = magnitude(force);
    if (strength > top_force) {
        force = scaled(force, top_force / strength);
    }
    self->velocity = sum(self->velocity, scaled(force, 4 * seconds));
    transform->position = sum(transform->position, scaled(self->velocity, seconds));
}

static void steer_all(instar_engine *engine, double seconds, void *user) {
    const world *game = user;
    for (instar_loop loop = instar_query_begin(engine, game->query); instar_loop_next(&loop);) {
        steering *steerings = loop.columns[0].data;
        instar_transform *transforms = loop.columns[1].data;
        for (size_t i = 0, count = loop.count; i < count; i++) {
            steer(&steerings[i], &transforms[i], (float)seconds);
        }
    }
}

static void define_in_c(world *game) {
    const instar_field_desc fields[] = {
        {.name = "velocity", .kind = INSTAR_VEC3, .offset = offsetof(steering, velocity)},
        {.name = "goal", .kind = INSTAR_VEC3, .offset = offsetof(steering, goal)},
        {.name = "arrivals", .kind = INSTAR_I32, .offset = offsetof(steering, arrivals)},
    };
    instar_engine_register_component_struct(game->engine,
                                            &(instar_schema_desc){.name = "steering",
                                                                  .fields = fields,
                                                                  .field_count = 3,
                                                                  .size = sizeof(steering),
                                                                  .align = _Alignof(steering)});
    instar_system_add(game->engine,
                      &(instar_system_desc){.name = "steer", .run = steer_all, .user = game});
}

static float coordinate(size_t object, uint64_t axis) {
    return ((float)(hash_combine(axis, object) % 2001) / 1000 - 1) * FARTHEST_GOAL;
}

static void fill(world *game, bool is_scripted, size_t count) {
    instar_engine *engine = game->engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    if (is_scripted) {
        bench_load_script(engine, "steering.luau");
    } else {
        define_in_c(game);
    }
    game->type = instar_engine_component_type(engine, "steering");
    instar_type types[] = {game->type, instar_engine_component_type(engine, INSTAR_TRANSFORM)};
    game->query = instar_query_create(
        engine, &(instar_query_desc){.terms = {{.type = types[0]}, {.type = types[1]}}});
    for (size_t i = 0; i < count; i++) {
        instar_object object = instar_object_spawn(engine, scene, NULL, types, 2);
        instar_value goal = instar_value_vec3(coordinate(i, 1), coordinate(i, 2), 0);
        bench_require(instar_component_set(engine,
                                           instar_object_component(engine, object, game->type),
                                           "goal", goal),
                      "setting a goal");
    }
}

static double count_arrivals(const world *game) {
    size_t offset = instar_schema_field(game->engine, game->type, "arrivals")->offset;
    double total = 0;
    for (instar_loop loop = instar_query_begin(game->engine, game->query);
         instar_loop_next(&loop);) {
        const char *field = (const char *)loop.columns[0].data + offset;
        for (size_t i = 0; i < loop.count; i++) {
            total += *(const int32_t *)(field + i * loop.columns[0].stride);
        }
    }
    return total;
}

static void run_frame(void *user) {
    bench_require(instar_engine_step(((world *)user)->engine), "a frame");
}

/* The first frames spread the objects over the branches. */
static void compare(bench_report *report, size_t count, int warm_frames) {
    world scripted;
    world native;
    fill(&scripted, true, count);
    fill(&native, false, count);
    for (int frame = 0; frame < warm_frames; frame++) {
        run_frame(&scripted);
        run_frame(&native);
    }
    bench_side sides[] = {{.run = run_frame, .user = &scripted},
                          {.run = run_frame, .user = &native}};
    bench_time(sides, 2, ROUNDS);
    /* A script's numbers are doubles, so a few arrive a tick apart. */
    bench_require(fabs(count_arrivals(&scripted) / count_arrivals(&native) - 1) < 0.001,
                  "arriving as often as in C");
    char work[TEXT_SIZE];
    (void)snprintf(work, sizeof work, "a steering script, %zuk", count / 1000);
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ns",
                                        .cost = sides[0].median * 1e9 / (double)count,
                                        .baseline = "the same in C",
                                        .baseline_cost = sides[1].median * 1e9 / (double)count,
                                        .within_times = 12});
    instar_engine_destroy(scripted.engine);
    instar_engine_destroy(native.engine);
}

void bench_steering(bench_report *report) {
    compare(report, 100000, 120);
    compare(report, 1000000, 40);
}
