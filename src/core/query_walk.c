#include "core/query_walk.h"

/* A term that can match an object more than once has to lead. Otherwise the cheapest does. */
static uint64_t cost_of_leading(const query_record *query, const instar_loop *loop, uint32_t term) {
    const component_type *type = query->types[term];
    if (query->roles[term] != TERM_REQUIRED) {
        return UINT64_MAX;
    }
    if (loop->cursor.targets[term].id != 0) {
        return 1;
    }
    bool has_many = type_is_relationship(type) && !type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE);
    return has_many ? 0 : 2 + (uint64_t)loop->cursor.ends[term];
}

instar_loop walk_start(instar_engine *engine, const query_record *query,
                       const instar_object *targets) {
    instar_loop loop = {0};
    loop.cursor.engine = engine;
    loop.cursor.epoch = engine->storage.loop_epoch;
    loop.cursor.version = walk_version(engine, query);
    for (uint32_t i = 0; i < query->term_count; i++) {
        loop.cursor.ends[i] = (uint32_t)query->types[i]->pool.links.count;
        loop.cursor.targets[i] = targets[i];
        if (cost_of_leading(query, &loop, i) < cost_of_leading(query, &loop, loop.cursor.lead)) {
            loop.cursor.lead = i;
        }
    }
    instar_object target = targets[loop.cursor.lead];
    const pool *lead = &query->types[loop.cursor.lead]->pool;
    if (target.id != 0) {
        loop.cursor.next_row =
            object_lookup(&engine->objects, target)
                ? pool_row_of_slot(lead, edges_first(lead, EDGE_TARGET, handle_index(target.id)))
                : NO_INDEX;
    }
    return loop;
}

uint32_t walk_row_in_term(const instar_engine *engine, const component_type *type, uint32_t owner,
                          instar_object target) {
    const pool *components = &type->pool;
    if (target.id == 0) {
        return pool_row_of_owner(components, owner);
    }
    return object_lookup(&engine->objects, target)
               ? pool_row_of_slot(components,
                                  edges_find(components, owner, handle_index(target.id)))
               : NO_INDEX;
}

/* How many leading rows match without looking, because the terms share a group. */
static uint32_t grouped_rows(const query_record *query) {
    const type_group *group = query->types[0]->group;
    for (size_t i = 0; i < query->term_count; i++) {
        if (query->types[i]->group != group || query->roles[i] == TERM_EXCLUDED) {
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

static uint32_t row_for(const query_record *query, const instar_loop *loop, size_t term,
                        uint32_t owner) {
    return walk_row_in_term(loop->cursor.engine, query->types[term], owner,
                            loop->cursor.targets[term]);
}

/* Finds the rows of the lead row's object in the other terms. */
static bool match_row(const query_record *query, instar_loop *loop, uint32_t row) {
    row_link link = query->types[loop->cursor.lead]->pool.links.items[row];
    if (!owner_counts(loop->cursor.engine, query, link)) {
        return false;
    }
    for (size_t i = 0; i < query->term_count; i++) {
        uint32_t found = i == loop->cursor.lead ? row : row_for(query, loop, i, link.owner);
        loop->cursor.rows[i] = found;
        if (query->roles[i] == TERM_REQUIRED
                ? found >= loop->cursor.ends[i]
                : query->roles[i] == TERM_EXCLUDED && found != NO_INDEX) {
            return false;
        }
    }
    return true;
}

static bool run_continues(const query_record *query, const instar_loop *loop, uint32_t step) {
    row_link link = walk_lead_link(query, loop, step);
    if (!owner_counts(loop->cursor.engine, query, link)) {
        return false;
    }
    for (size_t i = 0; i < query->term_count; i++) {
        const pool *components = &query->types[i]->pool;
        uint32_t row = loop->cursor.rows[i] != NO_INDEX ? loop->cursor.rows[i] + step : NO_INDEX;
        bool is_in_step =
            i == loop->cursor.lead || (row == NO_INDEX || components->has_edges
                                           ? row_for(query, loop, i, link.owner) == row
                                           : components->links.items[row].owner == link.owner);
        if (!is_in_step) {
            return false;
        }
    }
    return true;
}

/* How long the run that begins at the cursor's rows can be at most. */
static uint32_t room_for_run(const query_record *query, const instar_loop *loop) {
    uint32_t room = UINT32_MAX;
    for (size_t i = 0; i < query->term_count; i++) {
        const pool *components = &query->types[i]->pool;
        uint32_t row = loop->cursor.rows[i];
        uint32_t end = query->roles[i] == TERM_REQUIRED ? loop->cursor.ends[i]
                                                        : (uint32_t)components->links.count;
        if (row != NO_INDEX) {
            room = rows_contiguous(&components->rows, row, end - row < room ? end - row : room);
        }
    }
    return room;
}

static uint32_t walk_rows(const query_record *query, instar_loop *loop) {
    uint32_t end = loop->cursor.ends[loop->cursor.lead];
    uint32_t row = loop->cursor.next_row;
    while (row < end && !match_row(query, loop, row)) {
        row++;
    }
    if (row == end) {
        return 0;
    }
    uint32_t room = room_for_run(query, loop);
    uint32_t grouped = grouped_rows(query);
    uint32_t length = row < grouped ? grouped - row : 1;
    length = length < room ? length : room;
    while (length < room && run_continues(query, loop, length)) {
        length++;
    }
    loop->cursor.next_row = row + length;
    return length;
}

/* The edges of a target whose scene has been unloaded live on, so the target is checked as well. */
static uint32_t walk_edges(const query_record *query, instar_loop *loop) {
    const pool *lead = &query->types[loop->cursor.lead]->pool;
    instar_object target = loop->cursor.targets[loop->cursor.lead];
    while (loop->cursor.next_row != NO_INDEX &&
           object_lookup(&loop->cursor.engine->objects, target)) {
        uint32_t row = loop->cursor.next_row;
        loop->cursor.next_row = pool_row_of_slot(
            lead, edge_at(&lead->edges, lead->links.items[row].slot, EDGE_TARGET)->next);
        if (match_row(query, loop, row)) {
            return 1;
        }
    }
    return 0;
}

uint32_t walk_to_next_run(const query_record *query, instar_loop *loop) {
    return loop->cursor.targets[loop->cursor.lead].id != 0 ? walk_edges(query, loop)
                                                           : walk_rows(query, loop);
}
