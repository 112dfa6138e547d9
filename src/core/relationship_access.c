/* The public functions of relationships. */
#include "core/relationship.h"

#include <instar/relationship.h>

static bool check_relationship(instar_engine *engine, const component_type *type,
                               const char *action) {
    return type && (type_is_relationship(type) ||
                    engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot %s: %s is no relationship",
                                action, type_name(type)));
}

static component_type *resolve_type(instar_engine *engine, instar_type type, instar_object object,
                                    const char *action) {
    component_type *found = type_resolve(engine, type, action);
    return check_relationship(engine, found, action) && object_resolve(engine, object, action)
               ? found
               : NULL;
}

static component_place resolve_edge(instar_engine *engine, instar_component edge,
                                    const char *action) {
    component_place place = component_resolve(engine, edge, action);
    return check_relationship(engine, place.type, action) ? place : (component_place){0};
}

instar_component instar_edge_add(instar_engine *engine, instar_object object, instar_type type,
                                 instar_object target) {
    component_type *found = resolve_type(engine, type, object, "add an edge");
    component_request request = {.type = found, .target = target};
    return found ? components_add(engine, object, &request, 1) : (instar_component){0};
}

instar_component instar_edge_find(instar_engine *engine, instar_object object, instar_type type,
                                  instar_object target) {
    static const char action[] = "find an edge";
    const component_type *found = resolve_type(engine, type, object, action);
    return found && engine_check_own(engine, target, action)
               ? edge_between(engine, found, handle_index(object.id), target)
               : (instar_component){0};
}

instar_object instar_edge_target(instar_engine *engine, instar_component edge) {
    component_place place = resolve_edge(engine, edge, "read an edge's target");
    return place.type ? edge_target(engine, place) : (instar_object){0};
}

instar_uuid instar_edge_target_id(instar_engine *engine, instar_component edge) {
    component_place place = resolve_edge(engine, edge, "read an edge's target");
    if (!place.type) {
        return (instar_uuid){{0}};
    }
    const edge_link *link = edge_at(&place.type->pool.edges, handle_index(edge.id), EDGE_TARGET);
    return engine->objects.ids.items[link->object];
}

static instar_component first(instar_engine *engine, instar_object object, instar_type type,
                              edge_end end) {
    const component_type *found = resolve_type(engine, type, object, "list edges");
    return found ? edge_first(found, end, handle_index(object.id)) : (instar_component){0};
}

static instar_component next(instar_engine *engine, instar_component edge, edge_end end) {
    component_place place = resolve_edge(engine, edge, "step to the next edge");
    return place.type ? edge_next(place.type, end, edge) : (instar_component){0};
}

instar_component instar_edge_first_from(instar_engine *engine, instar_object object,
                                        instar_type type) {
    return first(engine, object, type, EDGE_OWNER);
}

instar_component instar_edge_next_from(instar_engine *engine, instar_component edge) {
    return next(engine, edge, EDGE_OWNER);
}

instar_component instar_edge_first_to(instar_engine *engine, instar_object target,
                                      instar_type type) {
    return first(engine, target, type, EDGE_TARGET);
}

instar_component instar_edge_next_to(instar_engine *engine, instar_component edge) {
    return next(engine, edge, EDGE_TARGET);
}
