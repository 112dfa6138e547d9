/* Queries, and the runs of rows that they remember. */
#ifndef INSTAR_CORE_QUERY_H
#define INSTAR_CORE_QUERY_H

#include "base/array.h"

#include <instar/query.h>

typedef struct query_record query_record;

/* A zeroed one is empty. */
typedef ARRAY(query_record) query_table;

void query_table_free(const instar_allocator *allocator, query_table *queries);

/* For a caller that keeps a list of the matches, and opens no loop. The query has to be alive. */

/* Changes whenever the matches may have. */
uint64_t query_version(const instar_engine *engine, instar_query query);
size_t query_most_matches(const instar_engine *engine, instar_query query);

/* Writes each match's object and then its components, and returns how many matches there are. */
size_t query_collect(instar_engine *engine, instar_query query, uint64_t *handles);

#endif
