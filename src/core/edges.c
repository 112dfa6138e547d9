#include "core/edges.h"

#include "base/hash.h"
#include "core/pool.h"

void edge_table_free(const instar_allocator *allocator, edge_table *table) {
    ARRAY_FREE(allocator, &table->by_slot);
    hash_index_free(allocator, &table->by_pair);
    hash_index_free(allocator, &table->first_by_target);
}

/* There is room for every edge to have a target of its own, so that retargeting cannot fail. */
bool edges_reserve(const instar_allocator *allocator, pool *components, size_t count) {
    edge_table *table = &components->edges;
    size_t slots = components->slots.count + count;
    size_t total = components->live_count + count;
    return ARRAY_EXTEND(allocator, &table->by_slot, slots) &&
           ARRAY_EXTEND(allocator, &components->own_ids, slots) &&
           hash_index_reserve(allocator, &components->slots_by_own_id, total) &&
           hash_index_reserve(allocator, &table->by_pair, total) &&
           hash_index_reserve(allocator, &table->first_by_target, total);
}

static uint64_t hash_pair(uint32_t owner, uint32_t target) {
    return hash_mix(handle_make(owner, target));
}

static uint64_t hash_edge(const edge_table *table, uint32_t slot) {
    return hash_pair(edge_at(table, slot, EDGE_OWNER)->object,
                     edge_at(table, slot, EDGE_TARGET)->object);
}

uint32_t edges_first(const pool *components, edge_end end, uint32_t object) {
    if (end == EDGE_OWNER) {
        uint32_t row = pool_row_of_owner(components, object);
        return row != NO_INDEX ? components->links.items[row].slot : NO_INDEX;
    }
    const edge_table *table = &components->edges;
    hash_probe probe = hash_index_probe(&table->first_by_target, hash_mix(object));
    for (uint32_t found; (found = hash_index_next(&table->first_by_target, &probe)) != 0;) {
        if (edge_at(table, found - 1, EDGE_TARGET)->object == object) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

uint32_t edges_find(const pool *components, uint32_t owner, uint32_t target) {
    const edge_table *table = &components->edges;
    uint32_t slot = NO_INDEX;
    hash_probe probe = hash_index_probe(&table->by_pair, hash_pair(owner, target));
    for (uint32_t found; (found = hash_index_next(&table->by_pair, &probe)) != 0;) {
        if (edge_at(table, found - 1, EDGE_OWNER)->object == owner &&
            edge_at(table, found - 1, EDGE_TARGET)->object == target) {
            slot = found - 1;
            if (!(components->links.items[pool_row_of_slot(components, slot)].state &
                  ROW_LEAVING)) {
                break;
            }
        }
    }
    return slot;
}

static void replace_first(pool *components, edge_end end, uint32_t object, uint32_t before,
                          uint32_t after) {
    hash_index *firsts = &components->edges.first_by_target;
    if (end == EDGE_OWNER) {
        *pool_owner_entry(components, object) = pool_row_of_slot(components, after);
        return;
    }
    if (before != NO_INDEX) {
        hash_index_remove(firsts, hash_mix(object), before + 1);
    }
    if (after != NO_INDEX) {
        hash_index_insert(firsts, hash_mix(object), after + 1);
    }
}

static edge_link *edge_write(const pool *components, uint32_t slot, edge_end end) {
    marks_set(&components->reshaped, slot);
    return edge_at(&components->edges, slot, end);
}

static void join_list(pool *components, uint32_t slot, edge_end end, uint32_t object) {
    const edge_table *table = &components->edges;
    uint32_t first = edges_first(components, end, object);
    edge_link *link = edge_write(components, slot, end);
    *link = (edge_link){.object = object, .next = NO_INDEX, .previous = slot};
    if (first == NO_INDEX) {
        replace_first(components, end, object, NO_INDEX, slot);
        return;
    }
    link->previous = edge_at(table, first, end)->previous;
    edge_write(components, link->previous, end)->next = slot;
    edge_write(components, first, end)->previous = slot;
}

static void leave_list(pool *components, uint32_t slot, edge_end end) {
    const edge_table *table = &components->edges;
    const edge_link *link = edge_at(table, slot, end);
    uint32_t first = edges_first(components, end, link->object);
    edge_write(components, link->next != NO_INDEX ? link->next : first, end)->previous =
        link->previous;
    if (slot == first) {
        replace_first(components, end, link->object, slot, link->next);
    } else {
        edge_write(components, link->previous, end)->next = link->next;
    }
}

static void attach(pool *components, uint32_t slot, uint32_t target) {
    join_list(components, slot, EDGE_TARGET, target);
    hash_index_insert(&components->edges.by_pair, hash_edge(&components->edges, slot), slot + 1);
}

static void detach(pool *components, uint32_t slot) {
    hash_index_remove(&components->edges.by_pair, hash_edge(&components->edges, slot), slot + 1);
    leave_list(components, slot, EDGE_TARGET);
}

void edges_unindex(pool *components, uint32_t slot) {
    hash_index_remove(&components->edges.by_pair, hash_edge(&components->edges, slot), slot + 1);
    for (edge_end end = 0; end < EDGE_END_COUNT; end++) {
        uint32_t object = edge_at(&components->edges, slot, end)->object;
        replace_first(components, end, object, edges_first(components, end, object), NO_INDEX);
    }
}

void edges_index(pool *components, uint32_t slot) {
    edge_table *table = &components->edges;
    hash_index_insert(&table->by_pair, hash_edge(table, slot), slot + 1);
    for (edge_end end = 0; end < EDGE_END_COUNT; end++) {
        uint32_t object = edge_at(table, slot, end)->object;
        if (edges_first(components, end, object) == NO_INDEX) {
            uint32_t first = slot;
            while (!edge_is_first(table, first, end)) {
                first = edge_at(table, first, end)->previous;
            }
            replace_first(components, end, object, NO_INDEX, first);
        }
    }
}

void edges_link(pool *components, uint32_t slot, uint32_t target) {
    join_list(components, slot, EDGE_OWNER,
              components->links.items[pool_row_of_slot(components, slot)].owner);
    attach(components, slot, target);
}

void edges_unlink(pool *components, uint32_t slot) {
    detach(components, slot);
    leave_list(components, slot, EDGE_OWNER);
}

void edges_retarget(pool *components, uint32_t slot, uint32_t target) {
    detach(components, slot);
    attach(components, slot, target);
    pool_mark_rows_dirty(components, pool_row_of_slot(components, slot), 1);
    components->version++;
}
