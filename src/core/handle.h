/* A handle is a slot's index in its low half and a stamp in its high half. A stamp is a tag, which
 * says what the slot holds, and a generation. A component's tag is its type, so a handle can never
 * be read with another type's layout, and one comparison of stamps says whether it is alive. */
#ifndef INSTAR_CORE_HANDLE_H
#define INSTAR_CORE_HANDLE_H

#include <instar/base.h>

#define NO_INDEX UINT32_MAX

enum {
    GENERATION_BITS = 20,
    LAST_GENERATION = (1 << GENERATION_BITS) - 1,
};

/* Tags from 1 to INSTAR_MAX_TYPES are component types. */
enum {
    TAG_FREE = 0,
    TAG_QUERY = 4091,
    TAG_SCENE,
    TAG_OBJECT,
    TAG_ABSENT, /* stands in for an id that is not loaded; see references.h */
};

static inline uint32_t stamp_make(uint32_t tag, uint32_t generation) {
    return tag << GENERATION_BITS | generation;
}

static inline uint32_t stamp_tag(uint32_t stamp) {
    return stamp >> GENERATION_BITS;
}

static inline uint32_t stamp_generation(uint32_t stamp) {
    return stamp & LAST_GENERATION;
}

static inline uint32_t stamp_retag(uint32_t stamp, uint32_t tag) {
    return stamp_make(tag, stamp_generation(stamp));
}

/* The stamp of a slot whose occupant has died. */
static inline uint32_t stamp_vacate(uint32_t stamp) {
    return stamp_make(TAG_FREE, stamp_generation(stamp) + 1);
}

/* A slot that has run out of generations is never used again, so no old handle can come back. */
static inline bool stamp_is_reusable(uint32_t stamp) {
    return stamp_generation(stamp) < LAST_GENERATION;
}

static inline uint64_t handle_make(uint32_t index, uint32_t stamp) {
    return (uint64_t)stamp << 32 | index;
}

static inline uint32_t handle_index(uint64_t handle) {
    return (uint32_t)handle;
}

static inline uint32_t handle_stamp(uint64_t handle) {
    return (uint32_t)(handle >> 32);
}

static inline uint32_t handle_tag(uint64_t handle) {
    return stamp_tag(handle_stamp(handle));
}

#endif
