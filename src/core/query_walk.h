/* Finding a query's matches. A walk follows its lead term: through its rows, up to where each pool
 * ended when the walk began, or, if it has a target, along that target's edges. */
#ifndef INSTAR_CORE_QUERY_WALK_H
#define INSTAR_CORE_QUERY_WALK_H

#include "core/engine.h"

typedef enum term_role {
    TERM_REQUIRED,
    TERM_OPTIONAL,
    TERM_EXCLUDED,
} term_role;

struct query_record {
    uint32_t stamp;
    uint32_t term_count;
    component_type *types[INSTAR_MAX_QUERY_TERMS];
    term_role roles[INSTAR_MAX_QUERY_TERMS];
    bool read_only[INSTAR_MAX_QUERY_TERMS];
    bool include_inactive;
    instar_object targets[INSTAR_MAX_QUERY_TERMS]; /* for the loops that begin from now on */
    ARRAY(uint32_t) runs; /* for each run its length, and then its first row in each term */
    uint64_t version;     /* of the structure that `runs` describes; zero if none */
};

/* A loop that is not open. */
instar_loop walk_start(instar_engine *engine, const query_record *query,
                       const instar_object *targets);

/* Leaves the next run's first rows in the cursor, with NO_INDEX for a term that it lacks, and
 * returns its length, or zero at the end. */
uint32_t walk_to_next_run(const query_record *query, instar_loop *loop);

/* The row that stands for the owner in a term, or NO_INDEX. */
uint32_t walk_row_in_term(const instar_engine *engine, const component_type *type, uint32_t owner,
                          instar_object target);

static inline query_record *query_lookup(const instar_engine *engine, instar_query query) {
    uint32_t index = handle_index(query.id);
    if (index >= engine->queries.count || handle_tag(query.id) != TAG_QUERY ||
        engine->queries.items[index].stamp != handle_stamp(query.id)) {
        return NULL;
    }
    return &engine->queries.items[index];
}

/* Every part only grows, so the sum changes whenever any of them does. */
static inline uint64_t walk_version(const instar_engine *engine, const query_record *query) {
    uint64_t version = 1 + engine->storage.activation_version;
    for (size_t i = 0; i < query->term_count; i++) {
        version += query->types[i]->pool.version;
    }
    return version;
}

static inline row_link walk_lead_link(const query_record *query, const instar_loop *loop,
                                      size_t step) {
    uint32_t lead = loop->cursor.lead;
    return query->types[lead]->pool.links.items[loop->cursor.rows[lead] + step];
}

#endif
