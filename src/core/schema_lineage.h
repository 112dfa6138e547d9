/* Following a name back through a type's replacements.
 *
 * A snapshot or an undo entry may be several reloads old. It migrates in as few steps as
 * the scripts' `migrate` functions allow, so a value that one reload dropped by mistake comes back
 * with the next. A step follows every rename on its way, also one whose `was` has been deleted. */
#ifndef INSTAR_CORE_SCHEMA_LINEAGE_H
#define INSTAR_CORE_SCHEMA_LINEAGE_H

#include "core/schema.h"

/* Says that `next` has replaced `previous`, which keeps it alive from now on. */
void lineage_link(const instar_allocator *allocator, schema *previous, schema *next);

/* Where rows of `from` go next on their way to `to`. They stop once for each version that a script
 * gave a `migrate`, at the latest schema that had it. C's functions and their `user` may be gone
 * once their schema is replaced, so only those of `to` run. */
schema *lineage_next_stop(const schema *from, schema *to);

/* The field of `from` whose values `field` of `to` takes over, or NULL. */
const instar_field_info *lineage_field(const schema *from, const schema *to,
                                       const instar_field_info *field);

/* The position, among the members of that source, of the one that has become `member` by renames in
 * schemas between the two. NO_INDEX if there is none. */
uint32_t lineage_member(const schema *from, const schema *to, const instar_field_info *field,
                        uint32_t member);

#endif
