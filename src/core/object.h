/* Creating and destroying objects. */
#ifndef INSTAR_CORE_OBJECT_H
#define INSTAR_CORE_OBJECT_H

#include "core/component.h"

instar_object object_spawn(instar_engine *engine, instar_scene scene, instar_text name,
                           const component_request *requests, size_t count);

bool object_rename(instar_engine *engine, instar_object object, instar_text name);
instar_object object_find(const instar_engine *engine, instar_text name);

/* Refuses what would take the engine past INSTAR_MAX_OBJECTS. */
bool objects_reserve(instar_engine *engine, size_t count, reason *why);

/* Destroying a subtree, in three steps. Marking fixes its shape: from then on nothing can be added
 * to it or moved out of it. A callback may destroy an ancestor, and with it the subtree, in which
 * case the farewell returns false. */
void subtree_mark_leaving(instar_engine *engine, uint32_t root);
bool subtree_farewell(instar_engine *engine, uint32_t root);
void subtree_release(instar_engine *engine, uint32_t root);

#endif
