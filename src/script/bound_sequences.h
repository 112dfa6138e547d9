/* Which sequences in which table fields `ValueType.bind` has given their methods.
 *
 * Methods are code and not state, so this is in no snapshot, checksum or file. It goes by
 * component, field and curve, and only grows while a component may be restored. So whatever was
 * bound when a snapshot was taken is bound after its restore. */
#ifndef INSTAR_SCRIPT_BOUND_SEQUENCES_H
#define INSTAR_SCRIPT_BOUND_SEQUENCES_H

#include "core/engine.h"

typedef struct bound_sequence {
    instar_component component;
    uint64_t key;        /* a hash of the component, the field's name and the sequence */
    uint64_t dead_since; /* the first era whose snapshots lack the component, or zero */
} bound_sequence;

/* A zeroed one is empty. */
typedef struct bound_sequences {
    ARRAY(bound_sequence) entries;
    hash_index by_key;
    size_t kept; /* by the latest pruning */
} bound_sequences;

/* False if there was no memory. */
bool bound_sequences_add(instar_engine *engine, bound_sequences *bound, instar_component component,
                         const char *field, instar_sequence sequence);

bool bound_sequences_has(bound_sequences *bound, instar_component component, const char *field,
                         instar_sequence sequence);

void bound_sequences_free(const instar_allocator *allocator, bound_sequences *bound);

#endif
