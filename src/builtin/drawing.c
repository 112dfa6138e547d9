/* World transforms for the current frame. Local ones are blended and then nested, so that a child
 * swings round with its parent and does not cut the corner. */
#include "builtin/interpolation.h"

#include <instar/drawing.h>

typedef ARRAY(placement) placement_stack;

bool instar_transform_drawn(instar_engine *engine, instar_object object, instar_transform *world) {
    static const char action[] = "read a drawn transform";
    if (!object_resolve(engine, object, action) ||
        !engine_check_pointer(engine, world, action, "world")) {
        return false;
    }
    blend_source blend = blend_source_of(engine);
    *world = placement_of(&engine->objects, handle_index(object.id), blend_read, &blend).world;
    return true;
}

static placement list_object(const blend_source *blend, uint32_t object, const placement *above,
                             instar_drawn_list *list) {
    instar_transform spare;
    const instar_transform *local = blend_read(blend, object, &spare);
    if (!local) {
        return *above;
    }
    placement own = placement_nest(above, local);
    if (list->total++ < list->capacity) {
        list->items[list->count++] =
            (instar_drawn){object_handle(&blend->engine->objects, object), own.world};
    }
    return own;
}

/* Lists the objects from `object` on, through its later siblings and all their descendants. */
static bool list_siblings(const blend_source *blend, uint32_t object, placement_stack *ancestors,
                          instar_drawn_list *list) {
    const object_table *objects = &blend->engine->objects;
    while (object != NO_INDEX) {
        const object_record *record = object_at(objects, object);
        if (record->flags & OBJECT_ACTIVE) {
            const placement *above =
                ancestors->count > 0 ? &ancestors->items[ancestors->count - 1] : &placement_origin;
            placement own = list_object(blend, object, above, list);
            if (record->first_child != NO_INDEX) {
                if (!ARRAY_PUSH(&blend->engine->allocator, ancestors, own)) {
                    return false;
                }
                object = record->first_child;
                continue;
            }
        }
        for (; record->next_sibling == NO_INDEX && ancestors->count > 0; ancestors->count--) {
            record = object_at(objects, record->parent);
        }
        object = record->next_sibling;
    }
    return true;
}

bool instar_transform_drawn_all(instar_engine *engine, instar_drawn_list *list) {
    static const char action[] = "list drawn transforms";
    if (!engine_check_pointer(engine, list, action, "list") ||
        (list->capacity > 0 && !engine_check_pointer(engine, list->items, action, "items"))) {
        return false;
    }
    blend_source blend = blend_source_of(engine);
    placement_stack ancestors = {0};
    bool is_listed = true;
    list->count = list->total = 0;
    for (size_t i = 0; is_listed && i < engine->objects.scenes.count; i++) {
        const scene_record *scene = &engine->objects.scenes.items[i];
        is_listed = stamp_tag(scene->stamp) != TAG_SCENE ||
                    list_siblings(&blend, scene->first_root, &ancestors, list);
    }
    ARRAY_FREE(&engine->allocator, &ancestors);
    if (!is_listed) {
        list->count = list->total = 0;
    }
    return is_listed || engine_out_of_memory(engine, action);
}
