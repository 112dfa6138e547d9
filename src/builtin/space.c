/* The public searches, and the checks of their arguments. */
#include "builtin/space_search.h"

#include <instar/space.h>

#include <math.h>

bool space_search_checked(instar_engine *engine, const space_search *search, const char *action) {
    if (!isfinite((double)search->position.x + search->position.y + search->position.z)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: the position is not finite",
                           action);
    }
    if (!(search->radius >= 0)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: the radius has to be zero or more", action);
    }
    return engine_check_unsealed(engine, action) &&
           (space_search_run(engine, search) || engine_out_of_memory(engine, action));
}

static bool search_outline(instar_engine *engine, space_search search, const outline *shape,
                           const char *action) {
    search.position = (instar_vec3){(float)shape->centre.x, (float)shape->centre.y, 0};
    search.radius = shape->reach * REACH_MARGIN;
    search.shape = shape;
    return space_search_checked(engine, &search, action);
}

bool space_search_shape(instar_engine *engine, space_search search, const instar_shape *shape,
                        const instar_transform *world, const char *action) {
    outline made;
    if (shape->kind > INSTAR_SHAPE_BOX || shape->size.x < 0 || shape->size.y < 0 ||
        !outline_make(&made, shape, world)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: it takes a circle or a box, with a finite place, a finite "
                           "size of zero or more, and a rotation that is not zero",
                           action);
    }
    return search_outline(engine, search, &made, action);
}

/* `is_finite` says whether `shape` was filled. */
static bool outline_of(instar_engine *engine, instar_object object, outline *shape, bool *is_finite,
                       const char *action) {
    if (!object_resolve(engine, object, action)) {
        return false;
    }
    const space_index *space = space_of(engine);
    uint32_t index = handle_index(object.id);
    const instar_shape *stored = row_of_object(space->shapes, index);
    if (!stored) {
        engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: \"%s\" has no Shape; add one", action,
                    object_label(engine, index));
        return false;
    }
    placement found =
        placement_of(&engine->objects, index, placement_read_stored, space->transforms);
    *is_finite = outline_make(shape, stored, &found.world);
    return true;
}

bool space_search_object(instar_engine *engine, space_search search, instar_object object,
                         const char *action) {
    outline shape;
    bool is_finite = false;
    if (!outline_of(engine, object, &shape, &is_finite, action)) {
        return false;
    }
    space_of(engine)->hits.count = 0;
    search.except = object;
    return !is_finite || search_outline(engine, search, &shape, action);
}

static bool apply_filter(instar_engine *engine, instar_space_filter filter, space_search *search,
                         const char *action) {
    if (!engine_check_own(engine, filter.except, action)) {
        return false;
    }
    search->except = filter.except;
    if (filter.type.id == 0) {
        return true;
    }
    const component_type *type = type_resolve(engine, filter.type, action);
    search->required = type ? &type->pool : NULL;
    return type != NULL;
}

static bool begin_list(instar_engine *engine, instar_found *found, const char *action) {
    if (!engine_check_pointer(engine, found, action, "found")) {
        return false;
    }
    found->count = found->total = 0;
    return found->capacity == 0 || engine_check_pointer(engine, found->objects, action, "objects");
}

static bool fill_list(const instar_engine *engine, instar_found *found) {
    const space_index *space = space_of(engine);
    found->total = space->hits.count;
    found->count = found->total < found->capacity ? found->total : found->capacity;
    for (size_t i = 0; i < found->count; i++) {
        found->objects[i] = space_hit_object(space->hits.items[i]);
    }
    return true;
}

bool instar_space_near(instar_engine *engine, instar_vec3 position, double radius,
                       instar_space_filter filter, instar_found *found) {
    static const char action[] = "find what is near";
    space_search search = {.position = position, .radius = radius};
    return begin_list(engine, found, action) && apply_filter(engine, filter, &search, action) &&
           space_search_checked(engine, &search, action) && fill_list(engine, found);
}

bool instar_space_nearest(instar_engine *engine, instar_vec3 position, double radius,
                          instar_space_filter filter, instar_object *nearest) {
    static const char action[] = "find the nearest object";
    if (!engine_check_pointer(engine, nearest, action, "nearest")) {
        return false;
    }
    *nearest = (instar_object){0};
    space_search search = {.position = position, .radius = radius, .wants_only_nearest = true};
    return apply_filter(engine, filter, &search, action) &&
           space_search_checked(engine, &search, action) &&
           fill_list(engine, &(instar_found){.objects = nearest, .capacity = 1});
}

bool instar_space_overlapping_shape(instar_engine *engine, const instar_shape *shape,
                                    const instar_transform *world, instar_space_filter filter,
                                    instar_found *found) {
    static const char action[] = "find what overlaps a shape";
    space_search search = {0};
    return begin_list(engine, found, action) &&
           engine_check_pointer(engine, shape, action, "shape") &&
           engine_check_pointer(engine, world, action, "world") &&
           apply_filter(engine, filter, &search, action) &&
           space_search_shape(engine, search, shape, world, action) && fill_list(engine, found);
}

bool instar_space_overlapping(instar_engine *engine, instar_object object, instar_type type,
                              instar_found *found) {
    static const char action[] = "find what overlaps an object";
    space_search search = {0};
    return begin_list(engine, found, action) &&
           apply_filter(engine, (instar_space_filter){.type = type}, &search, action) &&
           space_search_object(engine, search, object, action) && fill_list(engine, found);
}

bool instar_space_overlaps(instar_engine *engine, instar_object first, instar_object second,
                           bool *overlaps) {
    static const char action[] = "test two objects for overlap";
    outline shapes[2];
    bool is_finite[2] = {false, false};
    if (!engine_check_pointer(engine, overlaps, action, "overlaps") ||
        !outline_of(engine, first, &shapes[0], &is_finite[0], action) ||
        !outline_of(engine, second, &shapes[1], &is_finite[1], action)) {
        return false;
    }
    *overlaps = is_finite[0] && is_finite[1] && outlines_overlap(&shapes[0], &shapes[1]);
    return true;
}
