/* References that are limited to a component type (`refers_to`).
 *
 * A write is refused unless its target fits. A target can stop fitting later, or arrive from a file
 * without fitting, so reads check too: such a reference reads as none, and is kept. */
#ifndef INSTAR_CORE_REFERENTS_H
#define INSTAR_CORE_REFERENTS_H

#include "core/engine.h"

/* The type that a limited field names, or else the one whose `was` that is. NULL if there is none.
 */
const component_type *referent_type(const instar_engine *engine, const instar_field_info *field);

/* Whether the handle is of a live target that the field may refer to. */
bool referent_fits(const instar_engine *engine, const instar_field_info *field, uint64_t handle);

/* Says why a target does not fit. `name` is an object's own, or that of a component's type. */
bool referent_refuse(const instar_engine *engine, const instar_field_info *field, const char *name,
                     reason *why);

/* After a replacement: warns of the references that a new limit makes read as none. */
void referents_report(instar_engine *engine, const component_type *type, const schema *old);

#endif
