/* Components that point at another object: types with INSTAR_SCHEMA_RELATIONSHIP.
 *
 * Such a component is an edge, from the object that has it to its target. In all else it is a
 * component like any other, and instar_component_remove removes it. It goes when its target is
 * destroyed, and stays when its target's scene is unloaded. */
#ifndef INSTAR_RELATIONSHIP_H
#define INSTAR_RELATIONSHIP_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Like instar_component_add. An exclusive type replaces the edge that the object has; any other
 * fails if the object already has one to this target. */
INSTAR_API instar_component instar_edge_add(instar_engine *engine, instar_object object,
                                            instar_type type, instar_object target);

/* None if the object has no edge to the target; that is not an error. */
INSTAR_API instar_component instar_edge_find(instar_engine *engine, instar_object object,
                                             instar_type type, instar_object target);

/* While the target's scene is not loaded, the target is none and its id is still known. */
INSTAR_API instar_object instar_edge_target(instar_engine *engine, instar_component edge);
INSTAR_API instar_uuid instar_edge_target_id(instar_engine *engine, instar_component edge);

/* An object's edges of one type, oldest first, and none after the last. Each step takes constant
 * time. Ask for the next edge before you remove the current one. */
INSTAR_API instar_component instar_edge_first_from(instar_engine *engine, instar_object object,
                                                   instar_type type);
INSTAR_API instar_component instar_edge_next_from(instar_engine *engine, instar_component edge);

/* The same for the edges that point at a target. */
INSTAR_API instar_component instar_edge_first_to(instar_engine *engine, instar_object target,
                                                 instar_type type);
INSTAR_API instar_component instar_edge_next_to(instar_engine *engine, instar_component edge);

#ifdef __cplusplus
}
#endif

#endif
