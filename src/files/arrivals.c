#include "files/arrivals.h"

#include "core/ids.h"
#include "core/object.h"
#include "core/references.h"

#include <instar/component.h>
#include <instar/object.h>

uint32_t arrivals_claim(arrivals *coming, instar_uuid id, bool is_fresh) {
    instar_engine *engine = coming->engine;
    uint32_t index = is_fresh
                         ? NO_INDEX
                         : object_table_find(&engine->allocator, &engine->objects, id, TAG_ABSENT);
    if (index != NO_INDEX) {
        return index;
    }
    if (!ARRAY_RESERVE(&engine->allocator, &coming->claimed, coming->claimed.count + 1)) {
        refuse_out_of_memory(&coming->why);
    } else if (objects_reserve(engine, 1, &coming->why)) {
        index = object_table_claim(&engine->allocator, &engine->objects, id);
        coming->claimed.items[coming->claimed.count++] = index;
    }
    return index;
}

bool arrivals_refer(arrivals *coming, instar_kind kind, instar_uuid id, uint64_t *handle) {
    *handle = 0;
    if (instar_uuid_is_none(id)) {
        return true;
    }
    *handle = kind == INSTAR_OBJECT ? instar_object_from_id(coming->engine, id).id
                                    : instar_component_from_id(coming->engine, id).id;
    uint32_t index = *handle == 0 ? arrivals_claim(coming, id, false) : NO_INDEX;
    if (index != NO_INDEX) {
        *handle = placeholder_handle(coming->engine, index, kind);
    }
    return *handle != 0;
}

bool arrivals_add(arrivals *coming, arriving_component component) {
    instar_engine *engine = coming->engine;
    const instar_allocator *allocator = &engine->allocator;
    if (!ARRAY_RESERVE(allocator, &coming->components, coming->components.count + 1) ||
        (component.type && !pool_reserve(allocator, &component.type->pool, component.owner))) {
        return refuse_out_of_memory(&coming->why);
    }
    arriving_component *added = &coming->components.items[coming->components.count++];
    *added = component;
    if (!added->type) {
        return true;
    }
    pool *rows = &added->type->pool;
    rows->promised++;
    if (!rows->has_edges &&
        instar_uuid_equal(added->id,
                          id_salted(engine->objects.ids.items[added->owner], added->type))) {
        added->id = (instar_uuid){{0}};
    }
    return instar_uuid_is_none(added->id) ||
           pool_reserve_own_ids(allocator, rows, rows->promised) ||
           refuse_out_of_memory(&coming->why);
}

static void place(instar_engine *engine, arriving_component *component) {
    pool *rows = &component->type->pool;
    component->handle = storage_insert(engine, component->type, component->owner, component->row);
    rows->links.items[rows->links.count - 1].state =
        component->type->schema->after_load ? ROW_LOADED : 0;
    uint32_t slot = handle_index(component->handle.id);
    bool has_own_id = !instar_uuid_is_none(component->id) &&
                      pool_slot_with_own_id(rows, component->id) == NO_INDEX;
    if (has_own_id) {
        pool_set_own_id(rows, slot, component->id);
    }
    if (rows->has_edges) {
        edges_link(rows, slot, component->target);
        if (!has_own_id) {
            id_give_to_edge(engine, component->type, slot);
        }
    }
}

void arrivals_place(arrivals *coming) {
    for (size_t i = 0; i < coming->components.count; i++) {
        if (coming->components.items[i].type) {
            place(coming->engine, &coming->components.items[i]);
        }
    }
}

void arrivals_end(arrivals *coming, bool is_placed) {
    for (size_t i = 0; i < coming->components.count; i++) {
        if (coming->components.items[i].type) {
            coming->components.items[i].type->pool.promised = 0;
        }
    }
    while (!is_placed && coming->claimed.count > 0) {
        object_table_unclaim(&coming->engine->objects,
                             coming->claimed.items[--coming->claimed.count]);
    }
}

void arrivals_free(arrivals *coming) {
    ARRAY_FREE(&coming->engine->allocator, &coming->claimed);
    ARRAY_FREE(&coming->engine->allocator, &coming->components);
}
