/* The one search behind `near`, `nearest` and overlaps. */
#ifndef INSTAR_BUILTIN_SPACE_SEARCH_H
#define INSTAR_BUILTIN_SPACE_SEARCH_H

#include "builtin/space_index.h"

typedef struct space_search {
    instar_vec3 position; /* finite */
    double radius;        /* not negative; with a shape, at least its reach */
    const outline *shape; /* if given, what overlaps it is found, and z is ignored */
    const pool *required; /* may be NULL */
    instar_object except; /* may be none */
    bool wants_only_nearest;
} space_search;

/* Leaves what it finds in the index's `hits`, nearest first and then by object. False if there was
 * no memory, which it does not report. */
bool space_search_run(instar_engine *engine, const space_search *search);

/* These check a caller's arguments as well, and report a failure. */
bool space_search_checked(instar_engine *engine, const space_search *search, const char *action);
bool space_search_shape(instar_engine *engine, space_search search, const instar_shape *shape,
                        const instar_transform *world, const char *action);
/* Finds what overlaps the object's own shape. */
bool space_search_object(instar_engine *engine, space_search search, instar_object object,
                         const char *action);

#endif
