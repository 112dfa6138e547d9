/* Queries and their loops. The remembered runs are a walk (query_walk.h) done in advance, so a loop
 * whose body changes the structure just leaves them, and walks on from the same row. */
#include "core/query.h"

#include "base/prefetch.h"
#include "core/loans.h"
#include "core/query_walk.h"

#include <instar/query.h>

#include <string.h>

/* The version of a loop that the remembered runs are not for. */
#define WALKS_BY_ITSELF UINT64_MAX

enum {
    RUNS_AHEAD = 16,
};

static query_record *query_resolve(instar_engine *engine, instar_query query, const char *action) {
    query_record *record = engine ? query_lookup(engine, query) : NULL;
    if (!record) {
        engine_fail(engine, INSTAR_ERROR_HANDLE,
                    "cannot %s: the query is none, destroyed, or not one of this engine's", action);
    }
    return record;
}

/* A target that has been destroyed is allowed, and matches nothing. */
static bool check_target(instar_engine *engine, const component_type *type, instar_object target,
                         const char *action) {
    if (!engine_check_own(engine, target, action)) {
        return false;
    }
    return target.id == 0 || type_is_relationship(type) ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                       "cannot %s: %s is no relationship, and takes no target", action,
                       type_name(type));
}

static bool read_term(instar_engine *engine, const instar_query_term *term, query_record *record) {
    static const char action[] = "create a query";
    component_type *type = type_resolve(engine, term->type, action);
    if (!type || !ENGINE_CHECK_DESC(engine, term, action) ||
        !check_target(engine, type, term->target, action)) {
        return false;
    }
    if (term->optional && term->excluded) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot create a query: %s is both optional and excluded",
                           type_name(type));
    }
    uint32_t position = record->term_count++;
    record->types[position] = type;
    record->roles[position] = TERM_REQUIRED;
    if (term->optional || term->excluded) {
        record->roles[position] = term->optional ? TERM_OPTIONAL : TERM_EXCLUDED;
    }
    record->read_only[position] = term->read_only;
    record->targets[position] = term->target;
    return true;
}

static bool read_terms(instar_engine *engine, const instar_query_desc *desc, query_record *record) {
    bool has_required = false;
    for (size_t i = 0; i < INSTAR_MAX_QUERY_TERMS && (i == 0 || desc->terms[i].type.id); i++) {
        if (!read_term(engine, &desc->terms[i], record)) {
            return false;
        }
        has_required |= record->roles[i] == TERM_REQUIRED;
    }
    record->include_inactive = desc->include_inactive;
    return has_required ||
           engine_fail(
               engine, INSTAR_ERROR_ARGUMENT,
               "cannot create a query: it needs a component that is neither optional nor excluded");
}

instar_query instar_query_create(instar_engine *engine, const instar_query_desc *desc) {
    query_record record = {0};
    if (!ENGINE_CHECK_DESC(engine, desc, "create a query") || !read_terms(engine, desc, &record)) {
        return (instar_query){0};
    }
    query_table *queries = &engine->queries;
    uint32_t index = 0;
    while (index < queries->count &&
           (stamp_tag(queries->items[index].stamp) != TAG_FREE ||
            !stamp_is_reusable(queries->items[index].stamp, engine_salt(engine)))) {
        index++;
    }
    if (index == queries->count &&
        !ARRAY_PUSH(&engine->allocator, queries, (query_record){.stamp = engine_salt(engine)})) {
        engine_out_of_memory(engine, "create a query");
        return (instar_query){0};
    }
    record.stamp = stamp_retag(queries->items[index].stamp, TAG_QUERY);
    queries->items[index] = record;
    return (instar_query){handle_make(index, record.stamp)};
}

bool instar_query_destroy(instar_engine *engine, instar_query query) {
    query_record *record = query_resolve(engine, query, "destroy a query");
    if (!record) {
        return false;
    }
    ARRAY_FREE(&engine->allocator, &record->runs);
    record->stamp = stamp_vacate(record->stamp);
    return true;
}

void query_table_free(const instar_allocator *allocator, query_table *queries) {
    for (size_t i = 0; i < queries->count; i++) {
        ARRAY_FREE(allocator, &queries->items[i].runs);
    }
    ARRAY_FREE(allocator, queries);
}

bool instar_query_set_target(instar_engine *engine, instar_query query, size_t term,
                             instar_object target) {
    static const char action[] = "set a query's target";
    query_record *record = query_resolve(engine, query, action);
    if (record && term >= record->term_count) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: its terms go from 0 to %u, and not to %zu", action,
                           record->term_count - 1, term);
    }
    if (!record || !check_target(engine, record->types[term], target, action)) {
        return false;
    }
    record->targets[term] = target;
    return true;
}

static bool has_targets(const query_record *query) {
    for (size_t i = 0; i < query->term_count; i++) {
        if (query->targets[i].id != 0) {
            return true;
        }
    }
    return false;
}

/* Without memory for them the runs are just not remembered. */
static void remember_runs(instar_engine *engine, query_record *query, instar_loop walk) {
    query->runs.count = 0;
    query->version = 0;
    for (uint32_t length; (length = walk_to_next_run(query, &walk)) > 0;) {
        size_t total = query->runs.count + 1 + query->term_count;
        if (!ARRAY_RESERVE(&engine->allocator, &query->runs, total)) {
            return;
        }
        uint32_t *run = &query->runs.items[query->runs.count];
        run[0] = length;
        memcpy(run + 1, walk.cursor.rows, query->term_count * sizeof *run);
        query->runs.count = total;
    }
    query->version = walk.cursor.version;
}

/* The lead's rows come in order. Those of the other terms may lie anywhere. */
static void prefetch_later_run(const query_record *query, const instar_loop *loop) {
    size_t later = loop->cursor.next_run + RUNS_AHEAD * ((size_t)query->term_count + 1);
    for (size_t i = 0; later < query->runs.count && i < query->term_count; i++) {
        uint32_t row = query->runs.items[later + 1 + i];
        if (i != loop->cursor.lead && row != NO_INDEX) {
            PREFETCH(rows_at(&query->types[i]->pool.rows, row));
        }
    }
}

static uint32_t recall_next_run(const query_record *query, instar_loop *loop) {
    if (loop->cursor.next_run == query->runs.count) {
        return 0;
    }
    prefetch_later_run(query, loop);
    const uint32_t *run = &query->runs.items[loop->cursor.next_run];
    for (size_t i = 0; i < query->term_count; i++) {
        loop->cursor.rows[i] = run[1 + i];
    }
    loop->cursor.next_run += 1 + query->term_count;
    loop->cursor.next_row = run[1 + loop->cursor.lead] + run[0];
    return run[0];
}

instar_loop instar_query_begin(instar_engine *engine, instar_query query) {
    query_record *record = query_resolve(engine, query, "begin a loop");
    if (!record || !engine_check_unsealed(engine, "begin a loop")) {
        return (instar_loop){0};
    }
    loans_write_back_all(engine);
    instar_loop loop = walk_start(engine, record, record->targets);
    loop.cursor.query = query;
    if (has_targets(record)) {
        loop.cursor.version = WALKS_BY_ITSELF;
    } else if (record->version != loop.cursor.version) {
        remember_runs(engine, record, loop);
    }
    engine->storage.open_loops++;
    return loop;
}

static bool is_open(const instar_loop *loop) {
    return loop && loop->cursor.engine && loop->cursor.engine->storage.open_loops > 0 &&
           loop->cursor.epoch == loop->cursor.engine->storage.loop_epoch;
}

static const query_record *query_of(const instar_loop *loop) {
    return is_open(loop) ? query_lookup(loop->cursor.engine, loop->cursor.query) : NULL;
}

bool instar_loop_next(instar_loop *loop) {
    const query_record *query = query_of(loop);
    uint32_t length = 0;
    if (query) {
        bool is_unchanged = query->version == loop->cursor.version &&
                            query->version == walk_version(loop->cursor.engine, query);
        loop->cursor.version = is_unchanged ? loop->cursor.version : WALKS_BY_ITSELF;
        length = is_unchanged ? recall_next_run(query, loop) : walk_to_next_run(query, loop);
    }
    if (length == 0) {
        instar_loop_stop(loop);
        return false;
    }
    loop->count = length;
    for (size_t i = 0; i < query->term_count; i++) {
        pool *components = &query->types[i]->pool;
        uint32_t row = loop->cursor.rows[i];
        loop->columns[i] = (instar_column){row != NO_INDEX ? rows_at(&components->rows, row) : NULL,
                                           components->rows.stride};
        if (!query->read_only[i] && row != NO_INDEX) {
            pool_mark_rows_dirty(components, row, length);
            if (components->changes) {
                change_log_lend_run(components->changes, (row_range){components, row, length},
                                    &loop->columns[i]);
            }
        }
    }
    return true;
}

void instar_loop_stop(instar_loop *loop) {
    if (is_open(loop)) {
        loop->cursor.engine->storage.open_loops--;
        storage_tidy(loop->cursor.engine);
    }
    if (loop) {
        *loop = (instar_loop){0};
    }
}

/* NULL unless the object at `index` still has all that it was matched for. */
static const query_record *surviving_match(const instar_loop *loop, size_t index) {
    const query_record *query = query_of(loop);
    if (!query || index >= loop->count) {
        return NULL;
    }
    for (size_t i = 0; i < query->term_count; i++) {
        if (query->roles[i] == TERM_REQUIRED &&
            link_is_dead(query->types[i]->pool.links.items[loop->cursor.rows[i] + index])) {
            return NULL;
        }
    }
    return query;
}

instar_object instar_loop_object(const instar_loop *loop, size_t index) {
    const query_record *query = surviving_match(loop, index);
    if (!query) {
        return (instar_object){0};
    }
    return object_handle(&loop->cursor.engine->objects, walk_lead_link(query, loop, index).owner);
}

instar_component instar_loop_component(const instar_loop *loop, size_t term, size_t index) {
    const query_record *query = surviving_match(loop, index);
    if (!query || term >= query->term_count || loop->cursor.rows[term] == NO_INDEX) {
        return (instar_component){0};
    }
    const pool *components = &query->types[term]->pool;
    uint32_t row = loop->cursor.rows[term] + (uint32_t)index;
    return link_is_dead(components->links.items[row]) ? (instar_component){0}
                                                      : pool_handle_at(components, row);
}
