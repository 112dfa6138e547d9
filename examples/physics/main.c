/* Rolls a ball into a tower, goes back, and does it again. */
#include "physics.h"

#include <stdio.h>

enum {
    TOWER_HEIGHT = 8,
    TICKS_TO_SETTLE = 180,
    TICKS_TO_FALL = 300,
};

static instar_component part_of(instar_engine *engine, instar_object object, const char *type) {
    return instar_object_component(engine, object, instar_engine_component_type(engine, type));
}

static instar_object add_body(instar_engine *engine, instar_shape_kind kind, instar_vec2 position,
                              float width, float mass) {
    instar_object object = instar_object_create(engine, instar_engine_active_scene(engine), "body");
    instar_component body =
        instar_component_add(engine, object, instar_engine_component_type(engine, PHYSICS_BODY));
    instar_component_set(engine, body, "mass", instar_value_number(mass));
    instar_transform_set_world_position(engine, object, (instar_vec3){position.x, position.y, 0});
    instar_shape *shape = instar_component_data(engine, part_of(engine, object, INSTAR_SHAPE));
    shape->kind = kind;
    shape->size = (instar_vec2){width, 1};
    return object;
}

static void step(instar_engine *engine, int ticks) {
    for (int i = 0; i < ticks; i++) {
        instar_engine_step(engine);
    }
}

static float height_of(instar_engine *engine, instar_object object) {
    instar_transform place = {0};
    instar_transform_world(engine, object, &place);
    return place.position.y;
}

static uint64_t topple(instar_engine *engine) {
    instar_object ball = add_body(engine, INSTAR_SHAPE_CIRCLE, (instar_vec2){-6, 2}, 1, 5);
    instar_component_set(engine, part_of(engine, ball, PHYSICS_BODY), "velocity",
                         instar_value_vec2(15, 0));
    step(engine, TICKS_TO_FALL);
    return instar_engine_checksum(engine);
}

static void play_twice(instar_engine *engine, const char *title) {
    instar_scene_create(engine, "main");
    instar_object top = add_body(engine, INSTAR_SHAPE_BOX, (instar_vec2){0, -0.5F}, 400, 0);
    for (int level = 0; level < TOWER_HEIGHT; level++) {
        top = add_body(engine, INSTAR_SHAPE_BOX, (instar_vec2){0, (float)level + 0.5F}, 1, 1);
    }
    step(engine, TICKS_TO_SETTLE);
    float standing = height_of(engine, top);
    instar_snapshot *settled = instar_snapshot_take(engine);
    uint64_t first = topple(engine);
    float fallen = height_of(engine, top);
    instar_snapshot_restore(engine, settled);
    printf("%s: the top box falls from %.1f to %.1f, and the replay %s\n", title, standing, fallen,
           topple(engine) == first ? "is the same" : "differs");
}

static bool show(const char *title, bool is_stateful) {
    physics world = {0};
    instar_engine *engine = instar_engine_create(NULL);
    bool has_started = engine && physics_start(&world, engine, is_stateful) &&
                       instar_engine_check(engine, &(instar_check_desc){.is_strict = true});
    if (has_started) {
        play_twice(engine, title);
    }
    bool has_succeeded = has_started && instar_last_error_code(engine) == INSTAR_OK;
    instar_engine_destroy(engine);
    physics_free(&world);
    return has_succeeded;
}

int main(void) {
    return show("with the solver's memory", true) && show("with components alone", false) ? 0 : 1;
}
