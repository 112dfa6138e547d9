/* The values that a schema gives to a component that it requires. */
#ifndef INSTAR_CORE_PRESET_H
#define INSTAR_CORE_PRESET_H

#include "core/engine.h"

/* Checks `desc`'s requirement values against the types as they are now, and keeps them in `owner`.
 */
bool presets_build(instar_engine *engine, schema *owner, const instar_schema_desc *desc,
                   reason *why);

/* NULL if `owner` gives the type no values. */
const preset *preset_find(const schema *owner, const component_type *required);

/* Writes the values over a row of defaults. If the type has been replaced since, they go by name, a
 * number is clamped, and what else no longer fits is left out. It cannot fail. */
void preset_apply(instar_engine *engine, const schema *owner, const component_type *required,
                  void *row);

#endif
