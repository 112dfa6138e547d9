/* Writing one field of a live component, with every check. */
#ifndef INSTAR_CORE_COMPONENT_ACCESS_H
#define INSTAR_CORE_COMPONENT_ACCESS_H

#include "core/engine.h"

/* Checks all but read-only, which depends on who writes. On failure the row is unchanged. */
bool component_write(instar_engine *engine, component_place place, const instar_field_info *field,
                     size_t element, const instar_value *value, reason *why);

#endif
