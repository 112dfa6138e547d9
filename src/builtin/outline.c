#include "builtin/outline.h"

#include "base/array.h"

#include <math.h>

static double dot(flat_vector first, flat_vector second) {
    return first.x * second.x + first.y * second.y;
}

static flat_vector add_scaled(flat_vector base, flat_vector step, double times) {
    return (flat_vector){base.x + step.x * times, base.y + step.y * times};
}

static flat_vector normal_of(flat_vector side) {
    return (flat_vector){-side.y, side.x};
}

static void make_box(outline *box, instar_vec2 size, const instar_transform *world) {
    double x = world->rotation.x;
    double y = world->rotation.y;
    double z = world->rotation.z;
    double w = world->rotation.w;
    double twice = 2 / (x * x + y * y + z * z + w * w);
    double width = (double)size.x * world->scale.x / 2;
    double height = (double)size.y * world->scale.y / 2;
    flat_vector *sides = box->half_sides;
    sides[0] =
        (flat_vector){width * (1 - twice * (y * y + z * z)), width * twice * (x * y + z * w)};
    sides[1] =
        (flat_vector){height * twice * (x * y - z * w), height * (1 - twice * (x * x + z * z))};
    box->reach =
        sqrt(dot(sides[0], sides[0]) + dot(sides[1], sides[1]) + 2 * fabs(dot(sides[0], sides[1])));
}

bool outline_make(outline *made, const instar_shape *shape, const instar_transform *world) {
    *made = (outline){.is_box = shape->kind == INSTAR_SHAPE_BOX,
                      .centre = {world->position.x, world->position.y}};
    double across = fabsf(world->scale.x);
    double up = fabsf(world->scale.y);
    if (made->is_box) {
        make_box(made, shape->size, world);
    } else {
        made->reach = fabsf(shape->size.x) * (across > up ? across : up) / 2;
    }
    return isfinite(made->reach + across + up + made->centre.x + made->centre.y +
                    world->position.z);
}

static double extent_along(const outline *shape, flat_vector axis) {
    return fabs(dot(shape->half_sides[0], axis)) + fabs(dot(shape->half_sides[1], axis));
}

/* Looks for an axis that separates them, taking a circle for its centre. The line between the
 * centres is one of the axes, for boxes that are so thin that their sides give none. */
static bool cores_overlap(const outline *first, const outline *second, flat_vector between) {
    const flat_vector axes[] = {normal_of(first->half_sides[0]), normal_of(first->half_sides[1]),
                                normal_of(second->half_sides[0]), normal_of(second->half_sides[1]),
                                between};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (fabs(dot(between, axes[i])) >
            extent_along(first, axes[i]) + extent_along(second, axes[i])) {
            return false;
        }
    }
    return true;
}

/* `point` is relative to the box's centre. */
static bool is_near_an_edge(const outline *box, flat_vector point, double radius) {
    for (size_t edge = 0; edge < 4; edge++) {
        flat_vector along = box->half_sides[edge % 2];
        flat_vector offset = add_scaled(point, box->half_sides[1 - edge % 2], edge < 2 ? 1 : -1);
        double length = dot(along, along);
        double share = length > 0 ? fmax(-1, fmin(1, dot(offset, along) / length)) : 0;
        flat_vector gap = add_scaled(offset, along, -share);
        if (dot(gap, gap) <= radius * radius) {
            return true;
        }
    }
    return false;
}

bool outlines_overlap(const outline *first, const outline *second) {
    flat_vector between = add_scaled(second->centre, first->centre, -1);
    if (!first->is_box && !second->is_box) {
        double reach = first->reach + second->reach;
        return dot(between, between) <= reach * reach;
    }
    const outline *box = first->is_box ? first : second;
    const outline *other = first->is_box ? second : first;
    return cores_overlap(first, second, between) ||
           (!other->is_box && is_near_an_edge(box, between, other->reach));
}
