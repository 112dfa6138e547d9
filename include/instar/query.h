/* Looping over the objects that have a set of components, a contiguous run at a time:
 *
 *     instar_loop loop = instar_query_begin(engine, query);
 *     while (instar_loop_next(&loop)) {
 *         position *positions = loop.columns[0].data;
 *         for (size_t i = 0; i < loop.count; i++) { ... }
 *     }
 *
 * The body may add, remove, spawn and destroy. No row moves while a loop is open, so the loop
 * visits each surviving original match once, visits nothing that was added, and always ends.
 */
#ifndef INSTAR_QUERY_H
#define INSTAR_QUERY_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    INSTAR_MAX_QUERY_TERMS = 8,
};

typedef struct instar_query {
    uint64_t id;
} instar_query;

/* A relationship without a target matches once for each edge. Only the first such term that is
 * required does; any other stands for the object's oldest edge. */
typedef struct instar_query_term {
    instar_type type;
    bool read_only;       /* a promise that spares the loop from marking these rows as changed */
    bool optional;        /* its column's data is NULL in the runs that lack it */
    bool excluded;        /* objects that have it do not match; its column's data is always NULL */
    instar_object target; /* of a relationship: only the edge to this object counts */
    uint64_t reserved[1];
} instar_query_term;

typedef struct instar_query_desc {
    instar_query_term terms[INSTAR_MAX_QUERY_TERMS]; /* up to the first without a type */
    bool include_inactive;
    uint64_t reserved[8];
} instar_query_desc;

typedef struct instar_column {
    void *data;
    size_t stride;
} instar_column;

/* The engine's own. Only its size is fixed. */
typedef struct instar_loop_cursor {
    instar_engine *engine;
    instar_query query;
    uint64_t epoch, version;
    uint32_t next_run, next_row, lead;
    uint32_t rows[INSTAR_MAX_QUERY_TERMS], ends[INSTAR_MAX_QUERY_TERMS];
    instar_object targets[INSTAR_MAX_QUERY_TERMS];
    uint64_t reserved[4];
} instar_loop_cursor;

typedef struct instar_loop {
    size_t count;                                  /* objects in the current run */
    instar_column columns[INSTAR_MAX_QUERY_TERMS]; /* one for each term */
    instar_loop_cursor cursor;
} instar_loop;

/* A query remembers its runs until the structure changes, and outlives schema replacements and
 * restores. The engine frees those that are left. */
INSTAR_API instar_query instar_query_create(instar_engine *engine, const instar_query_desc *desc);
INSTAR_API bool instar_query_destroy(instar_engine *engine, instar_query query);

/* Changes a term's target for the loops that begin afterwards. None means any. */
INSTAR_API bool instar_query_set_target(instar_engine *engine, instar_query query, size_t term,
                                        instar_object target);

/* Opens a loop over all scenes. Loops may nest. A loop that failed to open has no runs. */
INSTAR_API instar_loop instar_query_begin(instar_engine *engine, instar_query query);

/* Moves to the next run. After the last it closes the loop and returns false. */
INSTAR_API bool instar_loop_next(instar_loop *loop);

/* Closes a loop that is left early. One that is forgotten is closed by the next frame, with a
 * warning. */
INSTAR_API void instar_loop_stop(instar_loop *loop);

/* The object, or one term's component, at `index` in the current run. Both are none if the body
 * has since removed one of the required components; the row is then harmless to touch. */
INSTAR_API instar_object instar_loop_object(const instar_loop *loop, size_t index);
INSTAR_API instar_component instar_loop_component(const instar_loop *loop, size_t term,
                                                  size_t index);

/* Keeps the rows of these types in the same order from now on, so that a query over them stays a
 * few long runs however much objects come and go. A type can be in one group, and a relationship in
 * none. This changes the order of rows, which is state: declare groups the same way on every run.
 */
INSTAR_API bool instar_engine_group_types(instar_engine *engine, const instar_type *types,
                                          size_t count);

#ifdef __cplusplus
}
#endif

#endif
