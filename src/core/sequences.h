/* The registry of value types and their curves. Entries are immutable, stored once, and kept until
 * the engine ends, so neither snapshots nor collections need to know of them.
 *
 * A handle's number depends on what was made before it, so it is not state: whatever leaves the
 * engine or reaches a script goes by the keypoints, or by the hash of them. */
#ifndef INSTAR_CORE_SEQUENCES_H
#define INSTAR_CORE_SEQUENCES_H

#include "base/array.h"
#include "base/hash_index.h"
#include "core/errors.h"

#include <instar/schema.h>
#include <instar/sequence.h>

typedef struct value_type {
    instar_value_type info; /* first, so that a pointer to it leads back here */
    size_t parts;           /* of a keypoint's value */
    instar_sequence default_sequence;
    char name[INSTAR_MAX_NAME_BYTES + 1];
} value_type;

typedef struct curve {
    const value_type *type;
    uint64_t hash;  /* of the type's name and the keypoints: what a checksum takes */
    uint64_t token; /* a script's `__h`: the hash, cut to fit a double and unique in the engine */
    size_t count;
    instar_keypoint keypoints[];
} curve;

/* A zeroed one is empty. */
typedef struct sequence_table {
    ARRAY(value_type *) types;
    ARRAY(curve *) curves; /* the curve of handle 1 comes first */
    hash_index by_token;
    size_t keypoint_count;
} sequence_table;

bool value_type_add(const instar_allocator *allocator, sequence_table *table,
                    const instar_value_type *desc, reason *why);

/* NULL if there is none. With a `why`, that is refused with a suggestion. */
const value_type *value_type_find(const sequence_table *table, instar_text name, reason *why);

/* Checks the keypoints, too. */
bool sequences_intern(const instar_allocator *allocator, sequence_table *table,
                      const value_type *type, const instar_keypoint *keypoints, size_t count,
                      instar_sequence *sequence, reason *why);

/* NULL for zero and for a handle that was never made. */
static inline const curve *sequences_curve(const sequence_table *table, instar_sequence sequence) {
    return sequence.id - 1 < table->curves.count ? table->curves.items[sequence.id - 1] : NULL;
}

/* What a field of `type` holds. Zero, and bytes that name no curve of the type, are its default. */
instar_sequence sequences_or_default(const sequence_table *table, const value_type *type,
                                     instar_sequence stored);

/* None if no curve has the token. */
instar_sequence sequences_find_token(const sequence_table *table, double token);

void sequences_free(const instar_allocator *allocator, sequence_table *table);

#endif
