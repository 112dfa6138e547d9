/* Queries, and the runs of rows that they remember. */
#ifndef INSTAR_CORE_QUERY_H
#define INSTAR_CORE_QUERY_H

#include "base/array.h"

#include <instar/query.h>

typedef struct query_record query_record;

/* A zeroed one is empty. */
typedef ARRAY(query_record) query_table;

void query_table_free(const instar_allocator *allocator, query_table *queries);

#endif
