/* A handle is a slot's index in its low half and a stamp in its high half. A stamp is a tag, which
 * says what the slot holds, and a generation. A component's tag is its type, so a handle can never
 * be read with another type's layout, and one comparison of stamps says whether it is alive.
 *
 * Generations count up from the engine's salt and wrap around, so the same comparison refuses
 * another engine's handle. The salt is not state: whatever is saved, hashed, shown or put in order
 * uses a stamp's age, which is how many occupants its slot had before. */
#ifndef INSTAR_CORE_HANDLE_H
#define INSTAR_CORE_HANDLE_H

#include <instar/base.h>

#define NO_INDEX UINT32_MAX
#define NO_STAMP UINT32_MAX /* nothing has its tag */

/* No slot has it. What a script holds gets it when a restore undoes its creation. */
#define RETIRED_INDEX ((uint32_t)INT32_MAX)

enum {
    GENERATION_BITS = 20,
    LAST_GENERATION = (1 << GENERATION_BITS) - 1,
    TAG_BITS = 32 - GENERATION_BITS,
};

/* Tags from 1 to INSTAR_MAX_TYPES are component types. */
enum {
    TAG_FREE = 0,
    TAG_SYSTEM = 4090,
    TAG_QUERY,
    TAG_SCENE,
    TAG_OBJECT,
    TAG_ABSENT, /* stands in for an id that is not loaded; see references.h */
};

/* A salt for a new engine, far from those of the engines made before and after it. */
uint32_t handle_salt_next(void);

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

static inline uint32_t stamp_age(uint32_t stamp, uint32_t salt) {
    return stamp_generation(stamp - salt);
}

static inline uint32_t stamp_of_age(uint32_t tag, uint32_t age, uint32_t salt) {
    return stamp_make(tag, stamp_generation(salt + age));
}

/* The stamp of a slot whose occupant has died. */
static inline uint32_t stamp_vacate(uint32_t stamp) {
    return stamp_generation(stamp + 1);
}

/* A slot that has run out of generations is never used again, so no old handle can come back. */
static inline bool stamp_is_reusable(uint32_t stamp, uint32_t salt) {
    return stamp_age(stamp, salt) < LAST_GENERATION;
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

/* Types and events never give up their number, so the id of one is just the number above a base. */
static inline uint32_t numbered_id_base(uint32_t salt) {
    return salt << TAG_BITS;
}

/* Of an id that is known to be the engine's own. */
static inline uint32_t numbered_id_number(uint32_t id) {
    return id & ((1U << TAG_BITS) - 1);
}

#endif
