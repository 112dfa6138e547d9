/* A picture of the shapes and particles, for a caller that has no screen. */
#include "tools/builtin_tools.h"
#include "tools/canvas.h"
#include "tools/field_values.h"
#include "tools/lookup.h"

#include <instar/component.h>
#include <instar/drawing.h>
#include <instar/object.h>
#include <instar/particles.h>

#include <math.h>
#include <stdlib.h>

#define FIT_MARGIN 1.15
#define LEAST_FITTED_SPAN 8.0 /* units across */

enum {
    DEFAULT_WIDTH = 640,
    DEFAULT_HEIGHT = 480,
    LISTED_OBJECTS = 20,
    /* Past this many painted pixels, what lies at the back is left out. */
    PAINT_BUDGET = 32 << 20,
};

typedef struct capture {
    tool_call *call;
    const instar_allocator *allocator;
    ARRAY(figure) figures;        /* shapes, and then particles, until they are sorted */
    ARRAY(instar_object) objects; /* of the shapes, by `order` */
    canvas picture;
} capture;

static bool add_shape(capture *shot, const instar_drawn *drawn, const instar_shape *shape) {
    outline flat;
    if (!outline_make(&flat, shape, &drawn->world)) {
        return true;
    }
    figure added = {.centre = flat.centre,
                    .half_sides = {{flat.reach, 0}, {0, flat.reach}},
                    .color = shape->color,
                    .z = drawn->world.position.z,
                    .order = (uint32_t)shot->figures.count,
                    .is_box = flat.is_box};
    if (flat.is_box) {
        memcpy(added.half_sides, flat.half_sides, sizeof added.half_sides);
    }
    return ARRAY_PUSH(shot->allocator, &shot->figures, added) &&
           ARRAY_PUSH(shot->allocator, &shot->objects, drawn->object);
}

static bool gather_shapes(capture *shot) {
    instar_engine *engine = shot->call->engine;
    instar_type shape_type = instar_engine_component_type(engine, INSTAR_SHAPE);
    instar_drawn_list list = {.capacity = instar_object_count(engine)};
    list.items = memory_allocate(shot->allocator, list.capacity * sizeof *list.items);
    bool is_good = list.items && instar_transform_drawn_all(engine, &list);
    for (size_t i = 0; is_good && i < list.count; i++) {
        instar_component shape = instar_object_component(engine, list.items[i].object, shape_type);
        is_good =
            shape.id == 0 || add_shape(shot, &list.items[i], instar_component_read(engine, shape));
    }
    memory_free(shot->allocator, list.items);
    return is_good;
}

static bool gather_particles(capture *shot) {
    instar_particles particles;
    if (!instar_particles_read(shot->call->engine, &particles) ||
        !ARRAY_RESERVE(shot->allocator, &shot->figures, shot->figures.count + particles.count)) {
        return false;
    }
    for (size_t i = 0; i < particles.count; i++) {
        instar_vec3 at = particles.positions[i];
        instar_vec2 size = particles.sizes[i];
        if (isfinite((double)at.x + at.y + at.z + size.x + size.y)) {
            figure added = {.centre = {at.x, at.y},
                            .half_sides = {{size.x / 2, 0}, {0, size.y / 2}},
                            .color = particles.colors[i],
                            .z = at.z,
                            .order = (uint32_t)shot->figures.count};
            shot->figures.items[shot->figures.count++] = added;
        }
    }
    return true;
}

static flat_vector middle_of_all(const capture *shot) {
    flat_vector least = {INFINITY, INFINITY};
    flat_vector most = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < shot->figures.count; i++) {
        flat_vector at = shot->figures.items[i].centre;
        flat_vector reach = figure_reach(&shot->figures.items[i]);
        least = (flat_vector){fmin(least.x, at.x - reach.x), fmin(least.y, at.y - reach.y)};
        most = (flat_vector){fmax(most.x, at.x + reach.x), fmax(most.y, at.y + reach.y)};
    }
    return shot->figures.count > 0 ? (flat_vector){(least.x + most.x) / 2, (least.y + most.y) / 2}
                                   : (flat_vector){0, 0};
}

static double span_of_all(const capture *shot) {
    const canvas *picture = &shot->picture;
    double aspect = (double)picture->width / picture->height;
    double half = 0;
    for (size_t i = 0; i < shot->figures.count; i++) {
        flat_vector at = shot->figures.items[i].centre;
        flat_vector reach = figure_reach(&shot->figures.items[i]);
        half = fmax(half, fmax(fabs(at.x - picture->centre.x) + reach.x,
                               (fabs(at.y - picture->centre.y) + reach.y) * aspect));
    }
    return fmax(2 * half * FIT_MARGIN, LEAST_FITTED_SPAN);
}

static bool aim(capture *shot) {
    tool_call *call = shot->call;
    instar_object object;
    if (!lookup_argument(call, "object", &object)) {
        return false;
    }
    instar_transform world = {.position = field_value_point(tool_argument(call, "center"))};
    if (object.id != 0 && !instar_transform_world(call->engine, object, &world)) {
        return tool_fail_as_engine(call);
    }
    if (!isfinite((double)world.position.x + world.position.y)) {
        return tool_fail(call, "the object's position in the world is not finite");
    }
    shot->picture.centre = object.id != 0 || tool_argument(call, "center")
                               ? (flat_vector){world.position.x, world.position.y}
                               : middle_of_all(shot);
    shot->picture.scale =
        shot->picture.width / json_number_or(tool_argument(call, "span"), span_of_all(shot));
    return true;
}

static int compare_depths(const void *first, const void *second) {
    const figure *one = first;
    const figure *other = second;
    if (one->z != other->z) {
        return one->z < other->z ? -1 : 1;
    }
    return (one->order > other->order) - (one->order < other->order);
}

static void put_seen_objects(capture *shot) {
    json_writer *json = shot->call->result;
    size_t count = 0;
    json_put_array(json, "objects");
    for (size_t i = 0; i < shot->objects.count; i++) {
        const figure *shape = &shot->figures.items[i];
        if (canvas_cost(&shot->picture, shape) > 0 && count++ < LISTED_OBJECTS) {
            flat_vector at = canvas_pixel_of(&shot->picture, shape->centre);
            json_begin_object(json);
            tool_put_identity(shot->call, shot->objects.items[i]);
            json_put_array(json, "pixel");
            json_write_integer(json, lround(fmax(-1e9, fmin(at.x, 1e9))));
            json_write_integer(json, lround(fmax(-1e9, fmin(at.y, 1e9))));
            json_end_array(json);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_put_unsigned(json, "shapes_in_view", count);
    json_put_count(json, "shapes_out_of_view", shot->objects.count - count);
    json_put_count(json, "particles", shot->figures.count - shot->objects.count);
}

static void paint(capture *shot) {
    size_t first = shot->figures.count;
    if (first > 1) {
        qsort(shot->figures.items, first, sizeof(figure), compare_depths);
    }
    for (size_t cost = 0; first > 0 && cost < PAINT_BUDGET;) {
        cost += canvas_cost(&shot->picture, &shot->figures.items[--first]);
    }
    for (size_t i = first; i < shot->figures.count; i++) {
        canvas_paint(&shot->picture, &shot->figures.items[i]);
    }
    json_put_count(shot->call->result, "left_out_behind", first);
}

static bool take(capture *shot) {
    tool_call *call = shot->call;
    canvas *picture = &shot->picture;
    if (!picture->pixels || !gather_shapes(shot) || !gather_particles(shot)) {
        return tool_fail_out_of_memory(call);
    }
    if (!aim(shot)) {
        return false;
    }
    tool_put_play_state(call);
    json_put_array(call->result, "center");
    json_write_double(call->result, round(picture->centre.x * 1e4) / 1e4);
    json_write_double(call->result, round(picture->centre.y * 1e4) / 1e4);
    json_end_array(call->result);
    json_put_float(call->result, "span", picture->width / picture->scale);
    json_put_float(call->result, "grid", canvas_paint_grid(picture));
    put_seen_objects(shot);
    paint(shot);
    return canvas_encode(picture, call->png) || tool_fail_out_of_memory(call);
}

static bool viewport_capture(tool_call *call) {
    size_t width = (size_t)tool_count(call, "width", DEFAULT_WIDTH);
    size_t height = (size_t)tool_count(call, "height", DEFAULT_HEIGHT);
    capture shot = {.call = call,
                    .allocator = engine_allocator(call->engine),
                    .picture = {.width = (int)width, .height = (int)height}};
    shot.picture.pixels = memory_allocate_zeroed(shot.allocator, width * height, CANVAS_CHANNELS);
    bool is_done = take(&shot);
    memory_free(shot.allocator, shot.picture.pixels);
    ARRAY_FREE(shot.allocator, &shot.figures);
    ARRAY_FREE(shot.allocator, &shot.objects);
    return is_done;
}

const builtin_tool viewport_tools[] = {
    {"viewport_capture", viewport_capture},
    {NULL, NULL},
};
