/* What observers have been told, and finding what they have not.
 *
 * An observed pool keeps a word for each slot: zero until the component is reported as added, and
 * then a hash of its values. The words are part of the pool, so snapshots hold them, and a change
 * that is not yet reported is still owed after a restore. The dirty marks only say where to look.
 */
#ifndef INSTAR_CORE_OBSERVATION_H
#define INSTAR_CORE_OBSERVATION_H

#include "core/engine.h"

/* When a type gains an observer, or its pool is replaced: reserve, which can fail and changes no
 * state, and then update. If its observers have changed, registry_reindex has to follow. */
bool observation_reserve(const instar_allocator *allocator, pool *components);
void observation_update(instar_engine *engine, component_type *type);

/* These report a component of an observed type, unless that has been done. */
void observation_report_added(instar_engine *engine, component_place place);
void observation_report_removed(instar_engine *engine, component_place place);

void observation_report_changes(instar_engine *engine);

/* Whether the observers have yet to hear that the component was added or changed. */
bool observation_is_owed(const instar_engine *engine, component_place place);

#endif
