/* Creating and destroying objects. */
#ifndef INSTAR_CORE_OBJECT_H
#define INSTAR_CORE_OBJECT_H

#include "core/component.h"

instar_object object_spawn(instar_engine *engine, instar_scene scene, instar_text name,
                           const component_request *requests, size_t count);

bool object_rename(instar_engine *engine, instar_object object, instar_text name);
instar_object object_find(const instar_engine *engine, instar_text name);

/* Refuses what would take the engine past INSTAR_MAX_OBJECTS. */
static inline bool objects_check_limit(const object_table *objects, size_t count, reason *why) {
    size_t held = (size_t)objects->live_count + objects->absent_count;
    return (count <= INSTAR_MAX_OBJECTS && held + count <= INSTAR_MAX_OBJECTS) ||
           refuse(why, INSTAR_ERROR_LIMIT, "an engine holds at most %d objects",
                  INSTAR_MAX_OBJECTS);
}

static ALWAYS_INLINE bool objects_reserve(instar_engine *engine, size_t count, reason *why) {
    return objects_check_limit(&engine->objects, count, why) &&
           (object_table_reserve(&engine->allocator, &engine->objects, count) ||
            refuse_out_of_memory(why));
}

static inline bool scene_check_open(const scene_record *home, reason *why) {
    return !home->is_closed || refuse(why, INSTAR_ERROR_REFUSED, "its scene is being unloaded");
}

/* Destroying a subtree, in three steps. Marking fixes its shape: from then on nothing can be added
 * to it or moved out of it. A callback may destroy an ancestor, and with it the subtree, in which
 * case the farewell returns false. */
void subtree_mark_leaving(instar_engine *engine, uint32_t root);
bool subtree_farewell(instar_engine *engine, uint32_t root);
void subtree_release(instar_engine *engine, uint32_t root);

#endif
