/* Sequences: curves over the times 0 to 1, kept in a registry that the engine owns. A sequence
 * never changes and lasts as long as its engine, through restores and reloads. Equal ones share
 * one handle. */
#ifndef INSTAR_SEQUENCE_H
#define INSTAR_SEQUENCE_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value types that every engine has. */
#define INSTAR_COLOR_SEQUENCE "ColorSequence"
#define INSTAR_NUMBER_SEQUENCE "NumberSequence"

enum {
    INSTAR_MAX_VALUE_TYPES = 256,
    INSTAR_MAX_KEYPOINTS = 1024,           /* in one sequence */
    INSTAR_MAX_SEQUENCES = 1 << 18,        /* different ones, in one engine */
    INSTAR_MAX_ENGINE_KEYPOINTS = 1 << 20, /* in all of those together */
    INSTAR_KEYPOINT_PARTS = 4,
};

/* The parts of `value` that the type does not use are ignored, and read back as zero. A colour
 * uses all four. Vectors and colours are kept to the precision of a float. */
typedef struct instar_keypoint {
    double time;
    double value[INSTAR_KEYPOINT_PARTS];
    double envelope; /* how far a user of the curve may stray from `value`; never negative */
} instar_keypoint;

/* A kind of sequence. Scripts get a global of this name, with `new`. */
typedef struct instar_value_type {
    const char *name; /* letters, digits and underscores, not starting with a digit; copied */
    instar_kind kind; /* of a keypoint's value: INSTAR_F64, VEC2, VEC3, VEC4 or COLOR */
    bool has_envelope;
    double default_value[INSTAR_KEYPOINT_PARTS]; /* what a field holds that was never set */
    uint64_t reserved[4];
} instar_value_type;

/* The engine owns what this points to, for as long as it lives. */
typedef struct instar_sequence_info {
    const instar_value_type *type; /* NULL if there is no such sequence */
    const instar_keypoint *keypoints;
    size_t keypoint_count;
} instar_sequence_info;

/* A type cannot be replaced or removed. Register it before the schemas and scripts that use it. */
INSTAR_API bool instar_value_type_register(instar_engine *engine, const instar_value_type *type);

/* NULL if no value type has the name; that is not an error. */
INSTAR_API const instar_value_type *instar_value_type_find(const instar_engine *engine,
                                                           const char *name);

/* There are at least two keypoints. Their times run from 0 to 1 and never descend, and every
 * number is finite. None on failure. */
INSTAR_API instar_sequence instar_sequence_make(instar_engine *engine, const char *type,
                                                const instar_keypoint *keypoints, size_t count);

/* A field's bytes may be zero, which stands for its type's default. This gives that default for
 * none, and any other sequence of the type as it is. */
INSTAR_API instar_sequence instar_sequence_or_default(instar_engine *engine, const char *type,
                                                      instar_sequence sequence);

/* Zeroed on failure. */
INSTAR_API instar_sequence_info instar_sequence_read(instar_engine *engine,
                                                     instar_sequence sequence);

/* Interpolates value and envelope linearly. `time` is clamped to 0 to 1, and NaN counts as 0.
 * Where keypoints share a time, the last of them holds from that time on. */
INSTAR_API bool instar_sequence_evaluate(instar_engine *engine, instar_sequence sequence,
                                         double time, instar_keypoint *result);

/* How many different sequences the registry holds. */
INSTAR_API size_t instar_sequence_count(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
