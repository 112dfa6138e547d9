/* Replacing a schema that has live instances, beside copying their bytes into fresh memory. */
#include "report.h"

#include "base/array.h"

#include <instar/instar.h>

#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    COUNT = 1000000,
    ROUNDS = 9,
    FIELD_COUNT = 6,
};

/* Either way, one field is dropped, one is added, and all the others move. */
static const instar_field_desc layouts[2][FIELD_COUNT] = {
    {{.name = "speed", .kind = INSTAR_F64},
     {.name = "target", .kind = INSTAR_OBJECT},
     {.name = "velocity", .kind = INSTAR_VEC3},
     {.name = "health", .kind = INSTAR_I32},
     {.name = "cooldown", .kind = INSTAR_F32},
     {.name = "enabled", .kind = INSTAR_BOOL}},
    {{.name = "health", .kind = INSTAR_I32},
     {.name = "velocity", .kind = INSTAR_VEC3},
     {.name = "speed", .kind = INSTAR_F64},
     {.name = "enabled", .kind = INSTAR_BOOL},
     {.name = "jump", .kind = INSTAR_F32},
     {.name = "target", .kind = INSTAR_OBJECT}},
};

typedef struct world {
    instar_engine *engine;
    instar_type type;
    size_t replacements;
} world;

typedef struct plain_copy {
    char *from, *to;
    size_t size;
} plain_copy;

static void replace(void *user) {
    world *game = user;
    const instar_schema_desc desc = {.name = "game.mover",
                                     .fields = layouts[game->replacements++ % COUNT_OF(layouts)],
                                     .field_count = FIELD_COUNT};
    game->type = instar_engine_register_component_schema(game->engine, &desc);
    bench_require(game->type.id != 0, "replacing the schema");
}

static void copy_bytes(void *user) {
    plain_copy *copy = user;
    copy->to = malloc(copy->size);
    bench_require(copy->to != NULL, "allocating the copy");
    memcpy(copy->to, copy->from, copy->size);
}

/* Otherwise one side is handed the pages that the other has just freed, and they are not fresh. */
static void return_free_pages(void *user) {
    (void)user;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void free_copy(void *user) {
    free(((plain_copy *)user)->to);
}

static void ignore_log(void *user, instar_log_level level, const char *message) {
    (void)user, (void)level, (void)message;
}

void bench_migration(bench_report *report) {
    world game = {.engine =
                      instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log})};
    instar_scene scene = instar_scene_create(game.engine, "main");
    replace(&game);
    instar_component last = {0};
    for (int64_t i = 1; i <= COUNT; i++) {
        instar_object object = instar_object_create(game.engine, scene, NULL);
        last = instar_component_add(game.engine, object, game.type);
        instar_component_set(game.engine, last, "health", instar_value_integer(i));
    }
    plain_copy copy = {.size = COUNT * instar_schema(game.engine, game.type)->size};
    copy.from = malloc(copy.size);
    bench_require(copy.from != NULL, "allocating the bytes");
    memset(copy.from, 1, copy.size);

    bench_side sides[] = {
        {.prepare = return_free_pages, .run = replace, .user = &game},
        {.prepare = return_free_pages, .run = copy_bytes, .finish = free_copy, .user = &copy}};
    bench_time(sides, COUNT_OF(sides), ROUNDS);
    instar_value health;
    bench_require(instar_component_get(game.engine, last, "health", &health) &&
                      health.as.integer == COUNT,
                  "keeping the values");
    bench_record(report, (bench_figure){.work = "replace a schema, 1M instances",
                                        .unit = "ms",
                                        .cost = sides[0].best * 1e3,
                                        .baseline = "copy into fresh memory",
                                        .baseline_cost = sides[1].best * 1e3,
                                        .within_times = 3});
    free(copy.from);
    instar_engine_destroy(game.engine);
}
