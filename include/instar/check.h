/* The standard checks of a game's component types, for its tests and for `instar check`. */
#ifndef INSTAR_CHECK_H
#define INSTAR_CHECK_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A value that has to be refused when it is written to a new instance. */
typedef struct instar_invalid_value {
    instar_type type;
    const char *field;
    size_t element;
    instar_value value;
} instar_invalid_value;

/* Zeroed members mean the default. */
typedef struct instar_check_desc {
    const instar_type *types; /* all but the internal and the dormant ones */
    size_t type_count;
    /* What the game holds to be wrong. One that a limit or `validate` lets through is an error. */
    const instar_invalid_value *invalid_values;
    size_t invalid_value_count;
    bool is_strict; /* a field without a description is an error, and not a warning */
    uint64_t reserved[8];
} instar_check_desc;

/* Checks that each field has a description, a new instance is within its limits, invalid values are
 * refused, a scene saves and loads unchanged, and a snapshot restores. It logs every problem, and
 * returns false if one was an error.
 *
 * It tries each type out in a scene of its own, in edit mode, so hooks run and no script callback
 * does. Then it restores the world, which clears the history. `desc` may be NULL. Refused
 * inside a callback or a loop. */
INSTAR_API bool instar_engine_check(instar_engine *engine, const instar_check_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
