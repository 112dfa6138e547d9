#include "inspector/figures.h"

#include "builtin/outline.h"
#include "inspector/tree_walk.h"

#include <math.h>

#define GOLDEN_RATIO_32 0x9E3779B9U

typedef struct stage {
    const object_table *objects;
    const pool *transforms, *shapes;
} stage;

typedef struct search {
    stage stage;
    figure_list *list;
    const instar_allocator *allocator;
    ARRAY(placement) ancestors;
    uint32_t highest_lot; /* an object is kept if its lot is no higher */
} search;

const pool *pool_named(const instar_engine *engine, const char *name) {
    uint32_t tag = type_tag(instar_engine_component_type(engine, name));
    return &engine->types.by_tag.items[tag - 1]->pool;
}

static stage stage_of(const instar_engine *engine) {
    return (stage){&engine->objects, pool_named(engine, INSTAR_TRANSFORM),
                   pool_named(engine, INSTAR_SHAPE)};
}

static uint32_t to_byte(float part) {
    return part > 0 ? (uint32_t)((part < 1 ? part : 1) * UINT8_MAX + 0.5F) : 0;
}

uint32_t color_pack(instar_color color) {
    return to_byte(color.r) << 24 | to_byte(color.g) << 16 | to_byte(color.b) << 8 |
           to_byte(color.a);
}

/* `shape` may be NULL. False if the figure is not finite. */
static bool make_figure(figure *made, instar_object object, const instar_shape *shape,
                        const instar_transform *world) {
    static const instar_shape point = {0};
    outline edge;
    bool is_finite = outline_make(&edge, shape ? shape : &point, world);
    if (!edge.is_box) {
        edge.half_sides[0].x = edge.half_sides[1].y = edge.reach;
    }
    *made = (figure){
        .x = world->position.x,
        .y = world->position.y,
        .z = world->position.z,
        .half_sides = {{(float)edge.half_sides[0].x, (float)edge.half_sides[0].y},
                       {(float)edge.half_sides[1].x, (float)edge.half_sides[1].y}},
        .color = shape ? color_pack(shape->color) : 0,
        .kind = !shape        ? FIGURE_MARKER
                : edge.is_box ? FIGURE_BOX
                              : FIGURE_CIRCLE,
        .handle_low = (uint32_t)object.id,
        .handle_high = (uint32_t)(object.id >> 32),
    };
    return is_finite;
}

static instar_object object_of(const figure *drawn) {
    return (instar_object){(uint64_t)drawn->handle_high << 32 | drawn->handle_low};
}

static bool read_figure(const stage *from, instar_object object, figure *made) {
    uint32_t index = handle_index(object.id);
    const object_record *record = object_lookup(from->objects, object);
    const instar_transform *local = record ? row_of_object(from->transforms, index) : NULL;
    if (!local) {
        return false;
    }
    const instar_shape *shape = row_of_object(from->shapes, index);
    if (record->parent == NO_INDEX) {
        return make_figure(made, object, shape, local);
    }
    placement own = placement_of(from->objects, index, placement_read_stored, from->transforms);
    return make_figure(made, object, shape, &own.world);
}

bool figure_of_object(instar_engine *engine, instar_object object, figure *made) {
    stage from = stage_of(engine);
    return read_figure(&from, object, made);
}

void figures_follow(figure_list *list, instar_engine *engine) {
    stage from = stage_of(engine);
    size_t kept = 0;
    for (size_t i = 0; i < list->found.count; i++) {
        instar_object object = object_of(&list->found.items[i]);
        kept += read_figure(&from, object, &list->found.items[kept]) &&
                (object_lookup(from.objects, object)->flags & OBJECT_ACTIVE);
    }
    list->in_sight -= (uint32_t)(list->found.count - kept);
    list->found.count = kept;
}

/* An object's lot never changes, so a sample does not flicker. It is scrambled, so that a sample of
 * a grid has no stripes. */
static uint32_t lot_of(uint32_t index) {
    uint32_t mixed = index * GOLDEN_RATIO_32;
    return (mixed ^ mixed >> 16) * GOLDEN_RATIO_32;
}

static void thin_out(search *walk) {
    figure_list *list = walk->list;
    size_t kept = 0;
    walk->highest_lot /= 2;
    for (size_t i = 0; i < list->found.count; i++) {
        const figure *each = &list->found.items[i];
        if (lot_of(handle_index(object_of(each).id)) <= walk->highest_lot) {
            list->found.items[kept++] = *each;
        }
    }
    list->found.count = kept;
    list->ancestor_count /= 2;
}

static void consider(search *walk, uint32_t index, const instar_transform *world) {
    figure_list *list = walk->list;
    const instar_shape *shape = row_of_object(walk->stage.shapes, index);
    float reach = shape ? (fabsf(shape->size.x) + fabsf(shape->size.y)) *
                              (fabsf(world->scale.x) + fabsf(world->scale.y)) / 2
                        : 0;
    if ((!shape && !list->has_markers) || !window_shows(&list->window, world->position, reach)) {
        return;
    }
    list->in_sight++;
    while (list->found.count == MAX_FIGURES && lot_of(index) <= walk->highest_lot) {
        thin_out(walk);
    }
    if (lot_of(index) <= walk->highest_lot &&
        make_figure(&list->found.items[list->found.count],
                    object_handle(walk->stage.objects, index), shape, world)) {
        list->found.count++;
        list->ancestor_count += walk->ancestors.count;
    }
}

/* A root without children, which most objects are, needs no placement. */
static bool visit(search *walk, uint32_t index, const object_record *record) {
    const instar_transform *local = row_of_object(walk->stage.transforms, index);
    size_t depth = walk->ancestors.count;
    if (depth == 0 && record->first_child == NO_INDEX) {
        if (local) {
            consider(walk, index, local);
        }
        return true;
    }
    placement own = depth > 0 ? walk->ancestors.items[depth - 1] : placement_origin;
    if (local) {
        own = placement_nest(&own, local);
        consider(walk, index, &own.world);
    }
    return record->first_child == NO_INDEX || ARRAY_PUSH(walk->allocator, &walk->ancestors, own);
}

static bool search_scene(search *walk, uint32_t index) {
    const object_table *objects = walk->stage.objects;
    while (index != NO_INDEX) {
        const object_record *record = object_at(objects, index);
        bool is_active = record->flags & OBJECT_ACTIVE;
        size_t depth = walk->ancestors.count;
        if (is_active && !visit(walk, index, record)) {
            return false;
        }
        index = tree_walk_next(objects, index, is_active, &depth);
        walk->ancestors.count = depth;
    }
    return true;
}

bool figures_search(figure_list *list, instar_engine *engine, const window *sight,
                    bool has_markers) {
    search walk = {stage_of(engine), list, &engine->allocator, .highest_lot = UINT32_MAX};
    list->found.count = list->ancestor_count = list->in_sight = 0;
    list->window = *sight;
    list->has_markers = has_markers;
    bool is_done = ARRAY_RESERVE(walk.allocator, &list->found, MAX_FIGURES);
    for (size_t i = 0; is_done && i < engine->objects.scenes.count; i++) {
        const scene_record *scene = &engine->objects.scenes.items[i];
        is_done = stamp_tag(scene->stamp) != TAG_SCENE || search_scene(&walk, scene->first_root);
    }
    ARRAY_FREE(walk.allocator, &walk.ancestors);
    return is_done;
}

void figures_free(const instar_allocator *allocator, figure_list *list) {
    ARRAY_FREE(allocator, &list->found);
}
