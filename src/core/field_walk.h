/* Visits every stored value of one family of kinds, in every live component. */
#ifndef INSTAR_CORE_FIELD_WALK_H
#define INSTAR_CORE_FIELD_WALK_H

#include "core/kind.h"

/* `owner` is an object's index. Returns whether it changed the bytes. */
typedef bool field_visitor(instar_engine *engine, instar_kind kind, uint32_t owner, void *bytes,
                           void *context);

void field_walk(instar_engine *engine, kind_family family, field_visitor *visit, void *context);

#endif
