/* The types that a host names for a new object, as requests for their defaults. */
#ifndef INSTAR_CORE_REQUEST_LIST_H
#define INSTAR_CORE_REQUEST_LIST_H

#include "core/component.h"

enum {
    FEW_REQUESTS = 16,
};

/* It may not move. */
typedef struct request_list {
    component_request *items;
    component_request few[FEW_REQUESTS];
} request_list;

static inline void request_list_free(instar_engine *engine, request_list *list) {
    if (list->items != list->few) {
        memory_free(&engine->allocator, list->items);
    }
}

/* Reports its failure, after which there is nothing to free. */
static ALWAYS_INLINE bool request_list_make(instar_engine *engine, request_list *list,
                                            const instar_type *types, size_t count,
                                            const char *action) {
    if (!engine || (count > 0 && !types)) {
        engine_check_pointer(engine, types, action, "types");
        return false;
    }
    list->items = count <= FEW_REQUESTS
                      ? list->few
                      : memory_allocate_zeroed(&engine->allocator, count, sizeof *list->items);
    if (!list->items) {
        engine_out_of_memory(engine, action);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        list->items[i] = (component_request){.type = type_resolve(engine, types[i], action)};
        if (!list->items[i].type) {
            request_list_free(engine, list);
            return false;
        }
    }
    return true;
}

#endif
