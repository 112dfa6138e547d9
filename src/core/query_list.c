#include "core/query_list.h"

#include "core/query_walk.h"
#include "core/relationship.h"

uint64_t query_version(const instar_engine *engine, instar_query query) {
    return walk_version(engine, query_lookup(engine, query));
}

size_t query_most_matches(instar_engine *engine, instar_query query, const instar_object *targets) {
    const query_record *record = query_lookup(engine, query);
    instar_loop walk = walk_start(engine, record, targets);
    const pool *lead = &record->types[walk.cursor.lead]->pool;
    if (targets[walk.cursor.lead].id == 0) {
        return lead->live_count;
    }
    size_t count = 0;
    uint32_t row = walk.cursor.next_row;
    for (uint32_t slot = row != NO_INDEX ? lead->links.items[row].slot : NO_INDEX; slot != NO_INDEX;
         slot = edge_at(&lead->edges, slot, EDGE_TARGET)->next) {
        count++;
    }
    return count;
}

static uint64_t handle_at(const component_type *type, uint32_t row, uint32_t step) {
    return row != NO_INDEX ? pool_handle_at(&type->pool, row + step).id : 0;
}

size_t query_collect(instar_engine *engine, instar_query query, const instar_object *targets,
                     uint64_t *handles) {
    const query_record *record = query_lookup(engine, query);
    instar_loop walk = walk_start(engine, record, targets);
    size_t count = 0;
    for (uint32_t length; (length = walk_to_next_run(record, &walk)) > 0; count += length) {
        for (uint32_t step = 0; step < length; step++) {
            *handles++ =
                object_handle(&engine->objects, walk_lead_link(record, &walk, step).owner).id;
            for (size_t i = 0; i < record->term_count; i++) {
                *handles++ = handle_at(record->types[i], walk.cursor.rows[i], step);
            }
        }
    }
    return count;
}

/* After a restore a handle may have been made again for another object, so its ends are checked. */
static bool still_serves(const instar_engine *engine, instar_component component, uint32_t owner,
                         instar_object target) {
    component_place place = component_lookup(engine, component);
    return place.type && component_link(place)->owner == owner &&
           (target.id == 0 ||
            (type_is_relationship(place.type) && edge_target(engine, place).id == target.id));
}

static bool still_matches(const instar_engine *engine, const query_record *query,
                          const instar_object *targets, uint64_t *match) {
    const object_record *record = object_lookup(&engine->objects, (instar_object){match[0]});
    uint32_t owner = handle_index(match[0]);
    bool holds = record && (query->include_inactive || (record->flags & OBJECT_ACTIVE));
    for (size_t i = 0; holds && i < query->term_count; i++) {
        uint64_t *component = &match[1 + i];
        if (query->roles[i] == TERM_REQUIRED) {
            holds = still_serves(engine, (instar_component){*component}, owner, targets[i]);
        } else {
            *component = handle_at(query->types[i],
                                   walk_row_in_term(engine, query->types[i], owner, targets[i]), 0);
            holds = query->roles[i] == TERM_OPTIONAL || *component == 0;
        }
    }
    return holds;
}

size_t query_skip_lapsed(const instar_engine *engine, instar_query query,
                         const instar_object *targets, uint64_t *handles, size_t position,
                         size_t end) {
    const query_record *record = query_lookup(engine, query);
    while (position < end && !still_matches(engine, record, targets, handles + position)) {
        position += 1 + record->term_count;
    }
    return position;
}
