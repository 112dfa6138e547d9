/* What somebody types to find an object: a part of its name in either case, the start of its id, or
 * "t:" and a part of a component type's name. */
#ifndef INSTAR_INSPECTOR_OBJECT_FILTER_H
#define INSTAR_INSPECTOR_OBJECT_FILTER_H

#include "core/engine.h"

enum {
    OBJECT_FILTER_MAX_TEXT = 256, /* bytes; the rest is ignored */
    OBJECT_FILTER_MAX_TYPES = 64,
};

typedef struct object_filter {
    const instar_engine *engine;
    char text[OBJECT_FILTER_MAX_TEXT + 1];
    bool is_by_type, may_be_id;
    const pool *pools[OBJECT_FILTER_MAX_TYPES];
    size_t pool_count;
} object_filter;

/* Empty text accepts every object. */
void object_filter_make(object_filter *filter, const instar_engine *engine, const char *text);
bool object_filter_accepts(const object_filter *filter, uint32_t object);

#endif
