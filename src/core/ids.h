/* A component's id is its object's id with its type's salt laid over it, so it costs no memory and
 * can be traced back. Only an edge, and one that a file gave another id, has it stored, in its
 * pool. */
#ifndef INSTAR_CORE_IDS_H
#define INSTAR_CORE_IDS_H

#include "core/engine.h"

/* From the name that the type was first registered with, so that a rename changes no id. */
instar_uuid id_salt_for(const registry *types, const char *name);

/* Turns an object's id into its component's, and back. */
instar_uuid id_salted(instar_uuid id, const component_type *type);

/* Gives a linked edge its id, which follows from its type and the ids of its two ends. */
void id_give_to_edge(const instar_engine *engine, component_type *type, uint32_t slot);

instar_uuid component_id_at(const instar_engine *engine, component_place place);

#endif
