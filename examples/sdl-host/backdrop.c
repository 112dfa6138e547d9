#include "backdrop.h"

#include <math.h>

enum {
    STAR_COUNT = 150,
    SKY_WIDTH = 160,
};

typedef struct star {
    float phase, rate;
} star;

const camera default_camera = {.height = 70, .eagerness = 2};

static instar_type register_camera(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(camera, centre), .description = "What the middle of the window shows."},
        {INSTAR_FIELD(camera, height), .min = instar_value_number(1),
         .description = "Units from the top of the window to its bottom."},
        {INSTAR_FIELD(camera, eagerness), .min = instar_value_number(0),
         .description = "How fast it catches up."},
        {INSTAR_FIELD(camera, target), .description = "What it follows."},
    };
    const instar_schema_desc desc = {
        .name = "host.camera",
        INSTAR_STRUCT(camera, fields),
        .defaults = &default_camera,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

static instar_type register_star(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(star, phase), .description = "Of its twinkle, in radians."},
        {INSTAR_FIELD(star, rate), .description = "Radians a second."},
    };
    const instar_requirement_value small = {
        .type = INSTAR_SHAPE, .field = "size", .value = instar_value_vec2(0.3F, 0.3F)};
    const instar_schema_desc desc = {
        .name = "host.star",
        INSTAR_STRUCT(star, fields),
        .requirements = (const char *const[]){INSTAR_SHAPE},
        .requirement_count = 1,
        .requirement_values = &small,
        .requirement_value_count = 1,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

const camera *backdrop_camera(const backdrop *self, instar_engine *engine) {
    instar_component view = instar_engine_find_singleton(engine, self->camera_type);
    return view.id ? instar_component_read(engine, view) : NULL;
}

static void follow(instar_engine *engine, camera *view, float seconds) {
    instar_transform target;
    if (instar_object_is_alive(engine, view->target) &&
        instar_transform_world(engine, view->target, &target)) {
        float share = 1 - expf(-view->eagerness * seconds);
        view->centre.x += (target.position.x - view->centre.x) * share;
        view->centre.y += (target.position.y - view->centre.y) * share;
    }
}

/* All its state is in components, so it rewinds with the game. */
static void animate(instar_engine *engine, double seconds, void *user) {
    const backdrop *self = user;
    instar_component view = instar_engine_find_singleton(engine, self->camera_type);
    if (view.id) {
        follow(engine, instar_component_data(engine, view), (float)seconds);
    }
    instar_loop loop = instar_query_begin(engine, self->stars);
    while (instar_loop_next(&loop)) {
        star *stars = loop.columns[0].data;
        instar_shape *shapes = loop.columns[1].data;
        for (size_t i = 0; i < loop.count; i++) {
            stars[i].phase += stars[i].rate * (float)seconds;
            shapes[i].color.a = 0.5F + 0.3F * sinf(stars[i].phase);
        }
    }
}

bool backdrop_register(backdrop *self, instar_engine *engine) {
    self->camera_type = register_camera(engine);
    self->star_type = register_star(engine);
    const instar_query_desc stars = {
        .terms = {{.type = self->star_type},
                  {.type = instar_engine_component_type(engine, INSTAR_SHAPE)}}};
    self->stars = instar_query_create(engine, &stars);
    const instar_system_desc system = {
        .name = "host.animate", .phase = INSTAR_PHASE_LATE_UPDATE, .run = animate, .user = self};
    return self->camera_type.id && self->stars.id && instar_system_add(engine, &system).id;
}

static bool spawn_star(const backdrop *self, instar_engine *engine, instar_object sky) {
    instar_object object =
        instar_object_spawn(engine, instar_object_scene(engine, sky), "star", &self->star_type, 1);
    instar_component twinkle = instar_object_component(engine, object, self->star_type);
    instar_vec3 position = {0};
    position.x = (float)(instar_random_unit(engine) - 0.5) * SKY_WIDTH;
    position.y = (float)(instar_random_unit(engine) - 0.5) * SKY_WIDTH;
    instar_value rate = instar_value_number(1 + 3 * instar_random_unit(engine));
    return instar_object_set_parent(engine, object, sky) &&
           instar_transform_set_world_position(engine, object, position) &&
           instar_component_set(engine, twinkle, "rate", rate);
}

bool backdrop_spawn(const backdrop *self, instar_engine *engine, instar_object target) {
    instar_scene scene = instar_scene_create(engine, "backdrop");
    instar_object sky = instar_object_create(engine, scene, "sky");
    instar_component view = instar_component_add(engine, sky, self->camera_type);
    bool is_whole = instar_component_set(engine, view, "target", instar_value_object(target));
    for (int i = 0; is_whole && i < STAR_COUNT; i++) {
        is_whole = spawn_star(self, engine, sky);
    }
    return is_whole;
}
