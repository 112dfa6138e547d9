/* References to ids that are not loaded.
 *
 * Such a reference names a placeholder: a record of the object table that holds just the id. An
 * object that arrives takes over its placeholder, so references to it come alive unchanged. A
 * component's handle has to carry its type, so references to one are rewritten when it arrives.
 * An edge's target counts as a reference to an object.
 *
 * A reference inside a table stays an id, and its placeholder tells it from one to the destroyed.
 */
#ifndef INSTAR_CORE_REFERENCES_H
#define INSTAR_CORE_REFERENCES_H

#include "core/engine.h"

/* NULL unless the handle, of either kind, names a placeholder. */
object_record *placeholder_of(const instar_engine *engine, uint64_t handle);

/* What a field of `kind` stores to refer to the placeholder at `index`. */
uint64_t placeholder_handle(const instar_engine *engine, uint32_t index, instar_kind kind);

/* Before a scene is emptied, references into it from other scenes move to placeholders. Reserving
 * can fail; detaching, straight after it, cannot. */
bool references_reserve_detach(instar_engine *engine, uint32_t scene);
void references_detach(instar_engine *engine, uint32_t scene);

/* Attaches references to components that have arrived, and frees the placeholders left over. */
void references_resolve(instar_engine *engine);

#endif
