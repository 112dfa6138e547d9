/* A loop walks the rows of its lead term, the one with the smallest pool, up to where each pool
 * ended when the loop began. The remembered runs are that same walk done in advance, so a loop
 * whose body changes the structure just leaves them, and walks on from the same row. */
#include "core/query.h"

#include "core/engine.h"

#include <instar/query.h>

#include <string.h>

struct query_record {
    uint32_t stamp;
    uint32_t term_count;
    component_type *types[INSTAR_MAX_QUERY_TERMS];
    bool read_only[INSTAR_MAX_QUERY_TERMS];
    bool include_inactive;
    ARRAY(uint32_t) runs; /* for each run its length, and then its first row in each term */
    uint64_t version;     /* of the structure that `runs` describes; zero if none */
};

static query_record *query_lookup(const instar_engine *engine, instar_query query) {
    uint32_t index = handle_index(query.id);
    if (index >= engine->queries.count || handle_tag(query.id) != TAG_QUERY ||
        engine->queries.items[index].stamp != handle_stamp(query.id)) {
        return NULL;
    }
    return &engine->queries.items[index];
}

static query_record *query_resolve(instar_engine *engine, instar_query query, const char *action) {
    query_record *record = engine ? query_lookup(engine, query) : NULL;
    if (!record) {
        engine_fail(engine, INSTAR_ERROR_HANDLE, "cannot %s: the query is none or destroyed",
                    action);
    }
    return record;
}

static bool read_terms(instar_engine *engine, const instar_query_desc *desc, query_record *record) {
    for (size_t i = 0; i < INSTAR_MAX_QUERY_TERMS && (i == 0 || desc->terms[i].type.id); i++) {
        record->types[i] = type_resolve(engine, desc->terms[i].type, "create a query");
        if (!record->types[i]) {
            return false;
        }
        record->read_only[i] = desc->terms[i].read_only;
        record->term_count++;
    }
    record->include_inactive = desc->include_inactive;
    return true;
}

instar_query instar_query_create(instar_engine *engine, const instar_query_desc *desc) {
    query_record record = {0};
    if (!engine_check_pointer(engine, desc, "create a query", "desc") ||
        !read_terms(engine, desc, &record)) {
        return (instar_query){0};
    }
    query_table *queries = &engine->queries;
    uint32_t index = 0;
    while (index < queries->count && (stamp_tag(queries->items[index].stamp) != TAG_FREE ||
                                      !stamp_is_reusable(queries->items[index].stamp))) {
        index++;
    }
    if (!ARRAY_EXTEND(&engine->allocator, queries, (size_t)index + 1)) {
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

/* Every part only grows, so the sum changes whenever any of them does. */
static uint64_t structure_version(const instar_engine *engine, const query_record *query) {
    uint64_t version = 1 + engine->storage.activation_version;
    for (size_t i = 0; i < query->term_count; i++) {
        version += query->types[i]->pool.version;
    }
    return version;
}

/* How many leading rows match without looking, because the terms share a group. */
static uint32_t grouped_rows(const query_record *query) {
    const type_group *group = query->types[0]->group;
    for (size_t i = 1; i < query->term_count; i++) {
        if (query->types[i]->group != group) {
            return 0;
        }
    }
    return group && !group->is_unsorted ? group->count : 0;
}

static bool owner_counts(const instar_engine *engine, const query_record *query, row_link link) {
    return !link_is_dead(link) &&
           (query->include_inactive || engine->objects.inactive_count == 0 ||
            (object_at(&engine->objects, link.owner)->flags & OBJECT_ACTIVE));
}

/* Finds the rows of the lead row's object in the other terms. */
static bool match_row(const query_record *query, instar_loop *loop, uint32_t row) {
    row_link link = query->types[loop->cursor.lead]->pool.links.items[row];
    if (!owner_counts(loop->cursor.engine, query, link)) {
        return false;
    }
    for (size_t i = 0; i < query->term_count; i++) {
        loop->cursor.rows[i] =
            i == loop->cursor.lead ? row : pool_row_of_owner(&query->types[i]->pool, link.owner);
        if (loop->cursor.rows[i] >= loop->cursor.ends[i]) {
            return false;
        }
    }
    return true;
}

static bool run_continues(const query_record *query, const instar_loop *loop, uint32_t step) {
    row_link first = query->types[0]->pool.links.items[loop->cursor.rows[0] + step];
    for (size_t i = 1; i < query->term_count; i++) {
        if (query->types[i]->pool.links.items[loop->cursor.rows[i] + step].owner != first.owner) {
            return false;
        }
    }
    return owner_counts(loop->cursor.engine, query, first);
}

/* Leaves the next run's first rows in the cursor and returns its length, or zero at the end. */
static uint32_t walk_to_next_run(const query_record *query, instar_loop *loop) {
    uint32_t end = loop->cursor.ends[loop->cursor.lead];
    uint32_t row = loop->cursor.next_row;
    while (row < end && !match_row(query, loop, row)) {
        row++;
    }
    if (row == end) {
        return 0;
    }
    uint32_t room = end - row;
    for (size_t i = 0; i < query->term_count; i++) {
        uint32_t left = loop->cursor.ends[i] - loop->cursor.rows[i];
        room = rows_contiguous(&query->types[i]->pool.rows, loop->cursor.rows[i],
                               left < room ? left : room);
    }
    uint32_t grouped = grouped_rows(query);
    uint32_t length = row < grouped ? grouped - row : 1;
    length = length < room ? length : room;
    while (length < room && run_continues(query, loop, length)) {
        length++;
    }
    loop->cursor.next_row = row + length;
    return length;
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

static uint32_t recall_next_run(const query_record *query, instar_loop *loop) {
    if (loop->cursor.next_run == query->runs.count) {
        return 0;
    }
    const uint32_t *run = &query->runs.items[loop->cursor.next_run];
    for (size_t i = 0; i < query->term_count; i++) {
        loop->cursor.rows[i] = run[1 + i];
    }
    loop->cursor.next_run += 1 + query->term_count;
    loop->cursor.next_row = run[1 + loop->cursor.lead] + run[0];
    return run[0];
}

static instar_loop start_walk(instar_engine *engine, const query_record *record) {
    instar_loop loop = {0};
    loop.cursor.engine = engine;
    loop.cursor.epoch = engine->storage.loop_epoch;
    loop.cursor.version = structure_version(engine, record);
    for (uint32_t i = 0; i < record->term_count; i++) {
        loop.cursor.ends[i] = (uint32_t)record->types[i]->pool.links.count;
        if (loop.cursor.ends[i] < loop.cursor.ends[loop.cursor.lead]) {
            loop.cursor.lead = i;
        }
    }
    return loop;
}

uint64_t query_version(const instar_engine *engine, instar_query query) {
    return structure_version(engine, query_lookup(engine, query));
}

size_t query_most_matches(const instar_engine *engine, instar_query query) {
    const query_record *record = query_lookup(engine, query);
    size_t most = SIZE_MAX;
    for (size_t i = 0; i < record->term_count; i++) {
        size_t count = record->types[i]->pool.live_count;
        most = count < most ? count : most;
    }
    return most;
}

size_t query_collect(instar_engine *engine, instar_query query, uint64_t *handles) {
    const query_record *record = query_lookup(engine, query);
    instar_loop walk = start_walk(engine, record);
    size_t count = 0;
    for (uint32_t length; (length = walk_to_next_run(record, &walk)) > 0; count += length) {
        for (uint32_t step = 0; step < length; step++) {
            row_link link = record->types[0]->pool.links.items[walk.cursor.rows[0] + step];
            *handles++ = object_handle(&engine->objects, link.owner).id;
            for (size_t i = 0; i < record->term_count; i++) {
                *handles++ = pool_handle_at(&record->types[i]->pool, walk.cursor.rows[i] + step).id;
            }
        }
    }
    return count;
}

instar_loop instar_query_begin(instar_engine *engine, instar_query query) {
    query_record *record = query_resolve(engine, query, "begin a loop");
    if (!record || !engine_check_unsealed(engine, "begin a loop")) {
        return (instar_loop){0};
    }
    instar_loop loop = start_walk(engine, record);
    loop.cursor.query = query;
    if (record->version != loop.cursor.version) {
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
                            query->version == structure_version(loop->cursor.engine, query);
        loop->cursor.version = is_unchanged ? loop->cursor.version : UINT64_MAX;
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
        loop->columns[i] =
            (instar_column){rows_at(&components->rows, row), components->rows.stride};
        if (!query->read_only[i]) {
            pool_mark_rows_dirty(components, row, length);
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
        if (link_is_dead(query->types[i]->pool.links.items[loop->cursor.rows[i] + index])) {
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
    row_link link = query->types[0]->pool.links.items[loop->cursor.rows[0] + index];
    return object_handle(&loop->cursor.engine->objects, link.owner);
}

instar_component instar_loop_component(const instar_loop *loop, size_t term, size_t index) {
    const query_record *query = surviving_match(loop, index);
    if (!query || term >= query->term_count) {
        return (instar_component){0};
    }
    return pool_handle_at(&query->types[term]->pool, loop->cursor.rows[term] + (uint32_t)index);
}
