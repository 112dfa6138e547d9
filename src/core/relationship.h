/* The rules of relationships: which edges may be added, and which changes of schema they allow. */
#ifndef INSTAR_CORE_RELATIONSHIP_H
#define INSTAR_CORE_RELATIONSHIP_H

#include "core/component.h"

/* Checks the edge that `requests[position]` asks for, also against the requests before it, and
 * makes room for it. */
bool edge_reserve(instar_engine *engine, uint32_t owner, const component_request *requests,
                  size_t position, reason *why);

/* Removes, with their callbacks, the edges that this new one replaces. */
void edge_replace_others(instar_engine *engine, instar_component edge);

/* None if there is none, or if the target is dead. */
instar_component edge_between(const instar_engine *engine, const component_type *type,
                              uint32_t owner, instar_object target);

/* None while the target is not loaded. */
instar_object edge_target(const instar_engine *engine, component_place place);

/* Takes the step for each edge that has the object at this end. The step may change anything, and
 * must be harmless to take twice. */
void edges_for_each(instar_engine *engine, const component_type *type, edge_end end,
                    instar_object object, void (*step)(instar_engine *, instar_component));

/* Whether these components can come under a schema with `flags` and lose nothing. */
bool relationship_check_flags(const pool *components, uint32_t flags, reason *why);

/* Whether the type's place among requirements and groups suits its flags, and theirs. */
bool relationship_check_uses(const registry *types, const component_type *type, reason *why);

/* Folds in an edge's target and its place in both lists. */
uint64_t edge_hash(const instar_engine *engine, uint64_t hash, component_place place);

/* NO_INDEX gives none. */
static inline instar_component edge_in_slot(const component_type *type, uint32_t slot) {
    return (instar_component){
        slot != NO_INDEX ? handle_make(slot, type->pool.slots.items[slot].stamp) : 0};
}

static inline instar_component edge_first(const component_type *type, edge_end end,
                                          uint32_t object) {
    return edge_in_slot(type, edges_first(&type->pool, end, object));
}

/* The edge has to be alive. */
static inline instar_component edge_next(const component_type *type, edge_end end,
                                         instar_component edge) {
    return edge_in_slot(type, edge_at(&type->pool.edges, handle_index(edge.id), end)->next);
}

#endif
