#include "drawing.h"

#include <math.h>

enum {
    CIRCLE_CORNERS = 12,
    BOX_CORNERS = 4,
};

static const float half_turn = 3.14159265F;

typedef struct canvas {
    SDL_Renderer *renderer;
    SDL_FPoint origin; /* of the world, in pixels */
    float pixels_per_unit;
} canvas;

static Uint8 to_byte(float part) {
    return (Uint8)(SDL_clamp(part, 0, 1) * 255);
}

static void draw_shape(const canvas *target, instar_shape shape, instar_transform world) {
    bool is_box = shape.kind == INSTAR_SHAPE_BOX;
    int corners = is_box ? BOX_CORNERS : CIRCLE_CORNERS;
    /* A box's corners lie on an ellipse that is wider by the root of two. */
    float reach = is_box ? sqrtf(0.5F) : 0.5F;
    float across = reach * shape.size.x * world.scale.x;
    float up = reach * (is_box ? shape.size.y : shape.size.x) * world.scale.y;
    float turn = 2 * atan2f(world.rotation.z, world.rotation.w);
    SDL_Color color = {to_byte(shape.color.r), to_byte(shape.color.g), to_byte(shape.color.b),
                       to_byte(shape.color.a)};

    SDL_Vertex vertices[CIRCLE_CORNERS];
    int fan[CIRCLE_CORNERS][3];
    for (int i = 0; i < corners; i++) {
        float angle = (float)(2 * i + 1) * half_turn / (float)corners;
        instar_vec2 local = {across * cosf(angle), up * sinf(angle)};
        float x = world.position.x + local.x * cosf(turn) - local.y * sinf(turn);
        float y = world.position.y + local.x * sinf(turn) + local.y * cosf(turn);
        /* The world's y points up, and the window's down. */
        vertices[i] = (SDL_Vertex){.position = {target->origin.x + x * target->pixels_per_unit,
                                                target->origin.y - y * target->pixels_per_unit},
                                   .color = color};
        fan[i][0] = 0;
        fan[i][1] = i + 1;
        fan[i][2] = i + 2;
    }
    SDL_RenderGeometry(target->renderer, NULL, vertices, corners, *fan, 3 * (corners - 2));
}

static void draw_shapes(const canvas *target, instar_engine *engine, instar_query query) {
    instar_loop loop = instar_query_begin(engine, query);
    while (instar_loop_next(&loop)) {
        const instar_shape *shapes = loop.columns[0].data;
        for (size_t i = 0; i < loop.count; i++) {
            instar_transform world;
            if (instar_transform_drawn(engine, instar_loop_object(&loop, i), &world)) {
                draw_shape(target, shapes[i], world);
            }
        }
    }
}

static void draw_particles(const canvas *target, instar_engine *engine) {
    instar_particles particles;
    instar_particles_read(engine, &particles);
    for (size_t i = 0; i < particles.count; i++) {
        draw_shape(target,
                   (instar_shape){INSTAR_SHAPE_BOX, particles.sizes[i], particles.colors[i]},
                   (instar_transform){particles.positions[i], {0, 0, 0, 1}, {1, 1, 1}});
    }
}

void draw_world(SDL_Renderer *renderer, instar_engine *engine, instar_query shapes, camera view) {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    float scale = (float)height / view.height;
    const canvas target = {
        renderer,
        {(float)width / 2 - view.centre.x * scale, (float)height / 2 + view.centre.y * scale},
        scale};
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 12, 14, 24, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer);
    draw_shapes(&target, engine, shapes);
    draw_particles(&target, engine);
}
