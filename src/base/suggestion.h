/* Picks the known name that a misspelt one most likely meant. */
#ifndef INSTAR_BASE_SUGGESTION_H
#define INSTAR_BASE_SUGGESTION_H

#include <instar/base.h>

/* Start one as `{.typed = text}`, and offer it each known name. */
typedef struct suggestion {
    instar_text typed;
    const char *best; /* NULL while no name is close enough */
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *search, const char *name);

#endif
