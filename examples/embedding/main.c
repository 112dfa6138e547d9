/* A host that embeds Instar. docs/embedding.md goes through it. */
#include <instar/instar.h>

#include <stdio.h>

typedef struct body {
    instar_vec3 velocity;
} body;

static instar_type register_body(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(body, velocity), .description = "Metres a second."},
    };
    const instar_schema_desc desc = {
        .name = "game.body",
        INSTAR_STRUCT(body, fields),
        .requirements = (const char *const[]){INSTAR_TRANSFORM},
        .requirement_count = 1,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

static void move_bodies(instar_engine *engine, double seconds, void *user) {
    instar_loop loop = instar_query_begin(engine, *(const instar_query *)user);
    while (instar_loop_next(&loop)) {
        instar_transform *transforms = loop.columns[0].data;
        const body *bodies = loop.columns[1].data;
        for (size_t i = 0; i < loop.count; i++) {
            transforms[i].position.x += bodies[i].velocity.x * (float)seconds;
            transforms[i].position.y += bodies[i].velocity.y * (float)seconds;
            transforms[i].position.z += bodies[i].velocity.z * (float)seconds;
        }
    }
}

static void print_place(instar_engine *engine, instar_object object) {
    instar_transform world;
    if (instar_transform_world(engine, object, &world)) {
        printf("tick %d: x = %.1f\n", (int)instar_engine_time(engine).tick, world.position.x);
    }
}

int main(void) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_type types[] = {instar_engine_component_type(engine, INSTAR_TRANSFORM),
                           register_body(engine)};
    instar_engine_group_types(engine, types, 2);
    instar_engine_check(engine, &(instar_check_desc){.is_strict = true});

    instar_query_desc terms = {
        .terms = {{.type = types[0]}, {.type = types[1], .read_only = true}}};
    instar_query moving = instar_query_create(engine, &terms);
    instar_system_add(engine,
                      &(instar_system_desc){.name = "move", .run = move_bodies, .user = &moving});

    instar_object ball = instar_object_create(engine, scene, "ball");
    instar_component ball_body = instar_component_add(engine, ball, types[1]);
    instar_component_set(engine, ball_body, "velocity", instar_value_vec3(3, 0, 0));

    instar_snapshot *start = instar_snapshot_take(engine);
    for (int frame = 0; frame < 60; frame++) {
        instar_engine_step(engine);
    }
    print_place(engine, ball);
    instar_snapshot_restore(engine, start);
    print_place(engine, ball);

    /* A failed call logs why, and success never clears the code, so one check covers them all. */
    bool has_failed = instar_last_error_code(engine) != INSTAR_OK;
    instar_engine_destroy(engine);
    return has_failed;
}
