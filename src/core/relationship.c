#include "core/relationship.h"

#include "base/hash.h"

#include <instar/component.h>

instar_component edge_between(const instar_engine *engine, const component_type *type,
                              uint32_t owner, instar_object target) {
    return object_lookup(&engine->objects, target)
               ? edge_in_slot(type, edges_find(&type->pool, owner, handle_index(target.id)))
               : (instar_component){0};
}

instar_object edge_target(const instar_engine *engine, component_place place) {
    uint32_t index =
        edge_at(&place.type->pool.edges, component_link(place)->slot, EDGE_TARGET)->object;
    return object_is_live(object_at(&engine->objects, index))
               ? object_handle(&engine->objects, index)
               : (instar_object){0};
}

static bool check_target(const instar_engine *engine, component_request request, reason *why) {
    const object_record *record = object_lookup(&engine->objects, request.target);
    if (request.target.id == 0) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "%s is a relationship, and needs a target",
                      type_name(request.type));
    }
    if (!record) {
        return refuse(why, INSTAR_ERROR_HANDLE, "the target of %s has been destroyed",
                      type_name(request.type));
    }
    return !(record->flags & OBJECT_LEAVING) ||
           refuse(why, INSTAR_ERROR_REFUSED, "the target of %s is being destroyed",
                  type_name(request.type));
}

bool edge_reserve(instar_engine *engine, uint32_t owner, const component_request *requests,
                  size_t position, reason *why) {
    component_type *type = requests[position].type;
    instar_object target = requests[position].target;
    bool is_exclusive = type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE);
    if (!check_target(engine, requests[position], why)) {
        return false;
    }
    if (!is_exclusive && edge_between(engine, type, owner, target).id != 0) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it already has one for \"%s\"",
                      object_label(engine, handle_index(target.id)));
    }
    uint32_t earlier = 0;
    for (size_t i = 0; i < position; i++) {
        if (requests[i].type == type && (is_exclusive || requests[i].target.id == target.id)) {
            return refuse(why, INSTAR_ERROR_REFUSED, "%s is given twice%s", type_name(type),
                          is_exclusive ? ", and is exclusive" : " for one target");
        }
        earlier += requests[i].type == type;
    }
    type->pool.promised += earlier;
    bool has_room = pool_reserve(&engine->allocator, &type->pool, owner);
    type->pool.promised -= earlier;
    return has_room || refuse_out_of_memory(why);
}

/* Whatever stands before the edge's predecessor is leaving already, further up the stack. */
void edge_replace_others(instar_engine *engine, instar_component edge) {
    component_place place = component_lookup(engine, edge);
    if (!place.type || !type_has_flag(place.type, INSTAR_SCHEMA_EXCLUSIVE)) {
        return;
    }
    uint32_t slot = handle_index(edge.id);
    uint32_t previous = edge_at(&place.type->pool.edges, slot, EDGE_OWNER)->previous;
    if (previous != slot) {
        instar_component_remove(engine, edge_in_slot(place.type, previous));
    }
}

void edges_for_each(instar_engine *engine, const component_type *type, edge_end end,
                    instar_object object, void (*step)(instar_engine *, instar_component)) {
    instar_component passed = {0}; /* the latest that outlived its step */
    while (object_lookup(&engine->objects, object)) {
        instar_component edge = component_lookup(engine, passed).type
                                    ? edge_next(type, end, passed)
                                    : edge_first(type, end, handle_index(object.id));
        if (edge.id == 0) {
            break;
        }
        step(engine, edge);
        passed = component_lookup(engine, edge).type ? edge : passed;
    }
}

static uint32_t count_extra_edges(const pool *components) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < components->links.count; row++) {
        row_link link = components->links.items[row];
        count += !link_is_dead(link) && pool_row_of_owner(components, link.owner) != row;
    }
    return count;
}

bool relationship_check_flags(const pool *components, uint32_t flags, reason *why) {
    bool is_relationship = (flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    if (components->live_count > 0 && is_relationship != components->has_edges) {
        return refuse(why, INSTAR_ERROR_REFUSED,
                      "it cannot %s a relationship while it has instances (%u), which %s; remove "
                      "them first, or give the new type another name",
                      is_relationship ? "become" : "stop being", components->live_count,
                      is_relationship ? "have no target" : "would lose their targets");
    }
    uint32_t extra = flags & INSTAR_SCHEMA_EXCLUSIVE ? count_extra_edges(components) : 0;
    return extra == 0 ||
           refuse(why, INSTAR_ERROR_REFUSED,
                  "it cannot become exclusive while objects have more than one; remove the extra "
                  "ones (%u) first",
                  extra);
}

static bool check_requires_no_relationship(const registry *types, const component_type *type,
                                           reason *why) {
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        const component_type *required = type_requirement(types, type, i);
        if (type_is_relationship(required)) {
            return refuse(why, INSTAR_ERROR_REFUSED,
                          "%s requires %s, but a relationship cannot be required, since it would "
                          "have no target",
                          type_name(type), type_name(required));
        }
    }
    return true;
}

bool relationship_check_uses(const registry *types, const component_type *type, reason *why) {
    if (!type_is_relationship(type)) {
        return check_requires_no_relationship(types, type, why);
    }
    for (size_t i = 0; i < types->by_name.count; i++) {
        if (!check_requires_no_relationship(types, types->by_name.items[i], why)) {
            return false;
        }
    }
    return !type->group ||
           refuse(why, INSTAR_ERROR_REFUSED, "it is in a group, which a relationship cannot be");
}

uint64_t edge_hash(const instar_engine *engine, uint64_t hash, component_place place) {
    const pool *components = &place.type->pool;
    const edge_link *ends = components->edges.by_slot.items[component_link(place)->slot].ends;
    for (size_t end = 0; end < EDGE_END_COUNT; end++) {
        hash = hash_bytes(&engine->objects.ids.items[ends[end].object], sizeof(instar_uuid), hash);
        hash = hash_combine(hash, pool_row_of_slot(components, ends[end].next));
    }
    return hash;
}
