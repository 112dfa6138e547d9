/* An empty object stands in for a prefab that is missing, or for a part of one. A reference to it
 * that is limited to a type does not fit for now, and still has to be saved. */
#ifndef INSTAR_CORE_STAND_INS_H
#define INSTAR_CORE_STAND_INS_H

#include "core/engine.h"

/* The state of MODULE_PREFABS begins with one. */
typedef bool stand_in_test(const instar_engine *engine, uint32_t object);

static inline bool object_is_stand_in(const instar_engine *engine, instar_object object) {
    stand_in_test *const *test = (stand_in_test *const *)engine->modules[MODULE_PREFABS].state;
    return test && object_lookup(&engine->objects, object) &&
           (*test)(engine, handle_index(object.id));
}

#endif
