/* A `was` lists earlier names, with commas between them: "health, life". */
#ifndef INSTAR_CORE_WAS_H
#define INSTAR_CORE_WAS_H

#include <instar/base.h>

/* Start one as `{was}`, which may be NULL. */
typedef struct was_walk {
    const char *rest;
    bool has_begun;
} was_walk;

/* Gives the whole text first, since a name may hold a comma, and then each part of it. */
bool was_next(was_walk *walk, instar_text *name);

bool was_includes(const char *was, instar_text name);

#endif
