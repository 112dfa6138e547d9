/* What each kind is. Code that treats kinds alike switches over their family. */
#ifndef INSTAR_CORE_KIND_H
#define INSTAR_CORE_KIND_H

#include <instar/value.h>

enum {
    KIND_COUNT = INSTAR_ANY + 1,
    LARGEST_KIND_SIZE = 16,
};

typedef enum kind_family {
    FAMILY_NONE,
    FAMILY_BOOL,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_FLOAT,
    FAMILY_VECTOR, /* vectors, quaternions and colours: two to four floats */
    FAMILY_STRING,
    FAMILY_ENUM,
    FAMILY_UUID,
    FAMILY_REFERENCE,
    FAMILY_VALUE,
    FAMILY_ANY,
} kind_family;

typedef struct kind_traits {
    const char *name;
    const char *noun; /* for messages: "a whole number" */
    kind_family family;
    uint8_t size, align;
} kind_traits;

extern const kind_traits traits_of_kinds[];

/* A number that is no kind gives the traits of INSTAR_NONE. */
static inline const kind_traits *kind_traits_of(instar_kind kind) {
    return &traits_of_kinds[(unsigned)kind < KIND_COUNT ? kind : INSTAR_NONE];
}

static inline kind_family kind_family_of(instar_kind kind) {
    return kind_traits_of(kind)->family;
}

static inline bool kind_is_number(instar_kind kind) {
    kind_family family = kind_family_of(kind);
    return family == FAMILY_SIGNED || family == FAMILY_UNSIGNED || family == FAMILY_FLOAT;
}

#endif
