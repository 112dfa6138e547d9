/* Spawning instances of a prefab, beside making the same objects by hand. */
#include "report.h"

#include <instar/instar.h>

enum {
    COUNT = 20000,
    ROUNDS = 15,
};

static const char enemy[] =
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": \"enemy\", "
    "\"components\": {\"Transform\": {}, \"Shape\": {\"size\": [2, 2], \"color\": [1, 0, 0]}, "
    "\"health\": {\"current\": 5}}}]}";

typedef struct world {
    instar_engine *engine;
    instar_scene scene;
    instar_type transform, shape, health;
} world;

static world make_world(void) {
    world game = {.engine = instar_engine_create(NULL)};
    game.transform = instar_engine_component_type(game.engine, INSTAR_TRANSFORM);
    game.shape = instar_engine_component_type(game.engine, INSTAR_SHAPE);
    const instar_field_desc current = {.name = "current", .kind = INSTAR_I32};
    game.health = instar_engine_register_component_schema(
        game.engine, &(instar_schema_desc){.name = "health", .fields = &current, .field_count = 1});
    bench_require(instar_prefab_load_text(game.engine, "enemy", enemy, sizeof enemy - 1), "load");
    return game;
}

static void open_scene(void *user) {
    world *game = user;
    game->scene = instar_scene_create(game->engine, "main");
}

static void close_scene(void *user) {
    const world *game = user;
    bench_require(instar_component_count(game->engine, game->health) == COUNT, "spawning them all");
    instar_scene_destroy(game->engine, game->scene);
}

static void instantiate(void *user) {
    const world *game = user;
    for (int i = 0; i < COUNT; i++) {
        instar_prefab_value place = {game->transform, "position", 0,
                                     instar_value_vec3((float)i, 0, 0)};
        instar_prefab_instantiate(game->engine, "enemy",
                                  &(instar_instance_desc){.values = &place, .value_count = 1});
    }
}

static void set(const world *game, instar_object object, instar_type type, const char *field,
                instar_value value) {
    instar_component_set(game->engine, instar_object_component(game->engine, object, type), field,
                         value);
}

static void build_by_hand(void *user) {
    const world *game = user;
    const instar_type types[] = {game->transform, game->shape, game->health};
    for (int i = 0; i < COUNT; i++) {
        instar_object object = instar_object_spawn(game->engine, game->scene, "enemy", types, 3);
        set(game, object, game->transform, "position", instar_value_vec3((float)i, 0, 0));
        set(game, object, game->shape, "size", instar_value_vec2(2, 2));
        set(game, object, game->shape, "color", instar_value_color(1, 0, 0, 1));
        set(game, object, game->health, "current", instar_value_integer(5));
    }
}

void bench_prefab(bench_report *report) {
    world first = make_world();
    world second = make_world();
    bench_side sides[] = {
        {.prepare = open_scene, .run = instantiate, .finish = close_scene, .user = &first},
        {.prepare = open_scene, .run = build_by_hand, .finish = close_scene, .user = &second},
    };
    bench_time(sides, 2, ROUNDS);
    bench_record(report, (bench_figure){.work = "instantiating a prefab of three components",
                                        .unit = "ns",
                                        .cost = sides[0].best * 1e9 / COUNT,
                                        .baseline = "a spawn and four checked writes",
                                        .baseline_cost = sides[1].best * 1e9 / COUNT});
    instar_engine_destroy(first.engine);
    instar_engine_destroy(second.engine);
}
