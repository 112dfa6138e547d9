/* Instar's side, through the public interface alone. */
#include "crowd.h"
#include "report.h"

#include <instar/instar.h>

#include <stdlib.h>
#include <string.h>

enum {
    POSITION,
    VELOCITY,
    HEALTH,
    TYPE_COUNT,
};

enum {
    BLOCK = 64,
};

typedef struct world {
    instar_engine *engine;
    instar_scene scene;
    instar_type types[TYPE_COUNT];
    instar_query movers;
    instar_object *objects;
} world;

static inline void move_some(bench_position *restrict positions,
                             const bench_velocity *restrict velocities, size_t count) {
    const float seconds = 1.0F / 60;
    for (size_t i = 0; i < count; i++) {
        positions[i].value.x += velocities[i].value.x * seconds;
        positions[i].value.y += velocities[i].value.y * seconds;
        positions[i].value.z += velocities[i].value.z * seconds;
    }
}

/* At -O2 gcc vectorises only a loop of known length. In blocks, every side gets the same code. */
void crowd_move_rows(bench_position *positions, const bench_velocity *velocities, size_t count) {
    size_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK) {
        move_some(positions + done, velocities + done, BLOCK);
    }
    move_some(positions + done, velocities + done, count - done);
}

static void define_types(world *game) {
    const instar_value full = instar_value_integer(CROWD_HEALTH);
    const instar_field_desc position = {.name = "value", .kind = INSTAR_VEC3};
    const instar_field_desc velocity = {
        .name = "value", .kind = INSTAR_VEC3, .default_value = instar_value_vec3(1, 2, 3)};
    const instar_field_desc health[] = {
        {.name = "current",
         .kind = INSTAR_I32,
         .default_value = full,
         .min = instar_value_integer(0),
         .max = full},
        {.name = "maximum", .kind = INSTAR_I32, .default_value = full},
    };
    const instar_schema_desc schemas[TYPE_COUNT] = {
        {.name = "position", .fields = &position, .field_count = 1},
        {.name = "velocity", .fields = &velocity, .field_count = 1},
        {.name = "health", .fields = health, .field_count = 2},
    };
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        game->types[i] = instar_engine_register_component_schema(game->engine, &schemas[i]);
    }
}

static void *open_world(size_t count, bool is_grouped) {
    world *game = malloc(sizeof *game);
    instar_object *objects = malloc(count * sizeof *objects);
    bench_require(game && objects, "allocating a world");
    /* Written once, so that its page faults are not timed. */
    game->objects = memset(objects, 1, count * sizeof *objects);
    game->engine = instar_engine_create(NULL);
    game->scene = instar_scene_create(game->engine, "main");
    define_types(game);
    bench_require(!is_grouped || instar_engine_group_types(game->engine, game->types, 2),
                  "grouping");
    instar_query_desc movers = {.terms = {{.type = game->types[POSITION]},
                                          {.type = game->types[VELOCITY], .read_only = true}}};
    game->movers = instar_query_create(game->engine, &movers);
    return game;
}

static void close_world(void *crowd) {
    world *game = crowd;
    bench_require(instar_last_error(game->engine)[0] == '\0', instar_last_error(game->engine));
    instar_engine_destroy(game->engine);
    free(game->objects);
    free(game);
}

static double velocity_count(const world *game) {
    return (double)instar_component_count(game->engine, game->types[VELOCITY]);
}

static instar_component component_at(const world *game, uint32_t place, size_t type) {
    return instar_object_component(game->engine, game->objects[place], game->types[type]);
}

static double create(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        game->objects[picks.places[i]] =
            instar_object_spawn(game->engine, game->scene, NULL, game->types, TYPE_COUNT);
    }
    return velocity_count(game);
}

static double create_then_add(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        instar_object object = instar_object_create(game->engine, game->scene, NULL);
        instar_component_add(game->engine, object, game->types[POSITION]);
        instar_component_add(game->engine, object, game->types[VELOCITY]);
        instar_component_add(game->engine, object, game->types[HEALTH]);
        game->objects[picks.places[i]] = object;
    }
    return velocity_count(game);
}

static double create_in_bulk(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    instar_object_spawn_many(game->engine, game->scene, NULL, game->types, TYPE_COUNT,
                             game->objects, picks.count);
    return velocity_count(game);
}

static double destroy(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        instar_object_destroy(game->engine, game->objects[picks.places[i]]);
    }
    return velocity_count(game);
}

static double remove_velocity(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        instar_component_remove(game->engine, component_at(game, picks.places[i], VELOCITY));
    }
    return velocity_count(game);
}

static double replace_velocity(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        instar_component_remove(game->engine, component_at(game, picks.places[i], VELOCITY));
        instar_component_add(game->engine, game->objects[picks.places[i]], game->types[VELOCITY]);
    }
    return velocity_count(game);
}

static const bench_health *health_at(const world *game, uint32_t place) {
    return instar_object_read(game->engine, game->objects[place], game->types[HEALTH]);
}

static double get_health(void *crowd, crowd_picks picks) {
    int64_t sum = 0;
    for (size_t i = 0; i < picks.count; i++) {
        sum += health_at(crowd, picks.places[i])->maximum;
    }
    return (double)sum;
}

static double set_health_by_name(void *crowd, crowd_picks picks) {
    const world *game = crowd;
    for (size_t i = 0; i < picks.count; i++) {
        instar_component_set(game->engine, component_at(game, picks.places[i], HEALTH), "current",
                             instar_value_integer((int64_t)(i % CROWD_HEALTH)));
    }
    return health_at(game, picks.places[picks.count - 1])->current;
}

static double move(void *crowd, crowd_picks picks) {
    (void)picks;
    const world *game = crowd;
    size_t visited = 0;
    for (instar_loop loop = instar_query_begin(game->engine, game->movers);
         instar_loop_next(&loop);) {
        crowd_move_rows(loop.columns[0].data, loop.columns[1].data, loop.count);
        visited += loop.count;
    }
    return (double)visited;
}

const crowd_library instar_crowd = {
    .open = open_world,
    .close = close_world,
    .create = create,
    .create_then_add = create_then_add,
    .create_in_bulk = create_in_bulk,
    .destroy = destroy,
    .remove_velocity = remove_velocity,
    .replace_velocity = replace_velocity,
    .get_health = get_health,
    .set_health_by_name = set_health_by_name,
    .move = move,
};
