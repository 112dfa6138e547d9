/* A query's matches as a list of handles, for a caller that opens no loop. A match is its object
 * and then a component, or none, for each term. The query has to be alive, and `targets` has one
 * entry for each term. */
#ifndef INSTAR_CORE_QUERY_LIST_H
#define INSTAR_CORE_QUERY_LIST_H

#include <instar/query.h>

/* Changes whenever the matches for the same targets may have. */
uint64_t query_version(const instar_engine *engine, instar_query query);

/* How many rows a listing looks at, which no list is longer than. */
size_t query_most_matches(instar_engine *engine, instar_query query, const instar_object *targets);

/* Returns how many matches it wrote. */
size_t query_collect(instar_engine *engine, instar_query query, const instar_object *targets,
                     uint64_t *handles);

/* Skips the listed matches, from `position` on, that no longer hold, and brings the optional
 * components of the first that does up to date. Both positions and `end` count handles. */
size_t query_skip_lapsed(const instar_engine *engine, instar_query query,
                         const instar_object *targets, uint64_t *handles, size_t position,
                         size_t end);

#endif
