#include "core/references.h"

#include "core/any.h"
#include "core/field.h"
#include "core/field_walk.h"
#include "core/loans.h"

#include <instar/component.h>

typedef struct detachment {
    uint32_t scene;
    size_t count;
} detachment;

typedef struct table_walk {
    field_visitor *visit;
    void *context;
} table_walk;

object_record *placeholder_of(const instar_engine *engine, uint64_t handle) {
    uint32_t index = handle_index(handle);
    bool has_fitting_tag = handle_tag(handle) == TAG_OBJECT || handle_tag(handle) == TAG_ABSENT;
    if (!has_fitting_tag || index >= engine->objects.records.count) {
        return NULL;
    }
    object_record *record = object_at(&engine->objects, index);
    return record->stamp == stamp_retag(handle_stamp(handle), TAG_ABSENT) ? record : NULL;
}

uint64_t placeholder_handle(const instar_engine *engine, uint32_t index, instar_kind kind) {
    return kind == INSTAR_OBJECT ? object_handle(&engine->objects, index).id
                                 : handle_make(index, object_at(&engine->objects, index)->stamp);
}

static const object_record *target_object(const instar_engine *engine, instar_kind kind,
                                          uint64_t handle) {
    if (kind == INSTAR_OBJECT) {
        return object_lookup(&engine->objects, (instar_object){handle});
    }
    component_place place = component_lookup(engine, (instar_component){handle});
    return place.type ? object_at(&engine->objects, component_link(place)->owner) : NULL;
}

static bool crosses_into(const instar_engine *engine, instar_kind kind, uint32_t owner,
                         const uint64_t *handle, uint32_t scene) {
    if (object_at(&engine->objects, owner)->scene == scene) {
        return false;
    }
    const object_record *target = target_object(engine, kind, *handle);
    return target && target->scene == scene;
}

static bool count_crossing(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                           void *context) {
    detachment *plan = context;
    plan->count += crosses_into(engine, kind, owner, bytes, plan->scene);
    return false;
}

static bool detach_crossing(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                            void *context) {
    const detachment *plan = context;
    if (!crosses_into(engine, kind, owner, bytes, plan->scene)) {
        return false;
    }
    instar_field_info field = {.kind = kind};
    instar_uuid id = field_reference_id(engine, &field, bytes);
    uint32_t index = object_table_find(&engine->allocator, &engine->objects, id, TAG_ABSENT);
    if (index == NO_INDEX) {
        index = object_table_claim(&engine->allocator, &engine->objects, id);
    }
    *(uint64_t *)bytes = placeholder_handle(engine, index, kind);
    return true;
}

static void walk_edges(instar_engine *engine, component_type *type, field_visitor *visit,
                       void *context) {
    pool *components = &type->pool;
    for (uint32_t row = 0; row < components->links.count; row++) {
        row_link link = components->links.items[row];
        if (link_is_dead(link)) {
            continue;
        }
        instar_object target = object_handle(
            &engine->objects, edge_at(&components->edges, link.slot, EDGE_TARGET)->object);
        if (visit(engine, INSTAR_OBJECT, link.owner, &target.id, context)) {
            edges_retarget(components, link.slot, handle_index(target.id));
            engine->storage.change_count++;
        }
    }
}

/* A table holds ids, so the visitor gets a handle made for it, and its changes are not needed. */
static bool walk_table(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                       void *context) {
    (void)kind;
    const table_walk *walk = context;
    const any_item *root = any_load(engine, *(const instar_any *)bytes);
    for (const any_item *item = NULL; (item = any_next_reference(root, item)) != NULL;) {
        uint32_t absent = any_placeholder(engine, item);
        uint64_t handle = absent != NO_INDEX ? placeholder_handle(engine, absent, any_kind(item))
                                             : any_target(engine, item);
        walk->visit(engine, any_kind(item), owner, &handle, walk->context);
    }
    return false;
}

static void walk_references(instar_engine *engine, field_visitor *visit, void *context) {
    field_walk(engine, FAMILY_REFERENCE, visit, context);
    field_walk(engine, FAMILY_ANY, walk_table, &(table_walk){visit, context});
    for (size_t i = 0; i < engine->types.relationships.count; i++) {
        walk_edges(engine, engine->types.relationships.items[i], visit, context);
    }
}

static bool may_be_referred_into(const instar_engine *engine, uint32_t scene) {
    uint32_t inside = engine->objects.scenes.items[scene].object_count;
    return inside > 0 && inside < engine->objects.live_count;
}

bool references_reserve_detach(instar_engine *engine, uint32_t scene) {
    detachment plan = {.scene = scene};
    /* In a script's copy of a table, references into the scene would pass for destroyed. */
    loans_recall(engine);
    if (may_be_referred_into(engine, scene)) {
        walk_references(engine, count_crossing, &plan);
    }
    return object_table_reserve(&engine->allocator, &engine->objects, plan.count);
}

void references_detach(instar_engine *engine, uint32_t scene) {
    if (may_be_referred_into(engine, scene)) {
        walk_references(engine, detach_crossing, &(detachment){.scene = scene});
    }
}

static bool attach_or_keep(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                           void *context) {
    (void)owner, (void)context;
    uint64_t *handle = bytes;
    object_record *placeholder = placeholder_of(engine, *handle);
    if (!placeholder) {
        return false;
    }
    if (kind == INSTAR_COMPONENT) {
        instar_uuid id = engine->objects.ids.items[handle_index(*handle)];
        instar_component target = instar_component_from_id(engine, id);
        if (target.id != 0) {
            *handle = target.id;
            return true;
        }
    }
    placeholder->flags |= OBJECT_WANTED;
    return false;
}

void references_resolve(instar_engine *engine) {
    object_table *objects = &engine->objects;
    if (objects->absent_count == 0) {
        return;
    }
    walk_references(engine, attach_or_keep, NULL);
    for (uint32_t index = 0; index < objects->records.count; index++) {
        object_record *record = object_at(objects, index);
        if (record->flags & OBJECT_WANTED) {
            record->flags = 0;
        } else if (stamp_tag(record->stamp) == TAG_ABSENT) {
            object_table_release(objects, index);
        }
    }
}
