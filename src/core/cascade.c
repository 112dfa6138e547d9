/* First everything that goes is listed and marked, which runs no callback and can be undone. A
 * marked object takes no new child and no new edge, so the list stays complete. */
#include "core/cascade.h"

#include "core/hierarchy.h"
#include "core/object.h"

#include <instar/object.h>

static uint32_t first_cascading_edge(const component_type *type, uint32_t target) {
    return type_has_flag(type, INSTAR_SCHEMA_CASCADE)
               ? edges_first(&type->pool, EDGE_TARGET, target)
               : NO_INDEX;
}

bool cascade_starts_at(const instar_engine *engine, uint32_t root) {
    const type_list *types = &engine->types.relationships;
    for (uint32_t index = root; types->count > 0 && index != NO_INDEX;
         index = hierarchy_next(&engine->objects, index, root)) {
        for (size_t i = 0; i < types->count; i++) {
            if (first_cascading_edge(types->items[i], index) != NO_INDEX) {
                return true;
            }
        }
    }
    return false;
}

static bool doom(instar_engine *engine, object_list *doomed, uint32_t index) {
    object_record *record = object_at(&engine->objects, index);
    if (record->flags & OBJECT_LEAVING) {
        return true;
    }
    if (!ARRAY_PUSH(&engine->allocator, doomed, object_handle(&engine->objects, index))) {
        return false;
    }
    record->flags |= OBJECT_LEAVING;
    return true;
}

static bool doom_followers(instar_engine *engine, object_list *doomed, uint32_t index) {
    for (uint32_t child = object_at(&engine->objects, index)->first_child; child != NO_INDEX;
         child = object_at(&engine->objects, child)->next_sibling) {
        if (!doom(engine, doomed, child)) {
            return false;
        }
    }
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        const component_type *type = engine->types.relationships.items[i];
        const edge_table *edges = &type->pool.edges;
        for (uint32_t slot = first_cascading_edge(type, index); slot != NO_INDEX;
             slot = edge_at(edges, slot, EDGE_TARGET)->next) {
            if (!doom(engine, doomed, edge_at(edges, slot, EDGE_OWNER)->object)) {
                return false;
            }
        }
    }
    return true;
}

static bool list_doomed(instar_engine *engine, object_list *doomed, uint32_t root) {
    bool is_listed = doom(engine, doomed, root);
    for (size_t i = 0; is_listed && i < doomed->count; i++) {
        is_listed = doom_followers(engine, doomed, handle_index(doomed->items[i].id));
    }
    for (size_t i = 0; !is_listed && i < doomed->count; i++) {
        object_at(&engine->objects, handle_index(doomed->items[i].id))->flags ^= OBJECT_LEAVING;
    }
    return is_listed;
}

static void keep_subtree_roots(const object_table *objects, object_list *doomed) {
    size_t kept = 0;
    for (size_t i = 0; i < doomed->count; i++) {
        uint32_t parent = object_at(objects, handle_index(doomed->items[i].id))->parent;
        if (parent == NO_INDEX || !(object_at(objects, parent)->flags & OBJECT_LEAVING)) {
            doomed->items[kept++] = doomed->items[i];
        }
    }
    doomed->count = kept;
}

/* A callback may destroy an ancestor of a root, so each is looked up again. */
static void destroy_subtrees(instar_engine *engine, const object_list *roots) {
    for (size_t i = 0; i < roots->count; i++) {
        if (object_lookup(&engine->objects, roots->items[i])) {
            subtree_farewell(engine, handle_index(roots->items[i].id));
        }
    }
    for (size_t i = 0; i < roots->count; i++) {
        if (object_lookup(&engine->objects, roots->items[i])) {
            subtree_release(engine, handle_index(roots->items[i].id));
        }
    }
}

static bool list_and_destroy(instar_engine *engine, uint32_t root, object_list *doomed) {
    doomed->count = 0;
    bool is_listed = list_doomed(engine, doomed, root);
    if (is_listed) {
        keep_subtree_roots(&engine->objects, doomed);
        destroy_subtrees(engine, doomed);
    }
    return is_listed;
}

bool cascade_destroy(instar_engine *engine, uint32_t root) {
    object_list doomed = {0};
    bool is_destroyed = list_and_destroy(engine, root, &doomed);
    ARRAY_FREE(&engine->allocator, &doomed);
    return is_destroyed;
}

bool cascade_reserve(instar_engine *engine, object_list *doomed, size_t more) {
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        const component_type *type = engine->types.relationships.items[i];
        if (type_has_flag(type, INSTAR_SCHEMA_CASCADE) && type->pool.live_count > 0) {
            return ARRAY_RESERVE(&engine->allocator, doomed, engine->objects.live_count + more);
        }
    }
    return true;
}

void cascade_destroy_reserved(instar_engine *engine, instar_object object, object_list *doomed) {
    if (doomed->capacity == 0 || !list_and_destroy(engine, handle_index(object.id), doomed)) {
        instar_object_destroy(engine, object);
    }
}
