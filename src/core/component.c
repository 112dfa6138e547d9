#include "core/component.h"

#include "core/ids.h"
#include "core/lifecycle.h"
#include "core/preset.h"
#include "core/relationship.h"
#include "core/short_ways.h"

#include <instar/component.h>

static bool has_row(const component_type *type, uint32_t owner) {
    return pool_row_of_owner(&type->pool, owner) != NO_INDEX;
}

static bool reserve_missing(instar_engine *engine, component_type *type, uint32_t owner,
                            bool promise, reason *why);

static bool reserve_requirements(instar_engine *engine, const component_type *type, uint32_t owner,
                                 bool promise, reason *why) {
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        if (!reserve_missing(engine, type_requirement(&engine->types, type, i), owner, promise,
                             why)) {
            return false;
        }
    }
    return true;
}

static bool reserve_missing(instar_engine *engine, component_type *type, uint32_t owner,
                            bool promise, reason *why) {
    if (!type_visit(&engine->types, type)) {
        return true;
    }
    uint32_t row = pool_row_of_owner(&type->pool, owner);
    if (row != NO_INDEX) {
        return !(type->pool.links.items[row].state & ROW_LEAVING) ||
               refuse(why, INSTAR_ERROR_REFUSED, "it requires %s, which is being removed",
                      type_name(type));
    }
    if (!pool_reserve(&engine->allocator, &type->pool, owner)) {
        return refuse_out_of_memory(why);
    }
    type->pool.promised += promise;
    return reserve_requirements(engine, type, owner, promise, why);
}

static bool reserve_plain(instar_engine *engine, uint32_t owner, component_request request,
                          reason *why) {
    component_type *type = request.type;
    if (request.target.id != 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "%s is no relationship, and takes no target",
                      type_name(type));
    }
    if (!type_visit(&engine->types, type)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "%s is given twice", type_name(type));
    }
    if (has_row(type, owner)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it already has one");
    }
    return pool_reserve(&engine->allocator, &type->pool, owner) || refuse_out_of_memory(why);
}

bool components_reserve(instar_engine *engine, uint32_t owner, bool is_new,
                        const component_request *requests, size_t count, reason *why) {
    engine->types.visit++;
    for (size_t i = 0; i < count; i++) {
        if (!(type_is_relationship(requests[i].type)
                  ? edge_reserve(engine, owner, requests, i, why)
                  : reserve_plain(engine, owner, requests[i], why))) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!reserve_requirements(engine, requests[i].type, owner, false, why)) {
            return false;
        }
    }
    for (size_t i = 0; is_new && i < engine->types.required.count; i++) {
        if (!reserve_missing(engine, engine->types.required.items[i], owner, false, why)) {
            return false;
        }
    }
    return true;
}

/* All that the type itself requires comes first, so that the nearest preset wins. */
static void place_requirements(instar_engine *engine, component_type *type, uint32_t owner) {
    size_t count = type_requirement_count(type);
    if (count == 0 || !type_visit(&engine->types, type)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        component_type *required = type_requirement(&engine->types, type, i);
        if (!has_row(required, owner)) {
            storage_insert(engine, required, owner, required->schema->info.defaults);
            preset_apply(engine, type->schema, required,
                         pool_write(&required->pool, pool_row_of_owner(&required->pool, owner)));
        }
    }
    for (size_t i = 0; i < count; i++) {
        place_requirements(engine, type_requirement(&engine->types, type, i), owner);
    }
}

static void place_missing(instar_engine *engine, component_type *type, uint32_t owner) {
    if (!has_row(type, owner)) {
        storage_insert(engine, type, owner, type->schema->info.defaults);
    }
    place_requirements(engine, type, owner);
}

static instar_component place_request(instar_engine *engine, uint32_t owner,
                                      component_request request) {
    component_type *type = request.type;
    instar_component component = storage_insert(
        engine, type, owner, request.bytes ? request.bytes : type->schema->info.defaults);
    if (type_is_relationship(type)) {
        edges_link(&type->pool, handle_index(component.id), handle_index(request.target.id));
        id_give_to_edge(engine, type, handle_index(component.id));
    }
    return component;
}

static void step_each(instar_engine *engine, instar_object object, size_t required_count,
                      const component_request *requests, size_t count,
                      void (*step)(instar_engine *, instar_component)) {
    for (size_t i = 0; i < required_count + count && object_lookup(&engine->objects, object); i++) {
        component_request request =
            i < required_count ? (component_request){.type = engine->types.required.items[i]}
                               : requests[i - required_count];
        uint32_t owner = handle_index(object.id);
        step(engine, request.target.id != 0
                         ? edge_between(engine, request.type, owner, request.target)
                         : component_of_owner(request.type, owner));
    }
}

instar_component components_insert(instar_engine *engine, uint32_t owner, bool is_new,
                                   const component_request *requests, size_t count) {
    size_t required_count = is_new ? engine->types.required.count : 0;
    engine->types.visit++;
    instar_component first = {0};
    for (size_t i = 0; i < count; i++) {
        instar_component placed = place_request(engine, owner, requests[i]);
        first = i == 0 ? placed : first;
    }
    for (size_t i = 0; i < count; i++) {
        place_requirements(engine, requests[i].type, owner);
    }
    for (size_t i = 0; i < required_count; i++) {
        place_missing(engine, engine->types.required.items[i], owner);
    }
    return first;
}

void components_introduce(instar_engine *engine, instar_object object, bool is_new,
                          const component_request *requests, size_t count) {
    size_t required_count = is_new ? engine->types.required.count : 0;
    step_each(engine, object, required_count, requests, count, lifecycle_announce);
    step_each(engine, object, required_count, requests, count, lifecycle_wake);
}

instar_component components_place(instar_engine *engine, uint32_t owner, bool is_new,
                                  const component_request *requests, size_t count) {
    instar_component first = components_insert(engine, owner, is_new, requests, count);
    storage_tidy(engine);
    instar_object object = object_handle(&engine->objects, owner);
    if (!is_new && count > 0 && requests[0].target.id != 0) {
        edge_replace_others(engine, first);
    }
    components_introduce(engine, object, is_new, requests, count);
    return first;
}

instar_component components_add(instar_engine *engine, instar_object object,
                                const component_request *requests, size_t count) {
    static const char action[] = "add a component";
    const object_record *record = object_resolve(engine, object, action);
    if (!record || !engine_check_open(engine, action)) {
        return (instar_component){0};
    }
    uint32_t owner = handle_index(object.id);
    reason why;
    bool is_ready = record->flags & OBJECT_LEAVING
                        ? refuse(&why, INSTAR_ERROR_REFUSED, "it is being destroyed")
                        : components_reserve(engine, owner, false, requests, count, &why);
    if (!is_ready) {
        engine_fail(engine, why.code, "cannot add %s to \"%s\": %s", type_name(requests[0].type),
                    object_label(engine, owner), why.text);
        return (instar_component){0};
    }
    return components_place(engine, owner, false, requests, count);
}

static NEVER_INLINE instar_component add_one(instar_engine *engine, instar_object object,
                                             component_type *type) {
    return components_add(engine, object, &(component_request){.type = type}, 1);
}

instar_component instar_component_add(instar_engine *engine, instar_object object,
                                      instar_type type) {
    static const char action[] = "add a component";
    component_type *found = type_resolve(engine, type, action);
    const object_record *record = found ? object_resolve(engine, object, action) : NULL;
    if (!record || !engine_check_open(engine, action)) {
        return (instar_component){0};
    }
    uint32_t owner = handle_index(object.id);
    if ((record->flags & OBJECT_LEAVING) || !component_takes_short_way(found, owner)) {
        return add_one(engine, object, found);
    }
    instar_component added = component_place_plain(engine, found, owner, NULL);
    object_write(&engine->objects, owner)->type_hints |= type_hint(found->tag);
    storage_tidy(engine);
    return added;
}

static bool backfill_object(instar_engine *engine, component_type *type, uint32_t owner,
                            bool is_placing) {
    reason why;
    engine->types.visit++;
    if (is_placing) {
        place_missing(engine, type, owner);
        return true;
    }
    return has_row(type, owner) ? reserve_requirements(engine, type, owner, true, &why)
                                : reserve_missing(engine, type, owner, true, &why);
}

static bool backfill_type(instar_engine *engine, component_type *type, bool is_placing) {
    const object_table *objects = &engine->objects;
    if (type->schema->info.flags & INSTAR_SCHEMA_REQUIRED) {
        for (uint32_t owner = 0; owner < objects->records.count; owner++) {
            if (object_is_live(object_at(objects, owner)) &&
                !backfill_object(engine, type, owner, is_placing)) {
                return false;
            }
        }
        return true;
    }
    for (uint32_t row = 0; type_requirement_count(type) > 0 && row < type->pool.links.count;
         row++) {
        if (!backfill_object(engine, type, type->pool.links.items[row].owner, is_placing)) {
            return false;
        }
    }
    return true;
}

bool components_backfill(instar_engine *engine, component_type *const *types, size_t count) {
    bool is_reserved = true;
    for (size_t i = 0; is_reserved && i < count; i++) {
        is_reserved = backfill_type(engine, types[i], false);
    }
    bool has_work = false;
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        component_type *type = engine->types.by_tag.items[i];
        if (type->pool.promised > 0) {
            type->pool.promised = 0;
            lifecycle_mark_type(type);
            has_work = true;
        }
    }
    for (size_t i = 0; is_reserved && has_work && i < count; i++) {
        backfill_type(engine, types[i], true);
    }
    return is_reserved;
}

static bool type_requires(const component_type *type, const component_type *required) {
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        if (type->schema->requirements[i].id == required->handle.id) {
            return true;
        }
    }
    return false;
}

/* The row of the owner's first component of the type that is not leaving. */
static uint32_t staying_row(const component_type *type, uint32_t owner) {
    const pool *components = &type->pool;
    uint32_t row = pool_row_of_owner(components, owner);
    while (row != NO_INDEX && (components->links.items[row].state & ROW_LEAVING)) {
        uint32_t slot = components->links.items[row].slot;
        row =
            type_is_relationship(type)
                ? pool_row_of_slot(components, edge_at(&components->edges, slot, EDGE_OWNER)->next)
                : NO_INDEX;
    }
    return row;
}

instar_component component_find_dependent(const instar_engine *engine, component_place place) {
    uint32_t owner = component_link(place)->owner;
    const object_record *record = object_at(&engine->objects, owner);
    for (size_t i = 0; place.type->dependent_count > 0 && i < engine->types.by_name.count; i++) {
        const component_type *type = engine->types.by_name.items[i];
        uint32_t row = object_may_have(record, type->tag) ? staying_row(type, owner) : NO_INDEX;
        if (row != NO_INDEX && type_requires(type, place.type)) {
            return pool_handle_at(&type->pool, row);
        }
    }
    return (instar_component){0};
}

static bool check_removable(instar_engine *engine, component_place place) {
    const component_type *dependent =
        component_lookup(engine, component_find_dependent(engine, place)).type;
    if (!dependent && !(place.type->schema->info.flags & INSTAR_SCHEMA_REQUIRED)) {
        return true;
    }
    return engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot remove %s from \"%s\": %s requires it",
                       type_name(place.type), object_label(engine, component_link(place)->owner),
                       dependent ? type_name(dependent) : "every object");
}

static NEVER_INLINE bool remove_with_farewell(instar_engine *engine, instar_component component) {
    component_place place = place_of_live(engine, component);
    if (!check_removable(engine, place)) {
        return false;
    }
    if (component_is_leaving(engine, place)) {
        return true;
    }
    lifecycle_farewell(engine, component);
    place = component_lookup(engine, component);
    if (place.type) {
        storage_remove(engine, place.type, place.row);
        storage_tidy(engine);
    }
    return true;
}

bool instar_component_remove(instar_engine *engine, instar_component component) {
    static const char action[] = "remove a component";
    component_place place = component_resolve(engine, component, action);
    if (!place.type || !engine_check_open(engine, action)) {
        return false;
    }
    if (place.type->has_callbacks || place.type->is_needed || component_is_leaving(engine, place)) {
        return remove_with_farewell(engine, component);
    }
    storage_erase(engine, place.type, place.row);
    storage_tidy(engine);
    return true;
}
